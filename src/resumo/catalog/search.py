"""Finds the sessions that hold every term of a query, and ranks them by match and recency."""

import re
import time
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from resumo.catalog.listing import Listing, Scope
from resumo.catalog.passages import Checkpoint, Match, Part, Place, SessionSearch
from resumo.catalog.project import Project
from resumo.catalog.query import Term, parse_query, unfolded_position
from resumo.catalog.stores import SessionFile
from resumo.catalog.words import ascii_words, fold
from resumo.formats.detect import Format
from resumo.session.session import Agent
from resumo.terminal_text import one_line

_SNIPPET_BEFORE, _SNIPPET_CHARACTERS = 40, 240
_RECENCY_HALF_LIFE_DAYS = 14
_RECENCY_WEIGHT = 1.5
"""In places: a reply from today outranks a prompt from last month, and tool output never does."""
_TYPO_SHORTEST, _TWO_TYPOS_SHORTEST = 5, 9
_ID_SHORTEST = 6
_TITLE = Part(Place.TITLE)


class Hit(Struct, frozen=True, gc=False):
    listing: Listing
    score: float
    format: Format | None = None
    source: tuple[Term, Part] | None = None
    """Where the snippet is. None if the title alone matched."""


class Search:
    """One query over one scope."""

    def __init__(self, scope: Scope, terms: list[Term], checkpoint: Checkpoint = lambda: None) -> None:
        self._scope, self._terms, self._checkpoint = scope, terms, checkpoint
        self._indexed: set[str] = set()
        self._found: dict[Term, dict[str, list[Part]]] = {}
        self._today = time.time() // 3600 / 24

    def hits(self, *, use_index: bool = True, early: bool = False) -> Iterator[Hit]:
        """As they are found. With `early`, files outside the index get a hasty first pass.

        A session can come again, and its later hit is then the right one.
        """
        best_place = 0.0
        for file, parts in self._exact_matches(use_index, early):
            if listing := self._scope.listing(file):
                place = sum(part.place for part in parts) / len(parts)
                best_place = max(best_place, place)
                inside = (pair for pair in zip(self._terms, parts, strict=True) if pair[1] != _TITLE)
                format = self._scope.summary(file).format
                yield Hit(listing, place + self._recency(listing), format, next(inside, None))
        if best_place <= Place.TOOL:
            yield from (Hit(found, Place.REPLY + self._recency(found)) for found in self._misspelt_titles())

    def _exact_matches(self, use_index: bool, early: bool) -> Iterator[tuple[SessionFile, list[Part]]]:
        """Each matching file, with the best part of it for each term."""
        if use_index:
            from resumo.catalog.index import look_up

            self._indexed, self._found = look_up(self._scope.searched_files, self._terms)
        others = [file for file in self._scope.files if file.path not in self._indexed]
        passes = [([file for file in self._scope.files if file.path in self._indexed], True)]
        passes += [(others, False)] * early + [(others, True)]
        for files, thorough in passes:
            for file in files:
                self._checkpoint()
                if not self._scope.rules_out(file) and (parts := self._match(file, thorough)):
                    yield file, parts

    def _candidates(self, path: str, term: Term) -> list[Part]:
        return self._found[term].get(path, []) if path in self._indexed else [Part()]

    def _candidates_in_annexes(self, file: SessionFile, term: Term) -> list[Part]:
        return [
            Part(min(part.place, ours.place), part.start, min(part.stop, ours.stop), ours.annex)
            for _, ours in self._scope.annexes.get(file.path, ())
            for part in self._candidates(ours.annex, term)
        ]

    def _match(self, file: SessionFile, thorough: bool) -> list[Part] | None:
        summary = self._scope.summary(file) if thorough else self._scope.summaries.get(file.path)
        title = fold(summary.glance.title or "") if summary else b""
        session_id = fold(summary.glance.id).lower() if summary else b""
        best: dict[Term, Part] = {}
        unsure: dict[Term, list[Part]] = {}
        for term in self._terms:
            is_id = len(term.text) >= _ID_SHORTEST and session_id.startswith(term.text)
            if is_id or (title and term.first_in(title) is not None):
                best[term] = _TITLE
                continue
            own, annexed = self._candidates(file.path, term), self._candidates_in_annexes(file, term)
            if not (own or annexed):
                return None
            likeliest = max(own + annexed, key=lambda part: part.place)
            if term.index_is_exact and file.path in self._indexed and not likeliest.annex:
                best[term] = likeliest
            else:
                unsure[term] = own + annexed
        with SessionSearch(file.path, lambda: self._scope.summary(file).format, self._checkpoint) as content:
            for term, parts in unsure.items():
                if (match := content.best(term, parts, thorough=thorough)) is None:
                    return None
                best[term] = match.part
        return [best[term] for term in self._terms]

    def _misspelt_titles(self) -> Iterator[Listing]:
        """The sessions whose label has each term, some of them with a slip of the fingers."""
        loose = [t for t in self._terms if len(t.text) >= _TYPO_SHORTEST and t.text.isalpha() and not t.whole]
        if not loose:
            return
        from rapidfuzz.distance.OSA import distance

        @cache
        def resembles(typed: bytes, word: bytes) -> bool:
            slips = 2 if len(typed) >= _TWO_TYPOS_SHORTEST else 1
            return distance(typed, word, score_cutoff=slips) <= slips

        for listing in self._scope.listings():
            self._checkpoint()
            label = fold(listing.label[:100])
            missing = [term for term in self._terms if term.first_in(label) is None]
            words = ascii_words(label.lower())
            if missing and all(t in loose and any(resembles(t.text, w) for w in words) for t in missing):
                yield listing

    def _recency(self, listing: Listing) -> float:
        days = max(0.0, self._today - listing.modified.timestamp() / 86400)
        return _RECENCY_WEIGHT * _RECENCY_HALF_LIFE_DAYS / (_RECENCY_HALF_LIFE_DAYS + days)


def ranked(hits: Iterable[Hit]) -> list[Hit]:
    """Best first, and the last hit of each session only."""
    latest = {hit.listing.path: hit for hit in hits}
    return sorted(latest.values(), key=lambda hit: (hit.score, hit.listing.modified), reverse=True)


def search_sessions(
    query: str, project: Project, *, all_projects: bool = False, agent: Agent | None = None
) -> list[Listing]:
    """The sessions that match, best first, each with its snippet. A query without terms matches all."""
    scope = Scope(project, all_projects=all_projects, agent=agent)
    scope.consult_index()
    if not (terms := parse_query(query)):
        return [replace(listing, snippet="") for listing in scope.listings()]
    return [replace(hit.listing, snippet=snippet_of(hit)) for hit in ranked(Search(scope, terms).hits())]


def snippet_of(hit: Hit, checkpoint: Checkpoint = lambda: None) -> str:
    """One line of inert text around the match."""
    if hit.source:
        term, part = hit.source
        with SessionSearch(str(hit.listing.path), lambda: hit.format, checkpoint) as content:
            if match := content.best(term, [part]):
                return _excerpt(match)
    return one_line(hit.listing.label, _SNIPPET_CHARACTERS)


def _excerpt(match: Match) -> str:
    at = unfolded_position(match.text, match.at)
    before = match.text[max(0, at - _SNIPPET_BEFORE) : at]
    if is_cut := at > _SNIPPET_BEFORE:
        before = re.sub(r"^\S{0,15}\s+", "", before)  # so that it starts with a whole word
    return one_line(
        "…" * is_cut + before + match.text[at : at + _SNIPPET_CHARACTERS * 4], _SNIPPET_CHARACTERS
    )
