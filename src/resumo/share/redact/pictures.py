"""Images, which cannot be scanned: they are counted, and either go as they are or are left out."""

import re

LEFT_OUT = "[image left out]"

SHORTEST = 40
DATA_URL_SIGN = ";base64,"
DATA_URL = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/]{16,}=*")

_OPENINGS = ("iVBORw0KGg", "/9j/", "R0lGOD", "UklGR")
"""How PNG, JPEG, GIF and WebP start in base64."""


def is_picture(string: str) -> bool:
    """Judged by content, so that no text escapes the scan by lying in an image's field."""
    return (
        string.startswith(_OPENINGS)
        and len(string) > SHORTEST
        and not any(sign in string for sign in " \n:_")
    )
