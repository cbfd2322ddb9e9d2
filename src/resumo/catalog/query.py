"""What the user typed, as terms that a session must all hold. Any text is a valid query."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from resumo.catalog.words import GRAM_CHARACTERS, WORD_BYTES, ascii_words, fold, other_runs, starts_word

_MAX_QUERY_CHARACTERS = 1000
_JSON_GAP = rb"(?:[^a-z0-9]|(?<=\\)[bfnrt])*"


class Term:
    """Text that must occur from the start of a word on. With `whole` it must also end where a word does."""

    def __init__(self, text: bytes, *, whole: bool) -> None:
        self.text, self.whole = text, whole
        words, runs = ascii_words(text), other_runs(text)
        pattern = rb"[^a-z0-9\x80-\xff]+".join(map(re.escape, text.split()))
        self._pattern = re.compile(pattern + (rb"(?![a-z0-9])" if whole and text[-1:].isalnum() else b""))

        pieces = re.findall(rb"[a-z0-9]+|[\x80-\xff]+", text)
        self.needle = max(pieces, key=len, default=b"{")
        self.in_json = re.compile(_JSON_GAP.join(pieces))
        """A lower-cased line of JSON has the needle and matches this if its text has the term undisguised."""

        keys = [f'"{word[:WORD_BYTES].decode()}"' for word in words]
        if text[-1:].isalnum() and not whole:
            keys[-1] += "*"
        for run in runs:
            starts = range(max(1, len(run) - GRAM_CHARACTERS + 1))
            keys += [f'"{run[at : at + GRAM_CHARACTERS]}"*' for at in starts]
        self.index_query = " AND ".join(dict.fromkeys(keys))
        """FTS5 syntax that finds at least every text with the term. Empty for punctuation alone."""
        self.index_is_exact = len(keys) == 1 and self.needle == text and len(text) < WORD_BYTES

    def spans(self, folded: bytes) -> Iterator[tuple[int, int]]:
        lower, at = folded.lower(), 0
        while found := self._pattern.search(lower, at):
            if starts_word(folded, found.start()):
                yield found.span()
            at = found.start() + 1

    def first_in(self, folded: bytes) -> int | None:
        return next((start for start, _ in self.spans(folded)), None)


def parse_query(query: str) -> list[Term]:
    """The longest term first, as it tends to be the rarest. An unclosed quote is a phrase being typed."""
    typed = fold(query[:_MAX_QUERY_CHARACTERS]).lower().replace(b"\0", b" ")
    pieces = re.findall(rb'"([^"]*)("?)|(\S+)', typed)
    distinct = {((phrase or word).strip(), bool(closed)): None for phrase, closed, word in pieces}
    terms = [Term(text, whole=whole) for text, whole in distinct if text]
    return sorted(terms, key=lambda term: len(term.text), reverse=True)


def highlighted(text: str, terms: Sequence[Term]) -> list[tuple[str, bool]]:
    """A short text in pieces, each with whether it matches a term."""
    folded = fold(text)
    pieces, done = [], 0
    for span in sorted(span for term in terms for span in term.spans(folded)):
        start, end = (max(done, unfolded_position(text, at)) for at in span)
        pieces += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]


def unfolded_position(text: str, at: int) -> int:
    """Where in `text` byte `at` of its folded form is. Accents stay with their letter."""
    if text.isascii():
        return at
    return bisect_left(range(len(text) + 1), at + 1, key=lambda length: len(fold(text[:length]))) - 1
