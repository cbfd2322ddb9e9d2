"""Lines of styled text that fit a width."""

from collections.abc import Callable, Sequence

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import UIContent, UIControl
from prompt_toolkit.styles import Style

from resumo.catalog.query import Term, highlighted
from resumo.cells import width_of

Line = StyleAndTextTuples

# The terminal's own colours, which suit its background. Without colour, weight and marks say the same.
STYLE = Style.from_dict(
    {
        "accent": "ansicyan",
        "faint": "dim",
        "chosen": "ansicyan bold",
        "match": "ansiyellow bold underline nodim",
        "good": "ansigreen",
        "bad": "ansired",
    }
)


class Drawn(UIControl):
    """Shows the lines that `draw(width, height)` gives."""

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        self._draw = draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(width, height)[:height] or [[]]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)


def marked(text: str, style: str, terms: Sequence[Term]) -> Line:
    return [(f"{style} class:match" if found else style, piece) for piece, found in highlighted(text, terms)]


def line_width(line: Line) -> int:
    return sum(width_of(fragment[1]) for fragment in line)


def spread(left: Line, right: Line, width: int) -> Line:
    """`right` is left out if there is no room for it."""
    gap = width - line_width(left) - line_width(right)
    return [*left, ("", " " * gap), *right] if gap >= 0 else left
