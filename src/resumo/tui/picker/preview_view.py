"""Draws the selected session: what it is, where the query matched, and how it ended."""

from collections.abc import Sequence
from functools import lru_cache

from wcwidth import wrap

from resumo import cells
from resumo.catalog import labels
from resumo.catalog.listing import Listing
from resumo.catalog.query import Term
from resumo.terminal_text import one_line
from resumo.tui.picker.lines import Line, marked
from resumo.tui.picker.preview import Preview, Turn
from resumo.tui.picker.state import State

_ROOMY_HEIGHT = 14


def draw_preview(state: State, width: int, height: int) -> list[Line]:
    if state.selected is None:
        return []
    listing, roomy = state.selected.listing, height >= _ROOMY_HEIGHT
    preview = state.previews.get(listing.path, Preview())
    lines = _paragraph(labels.title(listing), " ", "bold", width, 2, state.terms) if roomy else []
    lines += _facts(state, listing, preview, width)
    if roomy and (snippet := state.snippets.get(listing.path)) and snippet != labels.title(listing):
        lines += [[], *_paragraph(snippet, " ┃ ", "", width, 5, state.terms)]
    return lines + _ending(preview.turns, width, height - len(lines), state.terms)


def _facts(state: State, listing: Listing, preview: Preview, width: int) -> list[Line]:
    when = listing.modified.astimezone().strftime("%Y-%m-%d %H:%M")
    lines: list[Line] = [[("class:faint", cells.clip(f" {when}  {one_line(listing.id)}", width))]]
    if listing.cwd and not state.project.owns(listing.cwd):
        note = " (gone)" if preview.directory_is_gone else ""
        where = cells.clip_start(labels.directory(listing), width - 2 - len(note))
        lines.append([("class:faint", f" {where}"), ("class:bad", note)])
    return lines + _paragraph(one_line(str(listing.problem or "")), " ", "class:bad", width, 2)


def _ending(turns: list[Turn], width: int, height: int, terms: Sequence[Term]) -> list[Line]:
    """As many of the last turns as fit, with most room for the very last."""
    lines: list[Line] = []
    gap: list[Line] = [[]] if height > 6 else []
    for turn in reversed(turns):
        room = height - len(lines) - len(gap)
        if room < (2 if lines else 1):
            break
        prompt = _paragraph(turn.prompt, " › ", "class:accent", width, max(1, min(3, room // 3)), terms)
        most = min(room - len(prompt), 3 if lines else max(8, height // 3))
        lines[:0] = [*gap, *prompt, *_paragraph(turn.reply, "   ", "", width, most, terms)]
    return lines


def _paragraph(
    text: str, lead: str, style: str, width: int, most: int, terms: Sequence[Term] = ()
) -> list[Line]:
    """At most `most` lines. A bar in `lead` runs down all of them."""
    leads = [lead, *[lead.replace("›", " ")] * most]
    wrapped = _wrapped(text, max(2, width - len(lead) - 1), most)
    return [[("class:accent", leads[n]), *marked(line, style, terms)] for n, line in enumerate(wrapped)]


@lru_cache(256)
def _wrapped(text: str, width: int, most: int) -> list[str]:
    if most < 1:
        return []
    lines: list[str] = []
    for line in text.split("\n"):
        lines += wrap(line[: width * (most + 1)], width)
        if len(lines) > most:
            return [*lines[: most - 1], cells.clip(f"{lines[most - 1]} …", width)]
    return lines
