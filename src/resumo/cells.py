"""Text measured in terminal cells, of which a Chinese character or an emoji takes two."""

from wcwidth import wcwidth

from resumo.terminal_text import one_line


def fitted(text: str, width: int) -> str:
    """Any text as one inert line of at most `width` cells."""
    return clip(one_line(text, max(width, 1)), width)


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(max(0, wcwidth(character)) for character in text)


def clip(text: str, width: int) -> str:
    """At most `width` terminal cells of the text, with an ellipsis if that is not all of it."""
    if width_of(text) <= width:
        return text
    used = 0
    for count, character in enumerate(text):
        if (used := used + width_of(character)) >= width:
            return text[:count] + "…" * (width > 0)
    return ""


def clip_start(text: str, width: int) -> str:
    """For paths, whose end says most."""
    return clip(text[::-1], width)[::-1]


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
