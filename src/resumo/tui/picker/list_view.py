"""Draws the rows."""

from resumo import cells
from resumo.catalog import labels
from resumo.tui.picker.lines import Line, line_width, marked, spread
from resumo.tui.picker.rows import Row
from resumo.tui.picker.state import State

_DEEPEST_INDENT = 4
_ROWS_AROUND_CURSOR = 2
_WIDTH_FOR_AGENT, _WIDTH_FOR_SIZE = 44, 60


class ListView:
    def __init__(self, state: State) -> None:
        self._state = state
        self._top = 0
        self.page = 1
        """How many rows fit."""
        self.visible: list[Row] = []

    def draw(self, width: int, height: int) -> list[Line]:
        state = self._state
        with_snippets = bool(state.rows and state.rows[0].hit)
        self.page = max(1, height // 2 if with_snippets else height)
        margin = min(_ROWS_AROUND_CURSOR, (self.page - 1) // 2)
        top = min(max(self._top, state.cursor + margin + 1 - self.page), state.cursor - margin)
        self._top = max(0, min(top, len(state.rows) - self.page))
        self.visible = state.rows[self._top : self._top + self.page]
        if not self.visible:
            return [[], [("class:faint", f"  {self._why_empty()}")]]
        lines = []
        for row in self.visible:
            lines.append(self._row(row, width))
            if with_snippets:
                lines.append(self._snippet(row, width))
        return lines

    def _why_empty(self) -> str:
        state = self._state
        if not state.is_complete:
            return "Searching…"
        nothing = "No match" if state.terms else "No sessions"
        return f"{nothing}." if state.all_projects else f"{nothing} in this project. Tab looks in all."

    def _row(self, row: Row, width: int) -> Line:
        state, listing = self._state, row.listing
        is_selected = row is state.selected
        branch = "  " * (min(row.depth, _DEEPEST_INDENT) - 1) + "└ " if row.depth else ""
        start: Line = [("class:chosen", "❯ " if is_selected else "  "), ("class:faint", branch)]
        facts = self._facts(row, width, "class:accent" if is_selected else "class:faint")
        title = cells.clip(labels.title(listing), width - line_width(start) - line_width(facts))
        style = "class:chosen" if is_selected else "class:bad" if listing.problem else ""
        return spread([*start, *marked(title, style, state.terms)], facts, width)

    def _facts(self, row: Row, width: int, style: str) -> Line:
        state, listing = self._state, row.listing
        mark = "current" if state.is_current(listing) else "in use" if state.in_use.get(listing.path) else ""
        facts = [labels.age(listing).rjust(4)]
        if width >= _WIDTH_FOR_SIZE:
            facts.append(labels.size(listing).rjust(6))
        if width >= _WIDTH_FOR_AGENT:
            facts.append(listing.agent.ljust(6))
        if state.all_projects:
            name = labels.directory(listing).rpartition("/")[2]
            facts.insert(0, cells.pad(cells.clip(name, width // 6), width // 6))
        return [("class:good", f"  ● {mark}" if mark else ""), (style, "  " + "  ".join(facts) + " ")]

    def _snippet(self, row: Row, width: int) -> Line:
        snippet = self._state.snippets.get(row.listing.path, "")
        if snippet == labels.title(row.listing):
            return []
        return [("", "    "), *marked(cells.clip(snippet, width - 5), "class:faint", self._state.terms)]
