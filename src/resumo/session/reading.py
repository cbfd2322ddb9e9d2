"""Makes a `Session` from version 3 lines."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO

from resumo.errors import NotASession
from resumo.session.indexing import build_tree
from resumo.session.jsonl import Damage, Json, encode, read_lines, records_in
from resumo.session.session import Session, Source
from resumo.session.values import as_text


def open_for_reading(path: Path) -> IO[bytes]:
    return open(path, "rb", buffering=1 << 18)


def is_header(record: Json) -> bool:
    return record.get("type") == "session" and isinstance(record.get("id"), str)


def with_slot(header: Json, first: Json) -> Json:
    """oh-my-pi's files open with a slot that holds the title, and that overrides the header's."""
    title = as_text(first.get("title")) if first.get("type") == "title" else ""
    return {**header, "title": title} if title else header


def read_session(file: IO[bytes], path: Path | None = None) -> Session:
    """Index a file of version 3 lines. The session keeps its own handle, so `file` may be closed."""
    file.seek(0)
    damage: list[Damage] = []
    lines = read_lines(file, damage)
    slot: Json = {}
    for number, offset, line in lines:
        for start, size, record in records_in(line, number, damage):
            if record.get("type") == "title":
                slot = record
            elif is_header(record):
                whole = not damage  # xcsh erases a file that does not start with its header
                body = offset + start + size
                rest = [(number, body, line[start + size :])] if line[start + size :].strip() else []
                tree = build_tree(chain(rest, lines), damage)
                session = Session(with_slot(record, slot), tree, Source(file, body, file.tell()))
                session.damage = sorted(damage, key=lambda found: found.line or 0)
                session.path, session.appendable = path, whole and path is not None
                return session
            else:
                damage.append(Damage(number, "comes before the header, skipped"))
    raise NotASession(path or Path(os.devnull), "it has no session header")


def session_from(records: Iterable[Json | bytes]) -> Session:
    """A session without a path, from a header and then entries, each a value or its JSON.

    The lines wait in a nameless temporary file, so memory does not grow with their size.
    """
    import tempfile

    with tempfile.TemporaryFile(buffering=1 << 18) as spool:
        for record in records:
            spool.write(record if isinstance(record, bytes) else encode(record))
            spool.write(b"\n")
        return read_session(spool)
