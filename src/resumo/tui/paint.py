"""Styles for text that is already safe to show. They use the terminal's own palette, so they suit any theme."""

import os
from typing import Literal

Style = Literal["bold", "dim", "italic", "red", "green", "yellow", "cyan"]

_EFFECTS = {"bold": "1", "dim": "2", "italic": "3"}
_COLOURS = {"red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def uses_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def paint(text: str, *styles: Style) -> str:
    """Each line is styled by itself, so that any of them can be shown without the others."""
    codes = _EFFECTS | _COLOURS if uses_colour() else _EFFECTS
    start = ";".join(codes[style] for style in styles if style in codes)
    return "\n".join(f"\x1b[{start}m{line}\x1b[0m" if line and start else line for line in text.split("\n"))
