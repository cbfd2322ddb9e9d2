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
    entries = _with_subagents(session, _entries(session, kept), subagents, unplaced=all_branches)
    extras: Json = {
        "briefing": decode(encode(briefing)) if briefing else None,
        "damage": [str(damage) for damage in session.damage],
    }
    records = chain([extras, public_header(session.header)], entries)

    redaction = Redaction(load_settings().redact, _homes(session), keep_images=images)
    lines = redaction.lines(_public(records, stop), _public(chain(withheld, subagents), stop))
    extras = decode(next(lines))
    copy = session_from(lines)
    copy.agent = session.agent
    copy.damage[:0] = [Damage(None, as_text(problem)) for problem in extras["damage"]]
    briefing = convert(extras["briefing"], Briefing) if briefing else None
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
    title_entry = None
    for node, line in zip(kept, lines_of(session, kept), strict=True):
        try:
            yield decode(line)
        except BadRecord:
            yield session.entry(node)
        if node.type in ("session_info", "title_change"):
            title_entry = session.entry(node)
    title = as_text(
        title_entry.get("name", title_entry.get("title")) if title_entry else session.header.get("title")
    )
    if (title.strip() or None) != session.title:  # it was renamed on a branch that stays behind
        leaf = next(reversed(kept), None)
        yield session.new_entry("session_info", leaf.id if leaf else None, {"name": session.title or ""})


def _with_subagents(
    session: Session, entries: Iterable[Json], subagents: list[Json], *, unplaced: bool
) -> Iterator[Json]:
    """Put each transcript into the chain after its call's result. Those that were used leave `subagents`."""
    if not subagents:
        yield from entries
        return
    moved: dict[str, str] = {}
    tip = None

    def chained(parent: str | None, transcripts: list[Json]) -> Iterator[Json]:
        nonlocal tip
        tip = parent
        for data in transcripts:
            entry = session.new_entry("custom", tip, {"customType": SUBAGENT, "data": data})
            tip = entry["id"]
            yield entry

    for entry in entries:
        entry_id, parent_id = entry["id"], as_text(entry.get("parentId"))
        transcripts = _take_called_by([entry], subagents)
        yield {**entry, "parentId": moved[parent_id]} if parent_id in moved else entry
        yield from chained(entry_id, transcripts)
        if tip and transcripts:
            moved[entry_id] = tip
    if unplaced or len(session.branch()) == len(session.tree.nodes):
        yield from chained(tip, subagents)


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
