"""Draws the lines above and below the list."""

from resumo.tui.picker.lines import Line, line_width, spread
from resumo.tui.picker.state import State

Hint = tuple[str, str]
"""A key and what it does."""


def draw_heading(state: State, width: int) -> Line:
    count = f"{len(state.rows):,}{'' if state.is_complete else '+'}"
    noun = ("match", "matches") if state.terms else ("session", "sessions")
    status: Line = [("class:faint", f"{count} {noun[count != '1']} ")]
    if state.indexed is not None:
        status.insert(0, ("class:accent", f"indexing {state.indexed:.0%}  "))

    name: Line = [("bold", " Resume a session  ")]
    here, everywhere = (
        ("reverse" if state.all_projects == wide else "class:faint", label)
        for wide, label in ((False, " This project "), (True, " All projects "))
    )
    shortest: Line = [("", " "), everywhere if state.all_projects else here]
    choices: list[Line] = [[*name, here, everywhere], [("", " "), here, everywhere]]
    fitting = (choice for choice in choices if line_width(choice) + line_width(status) < width)
    return spread(next(fitting, shortest), status, width)


def draw_hints(hints: list[Hint], width: int) -> Line:
    """The last ones are left out if there is no room."""
    line: Line = []
    for key, action in hints:
        hint: Line = [("bold", f"{'  ' if line else ''} {key}"), ("class:faint", f" {action}")]
        if line_width(line + hint) <= width:
            line += hint
    return line
