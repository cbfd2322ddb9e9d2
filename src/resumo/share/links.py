"""The links that lead to a shared gist."""

import re

from msgspec import Struct

SMALL_PAGE_VIEWER = "https://gistpreview.github.io/"
LARGE_PAGE_VIEWER = "https://gisthost.github.io/"

_ID = r"(?P<id>[0-9A-Za-z]+)"
_VIEWER = rf"https://gist(?:preview|host)\.github\.io/?\?{_ID}(?:[/=&][^#]*)?"
_GIST = rf"https?://(?:gist\.(?P<host>[\w.-]+)|(?P<server>[\w.-]+)/gist)/(?:[\w.-]+/)?{_ID}(?:\.git|/)?"


class GistLink(Struct, frozen=True):
    id: str
    host: str | None
    """None for a viewer's link: the viewers know only the public GitHub."""
    key: str | None


def is_share_link(ref: str) -> bool:
    return parse_link(ref) is not None


def parse_link(link: str) -> GistLink | None:
    """Takes a viewer's link or a gist's own, with whatever a page has added to its fragment."""
    if not link.startswith(("https://", "http://")):
        return None
    address, _, fragment = link.strip().partition("#")
    match = re.fullmatch(_VIEWER, address) or re.fullmatch(_GIST, address)
    if match is None:
        return None
    parts = match.groupdict()
    key = re.search(r"(?:^|&)key=([^&]+)", fragment)
    return GistLink(parts["id"], parts.get("host") or parts.get("server"), key[1] if key else None)
