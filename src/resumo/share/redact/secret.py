"""A secret that was found, and the form of text in which secrets are looked for."""

import codecs
import re

from msgspec import Struct

BETWEEN_STRINGS = b"\n\x1e\n"
"""Many strings are searched as one text, joined by this."""

# `grep` colours the middle of a token, and UTF-16 read as bytes has a NUL after each letter. Inside JSON that is
# itself quoted in a string, the escape character is spelled out.
_STYLING = (
    (b"\x1b", re.compile(rb"\x1b\[[0-9;:]*[mK]")),
    (b"u001b[", re.compile(rb"\\\\{0,7}u001b\[[0-9;:]*[mK]")),
    (b"\0", re.compile(rb"\0")),
)


class Secret(Struct, frozen=True):
    value: bytes
    kind: str
    lead: bytes = b""
    """The text just before it. A value such as `admin` or `123` is a secret only there."""


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def whole_characters(data: bytes) -> bytes:
    """Rules count bytes, so what they take may start or end in the middle of a character."""
    data = data.lstrip(bytes(range(0x80, 0xC0)))
    return data[: codecs.utf_8_decode(data, "surrogatepass", False)[1]]


def unstyled(text: bytes) -> bytes:
    """The text as a reader sees it."""
    for sign, pattern in _STYLING:
        if sign in text:
            text = pattern.sub(b"", text)
    return text
