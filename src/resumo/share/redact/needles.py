"""Finds many strings at once, with Hyperscan."""

from collections.abc import Iterable

import hyperscan

_COMPILED_BYTES = 64
"""Hyperscan refuses a long literal, and ends one at a NUL. So it finds each start, and the rest is compared."""


class Needles:
    def __init__(self, needles: Iterable[bytes], *, any_case: bool = False) -> None:
        self._needles = list(needles)
        self._starts = [needle[:_COMPILED_BYTES].partition(b"\0")[0] for needle in self._needles]
        self._database = hyperscan.Database()
        if self._needles:
            self._database.compile(self._starts, flags=hyperscan.HS_FLAG_CASELESS * any_case, literal=True)

    def find(self, text: bytes) -> list[tuple[int, int, int]]:
        """The needle's number, the start and the end of every occurrence, overlapping ones too."""
        found = []

        def take(number: int, _start: int, end: int, _flags: int, _context: object) -> None:
            needle, start = self._needles[number], end - len(self._starts[number])
            if len(needle) == end - start or text.startswith(needle, start):
                found.append((number, start, start + len(needle)))

        if self._needles:
            self._database.scan(text, take)
        return found
