"""Where a record has the format's own words, which a password that happens to be the same must not change."""

import re
from typing import Any

from resumo.formats.subagents import SUBAGENT
from resumo.share.redact.scrub import Scrubber

Layout = dict[str, "Layout"]
"""An object whose keys are the format's. It gives the layout of each member that is no free text."""

_NAME: Layout = {}
"""A value that names a kind, a model or another entry."""
_KEYS_ONLY: Layout = {}


def _names(keys: str) -> Layout:
    return dict.fromkeys(keys.split(), _NAME)


_USAGE: Layout = {"cost": _KEYS_ONLY}
_TODOS: Layout = {"phases": {"tasks": _names("status")}}
_BLOCK = _names("type id name mimeType") | {"arguments": _KEYS_ONLY}
_MESSAGE = _names("role api provider model stopReason toolCallId toolName customType") | {
    "content": _BLOCK,
    "details": _TODOS,
    "files": _KEYS_ONLY,
    "usage": _USAGE,
}
_ENTRY = _names("type id parentId timestamp targetId fromId firstKeptEntryId customType")
_ENTRY |= _names("role api provider model modelId thinkingLevel") | {
    "message": _MESSAGE,
    "content": _BLOCK,
    "replacement": {"content": _BLOCK},
    "usage": _USAGE,
    "briefing": {"tools": _names("name")},
}
_STATE = {SUBAGENT: _names("toolCallId") | {"entries": _ENTRY}, "user_todo_edit": _TODOS}
_ONE_NAME = re.compile(r"[\w./:@|+-]+")


def scrubbed(value: Any, scrubber: Scrubber, layout: Layout | None = _ENTRY) -> Any:
    """A record, or the part of one that has this layout, without the secrets."""
    match value:
        case str():
            return scrubber.scrub(value, is_name=layout is _NAME and bool(_ONE_NAME.fullmatch(value)))
        case list():
            return [scrubbed(item, scrubber, layout) for item in value]
        case dict():
            members = layout or {}
            if layout is _ENTRY and (state := _STATE.get(str(value.get("customType")))):
                members = members | {"data": state}
            keys = None if layout is None or layout is _NAME else _NAME
            return {
                scrubbed(key, scrubber, keys): scrubbed(item, scrubber, members.get(key))
                for key, item in value.items()
            }
    return value
