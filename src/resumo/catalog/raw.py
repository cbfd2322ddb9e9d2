"""A session file's bytes, for the work that must not decode every record."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from resumo.formats.compression import is_compressed, unpack, unpacked_blocks
from resumo.session.jsonl import MAX_LINE_BYTES, Damage


@contextmanager
def open_unpacked(path: str, damage: list[Damage]) -> Iterator[IO[bytes]]:
    """The file's JSON Lines, also if it is an archive. Raises `OSError` or `NotASession`."""
    with open(path, "rb") as file:
        if is_compressed(file.peek(4)):
            with unpack(file, Path(path), damage) as unpacked:
                yield unpacked
        else:
            yield file


def line_blocks(
    file: IO[bytes], start: int, stop: int = sys.maxsize, *, size: int = 1 << 18
) -> Iterator[tuple[int, bytes]]:
    """Offset and bytes of the lines from `start` to `stop`, in blocks. The caller may seek in between."""
    while start < stop:
        file.seek(start)
        if not (block := file.read(min(size, stop - start))):
            return
        if not block.endswith(b"\n"):
            block += file.readline(MAX_LINE_BYTES)
        yield start, block
        start += len(block)


def split_tail(file: IO[bytes], start: int, size: int) -> tuple[bytes, bytes]:
    """Of `size` bytes from `start`: the end of a line that began earlier, and the lines that follow it."""
    if start <= 0:
        file.seek(0)
        return b"", file.read(size)
    file.seek(start - 1)
    rest, newline, lines = file.read(size + 1).partition(b"\n")
    return rest + newline, lines


def lines_with(block: bytes, needle: bytes) -> Iterator[tuple[int, int]]:
    """Start and end of each line of the block that holds the needle."""
    stop = 0
    while (found := block.find(needle, stop)) >= 0:
        start, stop = block.rfind(b"\n", 0, found) + 1, block.find(b"\n", found) + 1 or len(block)
        yield start, stop


def first_bytes(path: str) -> bytes:
    """Enough to hold a header's id and cwd, for a twentieth of the cost of a summary. Empty if unreadable."""
    try:
        with open(path, "rb", buffering=0) as file:
            start = file.read(2048)
            return next(unpacked_blocks(file, []), b"")[:2048] if is_compressed(start) else start
    except OSError:
        return b""


def recorded_cwd(path: str) -> str | None:
    """The cwd, if it is plain to see at the start of the file."""
    found = re.search(rb'"cwd": ?"([^"\\]+)"', first_bytes(path))
    return found[1].decode("utf-8", "replace") if found else None
