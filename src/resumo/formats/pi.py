"""The family of xcsh, pi and oh-my-pi. Version 3 is read as it is; older files are migrated in memory."""

import re
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path
from typing import IO

from resumo.errors import NotASession
from resumo.formats.glance import Glance, first_prompt
from resumo.session.clock import to_iso
from resumo.session.header import VERSION, session_stem
from resumo.session.jsonl import Damage, Json, read_records
from resumo.session.messages import message_of
from resumo.session.reading import is_header, read_session, session_from, with_slot
from resumo.session.session import RENAMES, Agent, Session, name_in
from resumo.session.values import as_number, as_object, as_text


def read(file: IO[bytes], path: Path) -> Session:
    head = [record for _, record in islice(read_records(file, []), 3)]
    header = _header_in(head)
    version = VERSION if header is None else as_number(header.get("version")) or 1
    if version > VERSION:
        raise NotASession(
            path, f"it has version {version}, and this resumo reads up to {VERSION}. Upgrade it"
        )
    file.seek(0)
    if header and version == VERSION:
        session = read_session(file, path)
    else:
        damage = [] if header else [Damage(1, "the header is missing; the entries were read without it")]
        records = read_records(file, damage)
        session = session_from(_migrate(header or _stand_in_header(path), records, version))
        session.damage[:0] = damage
    session.agent = agent_of(head)
    return session


def messages_in(record: Json) -> list[Json]:
    """The message of one record, unless it is text that the agent injected."""
    message = message_of(record)
    if message is None or message["role"] in ("system", "developer") or message.get("display") is False:
        return []
    return [message]


def glance(head: list[Json], tail: list[Json], path: Path) -> Glance:
    """From the first and the last records of a file, which may overlap."""
    header = _header_in(head) or _stand_in_header(path)
    renames = [record for record in head + tail if record.get("type") in RENAMES]
    title = name_in(renames[-1]) if renames else as_text(header.get("title"))
    return Glance(
        id=header["id"],
        cwd=as_text(header.get("cwd")),
        title=title.strip() or None,
        first_prompt=first_prompt(message for record in head for message in messages_in(record)),
        parent=as_text(header.get("parentSession")) or None,
        is_subagent="parentSession" not in header
        and any(record.get("type") == "session_init" for record in head),
    )


def agent_of(head: list[Json]) -> Agent:
    """Which of the three wrote a file, judged by its first records."""
    for record in head:
        match record:
            case {"type": "title"}:
                return "omp"
            case {"type": "session", "id": str(session_id)} if re.fullmatch("[0-9a-f]{16}", session_id):
                return "xcsh"
            case {"type": "model_change", "model": _} if "modelId" not in record:
                return "omp"
    return "pi"


def _header_in(head: list[Json]) -> Json | None:
    header = next(filter(is_header, head), None)
    return header and with_slot(header, head[0])


def _stand_in_header(path: Path) -> Json:
    session_id = session_stem(path).rpartition("_")[2]
    return {"type": "session", "id": session_id, "timestamp": to_iso(path.stat().st_mtime * 1000), "cwd": ""}


def _migrate(header: Json, records: Iterator[tuple[int, Json]], version: float) -> Iterator[Json | bytes]:
    """Blank lines stand in for those left out, so that damage is named by its line in the user's file."""
    yield {**header, "version": VERSION}
    entries = (
        (n, record) for n, record in records if not is_header(record) and record.get("type") != "title"
    )
    written = 1
    for position, (number, entry) in enumerate(entries, 1):
        yield from repeat(b"", number - written - 1)
        written = max(number, written + 1)
        if as_object(entry.get("message")).get("role") == "hookMessage":
            entry["message"]["role"] = "custom"
        yield _chained(entry, position) if version < 2 and "parentId" not in entry else entry


def _chained(entry: Json, position: int) -> Json:
    """Version 1 is a flat list. Ids come from positions, so they are the same each time the file is read."""
    links = {"id": f"{position:08x}", "parentId": f"{position - 1:08x}" if position > 1 else None}
    if isinstance(entry.get("firstKeptEntryIndex"), int):
        entry["firstKeptEntryId"] = f"{entry.pop('firstKeptEntryIndex'):08x}"
    return {"type": entry.get("type"), **links, **entry, **links}
