"""What happens during a turn. The app, print mode and the library all read this one stream."""

from typing import Literal

from msgspec import Struct

from resumo.session.jsonl import Json


class TextDelta(Struct, frozen=True):
    text: str


class ThinkingDelta(Struct, frozen=True):
    text: str


class ToolStarted(Struct, frozen=True):
    call: Json


class ToolOutput(Struct, frozen=True):
    """A piece of the output of the tool that is running."""

    text: str


class MessageSaved(Struct, frozen=True):
    """A prompt, reply, tool result or summary is in the session, and on disk if the session has a file."""

    message: Json


class Notice(Struct, frozen=True):
    """Something to tell the user that is not part of the conversation."""

    text: str
    level: Literal["info", "warning", "error"] = "info"


Event = TextDelta | ThinkingDelta | ToolStarted | ToolOutput | MessageSaved | Notice
