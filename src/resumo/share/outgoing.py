"""The session as it may leave this machine."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from threading import Event

from msgspec import Struct, convert

from resumo.formats.subagents import SUBAGENT, reported_names, stored_with_paths
from resumo.session.briefing import Briefing
from resumo.session.extract import lines_of
from resumo.session.jsonl import BadRecord, Damage, Json, decode, encode
from resumo.session.reading import session_from
from resumo.session.session import RENAMES, Session
from resumo.session.tree import Node
from resumo.session.values import as_object, as_text
from resumo.settings import load_settings
from resumo.share.cancel import give_up_if
from resumo.share.private import is_private, public_header, take_private_entries
from resumo.share.redact.homes import homes_of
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
    """A copy without secrets, signatures, or what `private` names. `session` is only read."""
    kept = _kept_nodes(session, all_branches)
    subagents = dict(stored_with_paths(session))
    entries = _with_additions(session, kept, subagents, all_branches=all_branches)
    extras: Json = {
        "briefing": decode(encode(briefing)) if briefing else None,
        "damage": [str(damage) for damage in session.damage],
    }
    taken: list[Json] = []

    def leaving() -> Iterator[Json]:
        for record in chain([extras, public_header(session)], entries):
            give_up_if(stop)
            taken.extend(take_private_entries(record))
            yield record

    def withheld() -> Iterator[Json]:
        left = session.entries(node for node in session.tree.nodes if node not in kept)
        for record in chain([dict(session.header)], left, subagents.values(), taken):
            give_up_if(stop)
            yield record

    redaction = Redaction(load_settings().redact, homes_of(session.cwd), keep_images=images)
    lines = redaction.lines(leaving(), withheld())
    instructions, problems = decode(next(lines)).values()
    copy = session_from(lines)
    copy.agent = session.agent
    copy.damage[:0] = [Damage(None, as_text(problem)) for problem in problems]
    briefing = convert(instructions, Briefing) if briefing else None
    return Outgoing(copy, briefing, dict(redaction.secrets.most_common()), redaction.images)


def _kept_nodes(session: Session, all_branches: bool) -> dict[Node, None]:
    """In order. The last is on the active branch, since the last entry is the leaf."""
    branch = session.branch()
    nodes = session.tree.nodes if all_branches else branch
    kept = dict.fromkeys(node for node in nodes if not is_private(session, node))
    for node in [node for node in kept if node.type in ("context_edit", "custom")]:
        if _is_stray(session, session.entry(node), kept, all_branches):
            del kept[node]
    if leaf := next((node for node in reversed(branch) if node in kept), None):
        kept[leaf] = kept.pop(leaf)
    return kept


def _is_stray(session: Session, entry: Json, kept: dict[Node, None], all_branches: bool) -> bool:
    """Whether it may be about something that stays behind: an edit, or a transcript that no call claims."""
    if entry.get("customType") == SUBAGENT:
        return not (all_branches or as_object(entry.get("data")).get("toolCallId"))
    target = session.tree.by_id.get(as_text(entry.get("targetId")))
    return entry["type"] == "context_edit" and target not in kept


def _entries(session: Session, kept: dict[Node, None]) -> Iterator[Json]:
    for node, line in zip(kept, lines_of(session, kept), strict=True):
        try:
            yield decode(line)
        except BadRecord:
            yield session.entry(node)  # gives a stand-in, and notes the damage


def _with_additions(
    session: Session, kept: dict[Node, None], subagents: dict[Path, Json], *, all_branches: bool
) -> Iterator[Json]:
    """Each transcript follows the result that names it, and leaves `subagents`. Labels and title come last."""
    moved: dict[str, str] = {}
    last: Json = {}
    for entry in _entries(session, kept):
        if moved and (parent_id := moved.get(as_text(entry.get("parentId")))):
            entry["parentId"] = parent_id
        added = _chained(session, entry, _take_named_by([entry], Path(), subagents)) if subagents else []
        last = added[-1] if added else entry
        if added:
            moved[entry["id"]] = last["id"]
        yield from (entry, *added)
    # One that no result names may be from a turn that was left behind, here or when the session was forked.
    closing = [_holding(subagents.pop(path)) for path in list(subagents)] if all_branches else []
    for target, label in session.labels().items():
        if session.tree.by_id.get(target) in kept:
            closing.append({"type": "label", "targetId": target, "label": label})
    if session.title and any(node.type in RENAMES for node in session.tree.nodes):
        closing.append({"type": "session_info", "name": session.title})
    yield from _chained(session, last, closing)


def _chained(session: Session, parent: Json, additions: list[Json]) -> list[Json]:
    """They take their parent's time, or the session would seem to have lasted until now."""
    entries = []
    for fields in additions:
        time = {"timestamp": parent["timestamp"]} if "timestamp" in parent else {}
        entries.append(parent := session.new_entry(fields["type"], parent.get("id"), fields | time))
    return entries


def _take_named_by(entries: list[Json], owner: Path, subagents: dict[Path, Json]) -> list[Json]:
    """The transcripts that the results among `entries` name, each followed by those that it names in turn.

    A sub-agent's own sub-agents lie in a folder of its name, or beside it.
    """
    taken = []
    for message in (as_object(entry.get("message")) for entry in entries):
        for name in reported_names(message):
            if path := next(filter(subagents.__contains__, (owner / name, owner.parent / name)), None):
                data: Json = subagents.pop(path) | {"toolCallId": message.get("toolCallId")}
                taken += [_holding(data), *_take_named_by(data["entries"], path, subagents)]
    return taken


def _holding(subagent: Json) -> Json:
    return {"type": "custom", "customType": SUBAGENT, "data": subagent}
