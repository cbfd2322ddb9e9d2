"""Private keys: whole, cut at either end, in a diff, behind line numbers, or quoted with `\\n`."""

import re
from collections.abc import Iterator

from resumo.share.redact.secret import BETWEEN_STRINGS, Secret
from resumo.share.redact.shapes import looks_random

MARKERS = (b"private key-----", b"private key block-----", b"private-lines:")

_REACH = 1 << 14
_FULL_LINE = 64
_GAP = 200
"""Room between two lines of a key for headers, or for the path that `grep` puts before each."""
_LINE = re.compile(rb"(?<!\\)[A-Za-z0-9+/]{16,}+=*|(?<=\\[nr])[A-Za-z0-9+/]{16,}+=*")
_SHORT_LAST_LINES = re.compile(
    rb"[^\x1e]{0,80}?[A-Za-z0-9+/=](?=(?:\\+[nr]|[\s\d\"'+,|:-]|\xe2\x86\x92)*-----END)"
)


def around_marker(text: bytes, marker: int) -> Iterator[Secret]:
    is_end = b"-----END" in text[max(marker - 32, 0) : marker]
    if is_end:
        start = max(marker - _REACH, 0)
        start = max(
            start, text.rfind(BETWEEN_STRINGS, start, marker), text.rfind(b"-----BEGIN", start, marker)
        )
        lines = _adjoining(_key_lines(text, start, marker)[::-1], marker)[::-1]
    else:
        ends = (text.find(sign, marker, marker + _REACH) for sign in (BETWEEN_STRINGS, b"-----END"))
        end = min((end for end in ends if end >= 0), default=marker + _REACH)
        lines = _adjoining(_key_lines(text, marker, end), marker)
    if lines:
        first, last = lines[0][0], lines[-1][1]
        rest = _SHORT_LAST_LINES.match(text, last - 1)
        yield Secret(text[first : rest.end() if rest else last], "private-key")


def _key_lines(text: bytes, start: int, end: int) -> list[tuple[int, int]]:
    return [line.span() for line in _LINE.finditer(text, start, end) if _is_key_line(line)]


def _is_key_line(line: re.Match[bytes]) -> bool:
    is_alone = line.string[line.start() - 1 : line.end() + 1] == b"\n%b\n" % line[0]
    return is_alone or len(line[0]) >= _FULL_LINE or looks_random(line[0])


def _adjoining(lines: list[tuple[int, int]], position: int) -> list[tuple[int, int]]:
    """The lines up to the first wide gap, going away from `position`."""
    edges = [position]
    for count, line in enumerate(lines):
        if min(abs(edge - other) for edge in edges for other in line) > _GAP:
            return lines[:count]
        edges = list(line)
    return lines
