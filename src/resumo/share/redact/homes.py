"""Home directories, which give a user's name away, in the spellings that tools write them in."""

import re
from collections.abc import Iterator
from pathlib import Path

from resumo.session.jsonl import encode
from resumo.share.redact.needles import Needles

_SEPARATORS = ("/", "\\/", "%2F", "%2f")
_WINDOWS_SEPARATORS = ("\\", "\\\\", "/", "%5C")


def homes_of(cwd: str) -> list[str]:
    """This user's home, that of whoever recorded a session in `cwd`, and theirs on Windows."""
    homes = {str(Path.home()), str(Path.home().resolve())} - {"/"}
    if recorded := re.match(r"(?:/home/|(?:[A-Za-z]:)?/Users/)[^/]+", cwd.replace("\\", "/")):
        homes.add(recorded[0])
    homes |= {f"{drive}:/Users/{Path(home).name}" for home in homes for drive in "Cc" if home.count("/") > 1}
    return sorted(homes, key=len, reverse=True)


class Homes:
    """Puts `~` for each in JSON text. One that holds another must come before it."""

    def __init__(self, homes: list[str]) -> None:
        spellings = dict(spelling for home in homes for spelling in _spellings(home))
        self._spellings = Needles(spellings)
        self._patterns = list(spellings.values())

    def hide(self, line: bytes) -> bytes:
        if found := self._spellings.find(line):
            for number in sorted({number for number, _, _ in found}):  # most patterns are never compiled
                line = re.sub(self._patterns[number], b"~", line)
        return line


def _spellings(home: str) -> Iterator[tuple[bytes, bytes]]:
    """Each as JSON text, with its pattern."""
    whole_name = rb"(?![\w+-]|\.\w)"
    if home.count("/") == 1:  # `/root` is also a common folder, so it must open the path
        yield _with_pattern(home, rb"(?:(?<![\w.+~/-]PATH)|(?<=\\[nt]PATH)|(?<=://PATH))" + whole_name)
        return
    outside_an_escape = b"" if home.startswith("/") else rb"(?<!\\u...PATH)(?<![^\\]\\PATH)"
    for separator in _SEPARATORS if home.startswith("/") else _WINDOWS_SEPARATORS:
        yield _with_pattern(home.replace("/", separator), outside_an_escape + whole_name)
    for dashed in {re.sub(r"[/:]", "-", home), re.sub(r"[^A-Za-z0-9]", "-", home)}:  # a store's folder
        yield _with_pattern(dashed, rb"(?:(?<![\w\\]PATH)|(?<=\\[nt]PATH))(?!\w)")


def _with_pattern(path: str, conditions: bytes) -> tuple[bytes, bytes]:
    """The conditions follow the path, since a pattern that starts with a literal is found much sooner."""
    spelling = encode(path)[1:-1]
    return spelling, (b"PATH" + conditions).replace(b"PATH", re.escape(spelling))
