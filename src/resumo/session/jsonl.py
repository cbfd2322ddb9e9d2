"""JSON Lines as agents write them, and as crashes and editors leave them."""

import codecs
import gc
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

import msgspec

Json = dict[str, Any]

MAX_LINE_BYTES = 256 << 20
MAX_NESTING = 200
"""Far below where the parser gives up, so that code which recurses into a record has room to."""

_LONG_LINE = 4 << 20

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


class Damage(msgspec.Struct, frozen=True):
    """Something in a file that could not be read as written. `line` counts from 1."""

    line: int | None
    problem: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}" if self.line else self.problem


class BadRecord(ValueError):
    """A line is not a JSON object. The message says why."""


def decode(line: bytes) -> Json:
    """Parse one line. Lone surrogate escapes are kept; bytes that are not UTF-8 become U+FFFD."""
    try:
        try:
            record = _decode(line)
        except ValueError:
            import json  # msgspec refuses the lone surrogate escapes that JavaScript writes

            record = json.loads(line.decode("utf-8-sig", "replace"))
    except RecursionError:
        raise BadRecord("nested too deeply") from None
    except ValueError:
        raise BadRecord("not valid JSON") from None
    if not isinstance(record, dict):
        raise BadRecord("not a JSON object")
    return _shallow(record)


def _shallow(record: Json) -> Json:
    level: list[object] = [record]
    for _ in range(MAX_NESTING + 1):
        if not (level := gc.get_referents(*level)):  # the values one level down, with no loop in Python
            return record
    raise BadRecord("nested too deeply")


def encode(value: object) -> bytes:
    """Compact JSON, without a newline. Lone surrogates are written as escapes."""
    try:
        return _encode(value)
    except UnicodeEncodeError:
        import json

        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=msgspec.to_builtins)
        return text.encode("utf-8", "backslashreplace")


def read_lines(file: IO[bytes], damage: list[Damage]) -> Iterator[tuple[int, int, bytes]]:
    """Yield number, offset and bytes of each line from the file's position on. Overlong ones are skipped."""
    readline = file.readline
    number, offset = 0, file.tell()
    while line := readline(_LONG_LINE):
        number += 1
        size = len(line)
        if size == _LONG_LINE and not line.endswith(b"\n"):  # measured before it is held in memory
            size += _rest_of_line(file)
            if size > MAX_LINE_BYTES:
                damage.append(Damage(number, f"longer than {MAX_LINE_BYTES >> 20} MB, skipped"))
                offset += size
                continue
            file.seek(offset)
            line = file.read(size)
        yield number, offset, line
        offset += size


def _rest_of_line(file: IO[bytes]) -> int:
    size = 0
    while piece := file.readline(1 << 20):
        size += len(piece)
        if piece.endswith(b"\n"):
            break
    return size


def read_records(file: IO[bytes], damage: list[Damage]) -> Iterator[tuple[int, Json]]:
    """Yield each readable record with its line number, and add the rest to `damage`."""
    for number, _, line in read_lines(file, damage):
        for _, _, record in records_in(line, number, damage):
            yield number, record


def skim_records(file: IO[bytes], shape: type, damage: list[Damage]) -> Iterator[tuple[int, int, int, Json]]:
    """Yield line number, offset, size and value of each record, decoding only the keys of a `TypedDict`.

    A record that does not fit `shape` comes whole, so its fields may still have any type.
    """
    skim: Callable[[bytes], Json] = msgspec.json.Decoder(shape).decode
    for number, offset, line in read_lines(file, damage):
        try:
            found = [(0, len(line), _shallow(skim(line)))]
        except (ValueError, RecursionError):
            found = records_in(line, number, damage)
        for start, size, record in found:
            yield number, offset + start, size, record


def records_in(line: bytes, number: int, damage: list[Damage]) -> list[tuple[int, int, Json]]:
    """Start, size and value of the records in a line: one, or those that can be saved from a broken line."""
    try:
        start = len(codecs.BOM_UTF8) if line.startswith(codecs.BOM_UTF8) else 0
        return [(start, len(line) - start, decode(line))]
    except BadRecord as error:
        problem = str(error)
    if not line.removeprefix(codecs.BOM_UTF8).strip():
        return []
    saved = list(_salvage(line))
    if b"\0" in line:
        problem = "holds NUL bytes"
    elif not line.endswith(b"\n") and not saved:
        problem = "the file ends in the middle of a record"
    damage.append(
        Damage(number, f"{problem}; its whole records were kept" if saved else f"{problem}, skipped")
    )
    return saved


def _salvage(line: bytes) -> Iterator[tuple[int, int, Json]]:
    """A crash leaves NULs in front of a record, and xcsh glues its next entry onto an unfinished line."""
    seams = re.finditer(rb'\0+|(?=\{"type": ?"\w+", ?"id": ?"[^"]{1,200}", ?"parentId")', line)
    start = 0
    for end, following in chain((seam.span() for seam in seams), [(len(line), 0)]):
        if 0 < end - start < len(line) and line.startswith((b"{", codecs.BOM_UTF8), start):
            with suppress(BadRecord):  # the caller reports the line as a whole
                yield start, end - start, decode(line[start:end])
        start = following
