"""The text of a session that can be searched, and finding a term in a file's own bytes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from enum import IntEnum
from typing import IO

from msgspec import Struct

from resumo.catalog.query import Term
from resumo.catalog.raw import line_blocks, lines_with, open_unpacked
from resumo.catalog.words import NEVER_IN_WORDS, fold
from resumo.errors import NotASession
from resumo.formats.detect import Format
from resumo.formats.opening import reader_of
from resumo.session.jsonl import Json, records_in
from resumo.session.messages import blocks
from resumo.session.values import as_objects, as_text
from resumo.terminal_text import inert

Checkpoint = Callable[[], None]
"""Called every few milliseconds of a search. It may raise to end it."""

_LOWER_AND_DISGUISED = bytes(byte if byte in NEVER_IN_WORDS else 0xFF for byte in range(256)).lower()
"""Also turns into 0xFF the first byte of each character that folding might change."""


class Place(IntEnum):
    """Where in a session text is. A match in a higher place ranks higher."""

    TOOL = 1
    REPLY = 2
    PROMPT = 3
    TITLE = 4


class Part(Struct, frozen=True, gc=False):
    """Bytes `start` to `stop` of a file, where a term may be, in no higher place than `place`."""

    place: int = Place.PROMPT
    start: int = 0
    stop: int = 1 << 62
    annex: str = ""
    """The file's path, if it is not the session's own."""


class Match(Struct, frozen=True):
    part: Part
    """The one line that matched."""
    text: str
    at: int
    """Counted in the folded text."""


def passages_in(line: bytes, format: Format) -> Iterator[tuple[Place, str]]:
    messages_in = reader_of(format).messages_in
    for _, _, record in records_in(line, 0, []):
        for message in messages_in(record):
            for place, text in _passages(message):
                if text:
                    yield place, inert(text) if "\x1b" in text else text


def _passages(message: Json) -> Iterator[tuple[Place, str]]:
    role = message.get("role")
    place = Place.PROMPT if role == "user" else Place.REPLY if role == "assistant" else Place.TOOL
    for block in blocks(message):
        match block:
            case {"type": "text", "text": str(text)}:
                yield place, text
            case {"type": "thinking", "thinking": str(text)}:
                yield Place.TOOL, text
            case {"type": "toolCall", "arguments": arguments}:
                yield Place.TOOL, "\n".join(_strings(arguments))
    if place is Place.TOOL:
        yield Place.PROMPT, as_text(message.get("command") or message.get("code"))
        yield Place.REPLY, as_text(message.get("summary"))
        yield Place.TOOL, as_text(message.get("output"))
        for file in as_objects(message.get("files")):
            yield Place.TOOL, f"{as_text(file.get('path'))}\n{as_text(file.get('content'))}"


def _strings(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                yield text
            case dict(fields):
                waiting += reversed(fields.values())
            case list(items):
                waiting += reversed(items)


class SessionSearch(ExitStack):
    """Looks for terms in one session's files, decoding only the lines whose bytes allow a match."""

    def __init__(self, path: str, format: Callable[[], Format | None], checkpoint: Checkpoint) -> None:
        """`format` is asked only once a line needs decoding."""
        super().__init__()
        self._path, self._format, self._checkpoint = path, format, checkpoint
        self._open: tuple[str, IO[bytes]] | None = None

    def best(self, term: Term, parts: Iterable[Part], *, thorough: bool = True) -> Match | None:
        """The first match in the highest place.

        Without `thorough` this is twice as fast, and misses a term that accents or escapes disguise.
        """
        best = None
        for part in sorted(parts, key=lambda part: (-part.place, part.annex, part.start)):
            if best and best.part.place >= part.place:
                break
            for line, place, text in self._passages(term, part, thorough):
                if (best is None or place > best.part.place) and (
                    at := term.first_in(fold(text))
                ) is not None:
                    best = Match(Part(place, *line, part.annex), text, at)
                    if place >= part.place:
                        break
        return best

    def _passages(
        self, term: Term, part: Part, thorough: bool
    ) -> Iterator[tuple[tuple[int, int], Place, str]]:
        with suppress(OSError, NotASession):  # the session's listing says why
            for offset, block in line_blocks(self._file(part.annex or self._path), part.start, part.stop):
                self._checkpoint()
                for start, stop in _promising_lines(block, term, thorough):
                    if (format := self._format()) is None:
                        return
                    for place, text in passages_in(block[start:stop], format):
                        yield (offset + start, offset + stop), min(place, Place(part.place)), text

    def _file(self, path: str) -> IO[bytes]:
        """The last one stays open, so that an archive is not unpacked again for each term."""
        if self._open is None or self._open[0] != path:
            self._open = None
            self.close()
            self._open = path, self.enter_context(open_unpacked(path, []))
        return self._open[1]


def _promising_lines(block: bytes, term: Term, thorough: bool) -> list[tuple[int, int]]:
    seen = block.translate(_LOWER_AND_DISGUISED) if thorough else block.lower()
    lines = {line for line in lines_with(seen, term.needle) if term.in_json.search(seen, *line)}
    if thorough:
        lines.update(lines_with(seen, b"\xff"), lines_with(seen, b"\\u"))
    return sorted(lines)
