"""Recognises a session's format from its first records."""

from collections.abc import Iterable
from typing import Literal

from resumo.session.jsonl import Json
from resumo.session.reading import is_header

Format = Literal["pi", "claude", "codex"]
"""`pi` is the family of xcsh, pi and oh-my-pi."""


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
