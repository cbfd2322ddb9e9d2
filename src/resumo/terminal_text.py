"""Makes text from a session safe to put on a terminal."""

import re

_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_AFTER_ESCAPE = r"\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~]"
# `re` skips ahead several times faster to a pattern that starts with one set than to alternatives.
_ACTIVE = rf"{_CONTROL}(?:(?<=\x1b)(?:{_AFTER_ESCAPE}))?"
_COLOUR = r"\x1b\[[0-9;]*m"


def inert(text: str) -> str:
    """Drop escape sequences and control characters, other than newline and tab."""
    return well_formed(re.sub(_ACTIVE, "", text))


def inert_but_coloured(text: str) -> str:
    """Like `inert`, but keep the sequences that set colours."""
    return well_formed(re.sub(f"({_COLOUR})|{_ACTIVE}", r"\1", text))


def one_line(text: str, limit: int = 200) -> str:
    """Inert text on one line of at most `limit` characters."""
    line = " ".join(inert(text[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def well_formed(text: str) -> str:
    """Replace the lone surrogates that JavaScript writes with U+FFFD, so that the text can be encoded."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def spelled_out(text: str) -> str:
    """Show control characters as escapes instead of dropping them, for text that the user is asked to approve."""
    return well_formed(re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text))
