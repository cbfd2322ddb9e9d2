"""Reads what the preview shows of a session: its last prompts and replies."""

import os
from contextlib import suppress
from io import BytesIO
from typing import IO

from msgspec import Struct

from resumo.catalog.listing import Listing
from resumo.catalog.passages import Place, passages_in
from resumo.catalog.raw import open_unpacked, split_tail
from resumo.catalog.summary import summarize
from resumo.errors import NotASession
from resumo.formats.detect import Format
from resumo.terminal_text import inert

_TAIL_BYTES = (1 << 17, 1 << 21)
_PROMPTS = 8
_CHARACTERS = 1200


class Turn(Struct):
    prompt: str = ""
    reply: str = ""
    """The last text of the answer, which is its conclusion rather than a remark between tool calls."""


class Preview(Struct, frozen=True):
    turns: list[Turn] = []
    directory_is_gone: bool = False


def read_preview(listing: Listing) -> Preview:
    turns: list[Turn] = []
    if format := summarize(str(listing.path), hasty=True).format:
        with suppress(OSError, NotASession), open_unpacked(str(listing.path), []) as file:
            for size in _TAIL_BYTES:
                turns = _last_turns(file, format, size)
                if len(turns) > _PROMPTS or size >= file.tell():
                    break
    return Preview(turns, bool(listing.cwd) and not os.path.isdir(listing.cwd))


def _last_turns(file: IO[bytes], format: Format, size: int) -> list[Turn]:
    _, lines = split_tail(file, file.seek(0, os.SEEK_END) - size, size)
    turns = [Turn()]
    for line in BytesIO(lines):
        for place, text in passages_in(line, format):
            if place is Place.PROMPT:
                prompt = _compact(text)
                turns += [Turn(prompt)] if turns[-1] != Turn(prompt) else []
            elif place is Place.REPLY:
                turns[-1].reply = _compact(text) or turns[-1].reply
    return [turn for turn in turns if turn != Turn()]


def _compact(text: str) -> str:
    """The start of the text, without blank lines and code fences."""
    lines = (" ".join(line.split()) for line in inert(text[:_CHARACTERS]).split("\n"))
    start = "\n".join(line for line in lines if line and not line.startswith("```"))
    return f"{start} …" if text[_CHARACTERS:].strip() else start
