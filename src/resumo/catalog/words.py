"""What counts as the same text, and as a word. The index and the search of files both go by this.

A word is a run of ASCII letters and digits, once accents are gone; one also starts at each hump of
`camelCase`, `HTTPServer` and `utf8Decode`. In other scripts a word may start at any character, so they need
neither spaces nor a dictionary.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

WORD_BYTES = 32
"""The index keeps this much of a word."""
GRAM_CHARACTERS = 3
"""And this much of what follows each character outside ASCII."""

LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
NEVER_IN_WORDS = bytes([*range(0xC3), 0xE2, 0xF0])
"""Text whose UTF-8 has only these bytes has the same words before and after `fold`."""

_SPACED = bytes(byte if byte in LETTERS else 32 for byte in range(256))
_OUTSIDE_ASCII = r"[^\0-\x7f][^\0-\x7f]*"  # `re` skips ahead faster to a set than to a repeat
_HUMP = rb"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]))"
_PUNCTUATION = str.maketrans("‘’“”\xa0", "''\"\" ")
_UNACCENTED = {
    **dict.fromkeys(range(0x300, 0x370)),  # most marks of other scripts tell words apart, and stay
    # Hebrew and Arabic are usually written without their vowel marks.
    **dict.fromkeys([*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7]),
    **dict.fromkeys([0x640, *range(0x64B, 0x660), 0x670]),
    **str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe"}),
}


def fold(text: str) -> bytes:
    """UTF-8 without accents, and without case outside ASCII. ASCII keeps its case, which shows the humps."""
    if not text.isascii():
        text = re.sub(_OUTSIDE_ASCII, lambda run: _fold_run(run[0]), text)
    return text.encode("utf-8", "replace")


@lru_cache(1024)
def _fold_run(run: str) -> str:
    """Symbols are not decomposed, or `™` would become a word."""
    letters = re.sub("[\xc0-\u1fff\u3000-\uffff]+", lambda found: _fold_letters(found[0]), run)
    return letters.translate(_PUNCTUATION)


def _fold_letters(letters: str) -> str:
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", letters).casefold())
    return unicodedata.normalize("NFC", apart.translate(_UNACCENTED))


def starts_word(folded: bytes, at: int) -> bool:
    before, here = folded[max(at - 1, 0) : at], folded[at : at + 1]
    return not (before.isalnum() and here.isalnum()) or bool(re.compile(_HUMP).match(folded, at))


def ascii_words(folded: bytes) -> list[bytes]:
    return folded.translate(_SPACED).split()


def other_runs(folded: bytes) -> list[str]:
    """The stretches of characters outside ASCII."""
    return [] if folded.isascii() else re.findall(_OUTSIDE_ASCII, folded.decode())


def index_words(texts: Iterable[str]) -> str:
    """Every word that starts somewhere in the texts, once, with spaces between."""
    words: set[bytes] = set()
    runs: set[str] = set()
    for folded in map(fold, texts):
        words.update(ascii_words(folded))
        runs.update(other_runs(folded))
    mixed = b" ".join([word for word in words if not word.islower()])
    words.update(re.findall(rb"%b(?<=(?=(\w{1,%d})).)" % (_HUMP, WORD_BYTES), mixed))
    grams = {run[at : at + GRAM_CHARACTERS] for run in runs for at in range(len(run))}
    return " ".join([b" ".join([word[:WORD_BYTES] for word in words]).decode(), *grams])
