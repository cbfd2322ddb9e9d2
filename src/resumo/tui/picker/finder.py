"""Works out the rows for a query, and hands them over while it is still looking."""

import time
from collections.abc import Callable

from resumo.catalog.listing import Listing, Scope
from resumo.catalog.project import Project
from resumo.catalog.query import Term
from resumo.catalog.search import Hit, Search, ranked
from resumo.tui.picker.rows import Row, nested
from resumo.tui.picker.worker import Job

_FIRST_ROWS_SECONDS = 0.015
_REPORT_SECONDS = 0.1


class Finder:
    def __init__(self, project: Project, *, use_index: bool) -> None:
        self._project, self._use_index = project, use_index
        self._scopes: dict[bool, Scope] = {}
        self._informed: set[Scope] = set()

    def scope(self, all_projects: bool) -> Scope:
        scopes = self._scopes
        if all_projects not in scopes:
            scopes[all_projects] = Scope(self._project, all_projects=all_projects)
        return scopes[all_projects]

    def forget(self) -> None:
        """Look at the files and the index afresh next time."""
        self._scopes, self._informed = {}, set()

    def share_indexed(self, all_projects: bool) -> float | None:
        from resumo.catalog.indexer import share_indexed

        return share_indexed(self.scope(all_projects).searched_files)

    def first_rows(self, all_projects: bool, count: int) -> list[Row]:
        """For the first frame: up to `count` of the newest, and at least one if there is any."""
        scope, listings = self.scope(all_projects), []
        deadline = time.monotonic() + _FIRST_ROWS_SECONDS
        for file in scope.files:
            if listing := scope.listing(file, hasty=True):
                listings.append(listing)
            if len(listings) == count or (listings and time.monotonic() > deadline):
                break
        return nested(listings)

    def find(
        self, job: Job, all_projects: bool, terms: list[Term], report: Callable[[list[Row], bool], None]
    ) -> None:
        """Reports the rows so far every now and then, and at last all of them with `True`."""
        scope = self.scope(all_projects)
        if self._use_index and scope not in self._informed:
            scope.consult_index()
            self._informed.add(scope)
        listings: list[Listing] = []
        hits: list[Hit] = []
        reported, due = -1, time.monotonic() + _REPORT_SECONDS

        def rows() -> list[Row]:
            return [Row(hit.listing, hit=hit) for hit in ranked(hits)] if terms else nested(listings)

        def checkpoint() -> None:
            nonlocal reported, due
            job.checkpoint()
            if (now := time.monotonic()) >= due and reported < len(listings) + len(hits):
                reported = len(listings) + len(hits)
                report(rows(), False)
                due = now + max(_REPORT_SECONDS, 10 * (time.monotonic() - now))  # sorting must not take over

        if terms:
            for hit in Search(scope, terms, checkpoint).hits(use_index=self._use_index, early=True):
                hits.append(hit)
        else:
            for file in scope.files:
                listings += filter(None, [scope.listing(file)])
                checkpoint()
        report(rows(), True)
