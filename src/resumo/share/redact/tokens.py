"""Tokens that are known by their looks alone.

The catalogue's rules need a token whole and of today's length. These also take one that was cut short, or that
comes from a service which no rule knows yet.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from resumo.share.redact.secret import Secret
from resumo.share.redact.shapes import looks_random

Span = tuple[int, int]

_KINDS = {
    "age-key": "AGE-SECRET-KEY-",
    "anthropic-key": "sk-ant-",
    "api-key": "sk- sk_ rk_live_ gsk_ xai- pplx-",
    "aws-access-key": "AKIA ASIA",
    "github-token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
    "gitlab-token": "glpat-",
    "google-key": "AIza ya29. GOCSPX-",
    "huggingface-token": "hf_",
    "jwt": "eyJ",
    "npm-token": "npm_",
    "pypi-token": "pypi-Ag",
    "slack-token": "xox xapp-",
    "webhook-secret": "whsec_",
}
_KIND_OF = {prefix.encode(): kind for kind, prefixes in _KINDS.items() for prefix in prefixes.split()}
PREFIXES = tuple(prefix.lower() for prefix in _KIND_OF)

_PREFIXED = re.compile(
    rb"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%%[0-9A-F]{2})|(?=[\w-]{3}[_-][A-Za-z0-9]{30}))"
    rb"(%b)([\w-]{8,4096}+(?>(?:\.[\w-]{10,8192}+){0,4}))" % b"|".join(map(re.escape, _KIND_OF))
)

_SHORTEST, _LONGEST = 24, 256
_TOKEN_CHARACTERS = bytes(ord("x" if re.match(rb"[\w+/-]", bytes([byte])) else " ") for byte in range(256))
_RUN = b"x" * _SHORTEST
_FOUR_CHANGES_OF_CASE = re.compile(rb"(?>.*?(?:[A-Z][0-9]*+(?=[a-z])|[a-z][0-9]*+(?=[A-Z]))){4}")
_PUBLIC = re.compile(
    rb"(?:toolu|srvtoolu|tooluse|call|msg|req|resp|rs|fc|ctc|chatcmpl|gen|sha\d+)[_-]|AAAA[BCE]|data/|base64"
)
_PUBLIC_LEAD = re.compile(rb"(?i)(?:h1:|sha\d+[:=]|base64,|checksum\W+|integrity\W+|(?:\b|_)id\W{1,4}|\\)$")
_DOTTED = re.compile(rb"(?:\.(?![a-z]+\b)[\w-]{6,2048}+){1,3}")
_PEM_REACH = 1 << 13
_MIME_LINE = 76


def prefixed(text: bytes, start: int) -> Iterator[Secret]:
    if match := _PREFIXED.match(text, start):
        kind, rest = _KIND_OF[match[1]], match[2]
        if kind == "jwt" and b"." not in rest:
            return
        if kind == "aws-access-key":
            is_token = rest.isalnum() and rest.isupper() and (len(rest) == 16 or not rest.isalpha())
        else:
            longest = max(re.split(rb"[_-]", rest[:64]), key=len)
            is_mixed = len(longest) >= 12 and bool(
                re.search(rb"\d[A-Za-z]|[A-Z]{2}[a-z]|[a-z][A-Z]{2}", longest)
            )
            is_long = len(rest) >= 20 and bool(re.search(rb"\d{3}", rest[:64]))
            is_token = (
                is_mixed
                or is_long
                or len(longest) >= _SHORTEST
                or (len(longest) >= 8 and looks_random(rest[:64]))
            )
        if is_token:
            yield Secret(match[0], kind)


def long_runs(text: bytes) -> list[Span]:
    """Where the text has enough letters, digits and the like in a row to be a token."""
    mask = text.translate(_TOKEN_CHARACTERS) + b" "
    runs, end = [], 0
    while (start := mask.find(_RUN, end)) >= 0:  # a regular expression takes twice as long
        end = mask.find(b" ", start)
        runs.append((start, end))
    return runs


def random_strings(text: bytes, runs: list[Span]) -> Iterator[Secret]:
    """Runs of letters in both cases. Hashes and UUIDs have one case, so they are never among them."""
    for start, end in runs:
        if text[start - 1 : start + 1] in (rb"\n", rb"\t"):
            start += 1
        if end - start <= _LONGEST and not _PUBLIC.match(text, start):
            found = _random_parts(text[start:end])
            if found and not _is_public(text, start, end):
                if found == [text[start:end]]:
                    found = [_with_dotted_parts(text, start, end)]
                yield from (Secret(part.lstrip(b"+-"), "random-string") for part in found)


def _with_dotted_parts(text: bytes, start: int, end: int) -> bytes:
    """Signed tokens have several parts. A file's ending is too short to pass for one."""
    before = _DOTTED.match(text[max(start - 4096, 0) : start][::-1])
    after = _DOTTED.match(text, end)
    return text[start - (before.end() if before else 0) : after.end() if after else end]


@lru_cache(4096)
def _random_parts(run: bytes) -> list[bytes]:
    if not _is_mixed(run):
        return []
    is_path = re.search(rb"(?:^|/)[a-z_-]{3,}/", run) and not looks_random(run[:16])
    return [part for part in (run.split(b"/") if is_path else [run]) if _is_mixed(part) and _is_random(part)]


def _is_mixed(value: bytes) -> bool:
    return len(value) >= _SHORTEST and not value.islower() and bool(_FOUR_CHANGES_OF_CASE.match(value))


def _is_random(value: bytes) -> bool:
    in_lower_case_runs = sum(map(len, re.findall(rb"[a-z]{4,}", value)))
    return in_lower_case_runs < len(value) / 2 and looks_random(value)


def _is_public(text: bytes, start: int, end: int) -> bool:
    """A checksum, a line of a certificate, or a line of a file in base64."""
    if _PUBLIC_LEAD.search(text, max(start - 16, 0), start):
        return True
    if end - start == _MIME_LINE and text[start - 1 : start] == text[end : end + 1] == b"\n":
        return True
    marker = text.rfind(b"-----", max(start - _PEM_REACH, 0), start)
    armour = text[max(marker - 40, 0) : max(marker, 0)].rpartition(b"-----")[2]
    is_inside = armour.startswith(b"BEGIN") and b"\x1e" not in text[marker:start]
    return is_inside and b"PRIVATE" not in armour
