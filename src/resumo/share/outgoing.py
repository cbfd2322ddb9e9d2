"""The session as it may leave this machine."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from threading import Event

from msgspec import Struct, convert

from resumo.formats.subagents import SUBAGENT, stored_subagents
from resumo.session.briefing import Briefing
from resumo.session.extract import lines_of
from resumo.session.jsonl import BadRecord, Damage, Json, decode, encode
from resumo.session.reading import session_from
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_object, as_text
from resumo.settings import load_settings
from resumo.share.cancel import give_up_if
from resumo.share.private import is_private, public_header, strip_opaque
from resumo.share.redact.records import Redaction


class Outgoing(Struct, frozen=True):
    session: Session
    """Has no path, so nothing in the artifact folder can be reached through it."""
    briefing: Briefing | None
    secrets: dict[str, int]
    """How many different secrets were removed, by kind."""
    images: int
    """How many images it holds. They were not scanned."""


def redacted(
    session: Session,
    briefing: Briefing | None,
    *,
    all_branches: bool,
    images: bool,
    stop: Event | None = None,
) -> Outgoing:
    """A copy without secrets, private executions, account identifiers or signatures. `session` is only read."""
    kept = _kept_nodes(session, all_branches)
    withheld = session.entries(node for node in session.tree.nodes if node not in kept)
    subagents = list(stored_subagents(session))
    entries = _with_subagents(session, _entries(session, kept), subagents, all_branches=all_branches)
    extras: Json = {
        "briefing": decode(encode(briefing)) if briefing else None,
        "damage": [str(damage) for damage in session.damage],
    }
    records = chain([extras, public_header(session.header)], entries)

    redaction = Redaction(load_settings().redact, _homes(session), keep_images=images)
    lines = redaction.lines(_public(records, stop), _public(chain(withheld, subagents), stop))
    instructions, problems = decode(next(lines)).values()
    copy = session_from(lines)
    copy.agent = session.agent
    copy.damage[:0] = [Damage(None, as_text(problem)) for problem in problems]
    briefing = convert(instructions, Briefing) if briefing else None
    return Outgoing(copy, briefing, dict(redaction.secrets.most_common()), redaction.images)


def _kept_nodes(session: Session, all_branches: bool) -> dict[Node, None]:
    """In order. The last is on the active branch, since the last entry is the leaf."""
    branch = [node for node in session.branch() if not is_private(session, node)]
    if not all_branches:
        return dict.fromkeys(branch)
    others = (
        node for node in session.tree.nodes if node not in branch[-1:] and not is_private(session, node)
    )
    return dict.fromkeys([*others, *branch[-1:]])


def _entries(session: Session, kept: dict[Node, None]) -> Iterator[Json]:
    for node, line in zip(kept, lines_of(session, kept), strict=True):
        try:
            yield decode(line)
        except BadRecord:
            yield session.entry(node)  # gives a stand-in, and notes the damage
    renames = [node for node in session.tree.nodes if node.type in ("session_info", "title_change")]
    if kept and renames and renames[-1] not in kept:  # the title was given on a branch that stays behind
        yield session.new_entry("session_info", next(reversed(kept)).id, {"name": session.title or ""})


def _with_subagents(
    session: Session, entries: Iterable[Json], subagents: list[Json], *, all_branches: bool
) -> Iterator[Json]:
    """Put each transcript into the chain after its call's result. Those that were placed leave `subagents`."""
    moved: dict[str, str] = {}
    last_id = None
    for entry in entries:
        added = _chained(session, entry["id"], _take_called_by([entry], subagents)) if subagents else []
        if moved and (parent_id := moved.get(as_text(entry.get("parentId")))):
            entry["parentId"] = parent_id
        last_id = entry["id"]
        if added:
            last_id = moved[entry["id"]] = added[-1]["id"]
        yield from (entry, *added)
    # One whose call is not known could belong to a branch that stays behind.
    if all_branches or len(session.branch()) == len(session.tree.nodes):
        yield from _chained(session, last_id, subagents)


def _chained(session: Session, parent_id: str | None, subagents: list[Json]) -> list[Json]:
    entries = []
    for data in subagents:
        entries.append(session.new_entry("custom", parent_id, {"customType": SUBAGENT, "data": data}))
        parent_id = entries[-1]["id"]
    return entries


def _take_called_by(entries: list[Json], subagents: list[Json]) -> list[Json]:
    """The transcripts whose results are among `entries`, each followed by those that it started."""
    calls = {as_text(as_object(entry.get("message")).get("toolCallId")) for entry in entries}
    taken = [data for data in subagents if data["toolCallId"] and data["toolCallId"] in calls]
    for data in taken:
        subagents.remove(data)
    return [each for data in taken for each in (data, *_take_called_by(data["entries"], subagents))]


def _public(records: Iterable[Json], stop: Event | None) -> Iterator[Json]:
    for record in records:
        give_up_if(stop)
        strip_opaque(record)
        yield record


def _homes(session: Session) -> list[str]:
    """This user's home, and that of whoever recorded the session. The longest comes first."""
    recorded = re.match(r"/(?:home|Users)/[^/]+", session.cwd)
    homes = {str(Path.home()), str(Path.home().resolve()), recorded[0] if recorded else "/"}
    return sorted(homes - {"/"}, key=len, reverse=True)
