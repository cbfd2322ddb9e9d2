"""Cuts streamed Markdown into pieces that will not change, so that each is drawn once however long the reply."""

import re

_MAX_PENDING_LINES = 60
_MAX_PENDING_CHARS = 8000


class MarkdownStream:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._partial = ""
        self._fence = ""
        """The line that opened the code block that the text is in, if it is in one."""
        self.is_mid_block = False

    @property
    def pending(self) -> str:
        """The text that may still change its look."""
        return "\n".join([*self._lines, self._partial])

    def feed(self, text: str) -> list[tuple[str, bool]]:
        """The pieces that are now finished, each with whether it follows the last one without a blank line."""
        *complete, self._partial = (self._partial + text).split("\n")
        pieces = [piece for line in complete for piece in self._add(line)]
        if len(self._partial) > _MAX_PENDING_CHARS:
            start, _, self._partial = self._partial.rpartition(" ")
            self._lines.append(start or self._partial)
            self._partial = self._partial if start else ""
            pieces += self._cut(mid_block=True)
        return pieces

    def finish(self) -> list[tuple[str, bool]]:
        self._lines.append(self._partial)
        self._partial = self._fence = ""
        return self._cut(mid_block=False)

    def _add(self, line: str) -> list[tuple[str, bool]]:
        pieces = []
        starts_block = self._lines and not self._lines[-1].strip() and line[:1].strip()
        if not self._fence and starts_block:
            pieces = self._cut(mid_block=False)
        elif len(self._lines) >= _MAX_PENDING_LINES and line.strip() and self._lines[-1].strip():
            pieces = self._cut(mid_block=True)
        self._lines.append(line)
        if marks := re.match(r"\s*(`{3,}(?!.*`)|~{3,})(.*)", line):
            if not self._fence:
                self._fence = line.strip()
            elif not marks[2].strip() and marks[1].startswith(re.split(r"[^`~]", self._fence)[0]):
                self._fence = ""
        return pieces

    def _cut(self, *, mid_block: bool) -> list[tuple[str, bool]]:
        """A code block or a table that is cut in two is opened again for the rest."""
        lines, joined = self._lines, self.is_mid_block
        is_table = len(lines) > 1 and re.fullmatch(r"[\s|:]*-[\s|:-]*\|[\s|:-]*", lines[1])
        reopening = [self._fence] if self._fence else lines[:2] if is_table else []
        self._lines, self.is_mid_block = reopening if mid_block else [], mid_block
        text = "\n".join(lines)
        return [(text, joined)] if text.strip() else []
