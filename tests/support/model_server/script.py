"""What a test tells the server to say, and what the four APIs' rules have in common."""

import base64
import hashlib
import json
import os
import re
import threading
from dataclasses import dataclass
from typing import Literal


@dataclass
class Answer:
    text: str = ""
    thinking: str = ""
    calls: tuple = ()
    """Pairs of a tool's name and its arguments. Arguments given as a string are sent as they are."""
    delay: float = 0.0
    """Seconds before the first byte."""
    hold: threading.Event | None = None
    """The stream pauses after the first piece of text until this is set."""
    cut: Literal["drop", "end"] | None = None
    """After the first piece of text, drop the connection, or end the response as if it were whole."""
    events: list | None = None
    """Send these in place of the API's own."""
    too_long: bool = False
    """Stop as a model does that has run out of output tokens."""
    input_tokens: int = 10
    """Without those read from the cache."""
    cached_tokens: int = 0
    output_tokens: int = 5

    def pieces(self):
        size = min(max(len(self.text) // 3, 1), 40)
        return [self.text[start : start + size] for start in range(0, len(self.text), size)]

    def numbered_calls(self, prefix):
        """Id, name and argument text of each call."""
        return [
            (prefix + os.urandom(8).hex(), name, given if isinstance(given, str) else json.dumps(given))
            for name, given in self.calls
        ]


@dataclass
class Failure:
    status: int
    message: str
    headers: dict
    code: str | None = None
    """The provider's own name for the error."""


class Piece(dict):
    """An event that carries a piece of the answer's text."""


class Invalid(Exception):
    """The request breaks a rule of the API."""


def require(condition, rule):
    if not condition:
        raise Invalid(rule)


def require_name(name):
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), f"invalid tool name {name!r}")


def require_image(media_type, data, *, most=20 << 20):
    starts = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8", "webp": b"RIFF"}
    kind = media_type.removeprefix("image/")
    require(kind in starts, f"unsupported image type {media_type!r}")
    require(len(data) <= most, "the image is too large")
    image = base64.b64decode(data, altchars=b"-_" if "-" in data or "_" in data else None, validate=True)
    require(image.startswith(starts[kind]), "the image does not match its media type")


def require_image_url(url):
    parts = re.fullmatch(r"data:([^;]+);base64,(.*)", url)
    require(parts, "invalid image URL")
    require_image(*parts.groups())


def sign(model, text):
    """A signature that holds only for this model and this text."""
    return base64.b64encode(hashlib.sha256(f"{model}\0{text}".encode()).digest()).decode()
