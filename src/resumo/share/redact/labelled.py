"""Secrets of a fixed shape that only a particular label before them gives away."""

import re
from collections.abc import Iterator

from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import is_stand_in

KEY_FILES = ("master.key", "production.key", "staging.key", "development.key")
"""Rails keeps a bare hex key in each."""

_LABELS = {
    "rails-key": (
        tuple(name.encode() for name in KEY_FILES),
        rb"(?s:.{0,300}?)[\n\t:|\x92](?P<value>[0-9a-f]{32})(?=%?[\r\n]|\\n)",
    ),
    "api-key": ((b"appid=",), rb"(?P<value>[0-9a-f]{32})\b"),
    "seed-phrase": (
        (b"mnemonic", b"seed_phrase", b"seedphrase", b"seed phrase", b"recovery phrase"),
        rb"""[\\"']{0,4}[ ]?[:=(][ \\"'`]{0,6}(?P<value>(?:[a-z]{3,8}[ ]){11,23}[a-z]{3,8})(?=[\\"'`\r\n])""",
    ),
    "password": (  # AWS Parameter Store, whatever the parameter is called
        (b"securestring",),
        rb"""\\*",(?:\s|\\n){0,40}\\*"Value(?P<quote>\\*"):[ ]?(?P=quote)(?P<value>[^\n]{1,4096}?)(?P=quote)""",
    ),
}
_AFTER = {sign: (kind, re.compile(pattern)) for kind, (signs, pattern) in _LABELS.items() for sign in signs}
SIGNS = tuple(_AFTER)


def after_label(text: bytes, start: int) -> Iterator[Secret]:
    opening = text[start : start + 16].lower()
    for sign, (kind, pattern) in _AFTER.items():
        match = pattern.match(text, start + len(sign)) if opening.startswith(sign) else None
        if match and not is_stand_in(match["value"]):
            yield Secret(match["value"], kind, text[start : match.start("value")])
