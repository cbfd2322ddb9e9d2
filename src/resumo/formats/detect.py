"""Recognises a session's format from its first records."""

from collections.abc import Iterable, Iterator
from typing import IO, Literal

from resumo.session.jsonl import Damage, Json, read_lines, records_in
from resumo.session.reading import is_header

Format = Literal["pi", "claude", "codex"]
"""`pi` is the family of xcsh, pi and oh-my-pi."""

_HEAD_LINES = 1000


def head_records(file: IO[bytes], damage: list[Damage]) -> Iterator[Json]:
    """The records among which a session must show its format, each read when it is asked for."""
    file.seek(0)
    for number, _, line in read_lines(file, damage):
        yield from (record for *_, record in records_in(line, number, damage))
        if number >= _HEAD_LINES:
            return


def detect_format(records: Iterable[Json]) -> Format | None:
    """Reads no further than it must. Claude Code has no header, and often opens with bookkeeping."""
    for record in records:
        match record:
            case {"type": "session"} if is_header(record):
                return "pi"
            case {"type": "message", "id": str(), "parentId": _}:  # the header is damaged
                return "pi"
            case {"type": "session_meta" | "response_item", "payload": dict()}:
                return "codex"
            case {"id": str(), "timestamp": str(), "instructions": _} if "type" not in record:
                return "codex"
            case {"record_type": "state"}:
                return "codex"
            case {"uuid": str(), "parentUuid": _, "sessionId": str()}:
                return "claude"
    return None
