"""Replaces every copy of the secrets that were found."""

import re
from binascii import b2a_base64
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from urllib.parse import quote_from_bytes, unquote_to_bytes

from resumo.session.jsonl import encode
from resumo.share.redact.needles import Needles
from resumo.share.redact.secret import Secret, to_bytes, to_text, unstyled
from resumo.share.redact.shapes import is_distinctive, looks_random

_PIECE, _STEP = 12, 4
"""Pieces of a random secret are looked for too, so that any 15 characters of it in a row are found."""
_WORD_CHARACTERS = frozenset(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
_ESCAPE_BEFORE = re.compile(rb"(?:\\[nrt]|%[0-9A-Fa-f]{2})$")
_REST_OF_WORD = re.compile(rb"[A-Za-z0-9]{0,%d}" % (_STEP - 1))


class Placeholders:
    """Numbered in order of appearance. A hash would be as stable, but would let a password be guessed."""

    def __init__(self, taken: set[bytes]) -> None:
        """`taken` are those that the text already holds, from an earlier share."""
        self.counts: Counter[str] = Counter()
        self._taken = taken
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._given: dict[bytes, bytes] = {}

    def of(self, secret: Secret) -> bytes:
        if secret.value not in self._given:
            self.counts[secret.kind] += 1
            names = (f"[REDACTED-{secret.kind}-{number}]".encode() for number in self._numbers[secret.kind])
            self._given[secret.value] = next(name for name in names if name not in self._taken)
        return self._given[secret.value]


class Scrubber:
    def __init__(self, secrets: list[Secret], marks: dict[Secret, str], placeholders: Placeholders) -> None:
        """`marks` stand in the text for secrets that were already taken out of it."""
        self._placeholders = placeholders
        needles = {mark.encode(): (secret, 0) for secret, mark in marks.items()}
        for secret in secrets:
            if is_distinctive(secret.value) or not secret.lead:
                for spelling in _spellings(secret.value):
                    needles.setdefault(spelling, (secret, 0))
            if secret.lead:
                needles.setdefault(secret.lead + secret.value, (secret, len(secret.lead)))
        self._wholes = len(needles)
        for secret in secrets:
            for piece in _pieces(secret.value):
                needles.setdefault(piece, (secret, 0))
        self._meanings = list(needles.values())
        self._in_text = Needles(needles)
        self._in_json = Needles(map(_as_in_json, needles))

    def may_change(self, line: bytes) -> bool:
        """A quick look at JSON that `encode` wrote, to spare most lines being decoded again."""
        if not self._meanings:
            return False
        return b"u001b" in line or b"u0000" in line or bool(self._in_json.find(line))

    def scrub(self, string: str, *, is_name: bool) -> str:
        """A string that holds a secret loses its colours too, since they can lie within the secret.

        A name, such as a role or a model, loses only what it could not hold by chance.
        """
        text = unstyled(to_bytes(string))
        parts, position = [], 0
        for start, end, secret in _merged(self._copies(text, is_name)):
            parts += [text[position:start], self._placeholders.of(secret)]
            position = end
        return to_text(b"".join([*parts, text[position:]])) if parts else string

    def _copies(self, text: bytes, is_name: bool) -> Iterator[tuple[int, int, int, Secret]]:
        """Start, end, rank and secret. Where copies overlap, the lowest rank names them all."""
        for number, start, end in self._in_text.find(text):
            secret, lead = self._meanings[number]
            if is_name and not (lead or _is_unmistakable(secret)):
                continue
            if number >= self._wholes:
                yield *_widened(text, start, end), number, secret
            elif lead:
                if not _joined(text, end):
                    yield start + lead, end, number, secret
            elif not (_is_word(secret) and (_joined(text, start) or _joined(text, end))):
                yield start, end, number, secret


def _spellings(value: bytes) -> Iterator[bytes]:
    """As it is, and as a URL, JSON within a string, or `base64` would write it."""
    yield value
    if is_distinctive(value):
        yield from (quote_from_bytes(value, safe="").encode(), _as_in_json(value))
        for decoded in (unquote_to_bytes(value), re.sub(rb"\\(\W)", rb"\1", value)):
            if decoded.isascii() and is_distinctive(decoded):
                yield decoded
        yield from (b2a_base64(line, newline=False) for line in (value, value + b"\n"))


def _pieces(value: bytes) -> Iterator[bytes]:
    """What is left of a secret that was cut short or wrapped over lines."""
    for run in re.findall(rb"[\w+/-]{%d,}" % _PIECE, value):
        is_random_run = len(run) >= 32 or looks_random(run)
        for start in (*range(0, len(run) - _PIECE, _STEP), len(run) - _PIECE):
            piece = run[start : start + _PIECE]
            is_random = looks_random(piece) or (piece.isalnum() and is_random_run)
            if is_random and len(set(piece)) > 5 and not piece.isdigit():
                yield piece


def _as_in_json(value: bytes) -> bytes:
    return encode(to_text(value))[1:-1]


def _is_unmistakable(secret: Secret) -> bool:
    is_chosen = secret.kind in ("password", "url-password", "credential", "secret", "environment")
    return not is_chosen or (len(secret.value) >= _PIECE and looks_random(secret.value))


def _is_word(secret: Secret) -> bool:
    """A password such as `winter` is not looked for inside `wintergreen`, nor `123456` inside a longer number."""
    value = secret.value
    return secret.kind != "custom" and len(value) < _PIECE and (value.isalpha() or value.isdigit())


def _joined(text: bytes, position: int) -> bool:
    """Whether a word goes on across this position."""
    pair = text[max(position - 1, 0) : position + 1]
    is_word = len(pair) == 2 and _WORD_CHARACTERS.issuperset(pair)
    return is_word and not _ESCAPE_BEFORE.search(text, max(position - 3, 0), position)


def _widened(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Take along the few characters on either side that lie between two pieces."""
    limit = start - _STEP + 1
    while start > limit and _joined(text, start):
        start -= 1
    rest = _REST_OF_WORD.match(text, end)
    return start, rest.end() if rest else end


def _merged(copies: Iterable[tuple[int, int, int, Secret]]) -> Iterator[tuple[int, int, Secret]]:
    group: tuple[int, int, int, Secret] | None = None
    for copy in sorted(copies, key=lambda copy: copy[0]):
        if group and copy[0] < group[1]:
            best = min(group, copy, key=lambda member: member[2])
            group = (group[0], max(group[1], copy[1]), *best[2:])
            continue
        if group:
            yield group[0], group[1], group[3]
        group = copy
    if group:
        yield group[0], group[1], group[3]
