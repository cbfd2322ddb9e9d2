"""What the picker shows and has selected. Only the interface's thread changes it."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from resumo.catalog.listing import Listing
from resumo.catalog.project import Project
from resumo.catalog.query import Term, parse_query
from resumo.catalog.search import snippet_of
from resumo.errors import ResumoError
from resumo.session.lock import is_in_use
from resumo.tui.picker.finder import Finder
from resumo.tui.picker.preview import Preview, read_preview
from resumo.tui.picker.rows import Row
from resumo.tui.picker.worker import Job, Worker

_FIRST_ROWS = 50
_Detail = TypeVar("_Detail")


class State:
    def __init__(
        self,
        project: Project,
        current: Path | None,
        *,
        traceless: bool,
        redraw: Callable[[], None],
        fail: Callable[[Exception], None],
    ) -> None:
        self.project, self.traceless = project, traceless
        self._current = current.resolve() if current else None
        self._redraw = redraw
        self._finder = Finder(project, use_index=not traceless)
        self._finding, self._detailing = (Worker(asyncio.get_running_loop(), fail) for _ in range(2))

        self.rows = self._finder.first_rows(False, _FIRST_ROWS)
        self.all_projects = not self.rows
        self.rows = self.rows or self._finder.first_rows(True, _FIRST_ROWS)
        if not self.rows:
            raise ResumoError("No sessions found")
        self.terms: list[Term] = []
        self.is_complete = False
        self.indexed: float | None = None
        """The share of the sessions that is in the index, while it is being built."""
        self.cursor = self._best_row()

        self.previews: dict[Path, Preview] = {}
        self.snippets: dict[Path, str] = {}
        self.in_use: dict[Path, bool] = {}
        self._detailed: list[Row] = []
        self._followed: Path | None = None
        """The session that the user moved to. The cursor stays on it while rows arrive."""
        self._waiting: list[Callable[[], None]] | None = None
        """Keys that were pressed before the query had any rows. They must not act on the old ones."""

    @property
    def selected(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def neighbour(self) -> Path | None:
        """The session below the selected one, or else above it."""
        rows = self.rows[self.cursor + 1 : self.cursor + 2] or self.rows[self.cursor - 1 : self.cursor]
        return rows[0].listing.path if rows else None

    def is_current(self, listing: Listing) -> bool:
        current = self._current
        return current is not None and listing.path.name == current.name and listing.path.resolve() == current

    def ask(self, query: str, *, all_projects: bool) -> None:
        self.terms, self.all_projects = parse_query(query), all_projects
        self._followed, self._waiting = None, []
        self._detailing.stop()
        self.snippets, self._detailed = {}, []
        self.find()

    def reload(self, follow: Path | None) -> None:
        """After a file has changed."""
        self._finder.forget()
        self._followed, self._waiting = follow, []
        self.find()

    def find(self) -> None:
        self.is_complete = False
        all_projects, terms = self.all_projects, self.terms

        def work(job: Job) -> None:
            self._finder.find(
                job, all_projects, terms, lambda *found: job.deliver(partial(self._take, *found))
            )

        self._finding.start(work)

    def when_ready(self, action: Callable[[], None]) -> None:
        if self._waiting is None:
            action()
        else:
            self._waiting.append(action)

    def move(self, steps: int) -> None:
        if self.rows:
            self.cursor = max(0, min(len(self.rows) - 1, self.cursor + steps))
            self._followed = self.rows[self.cursor].listing.path

    def need_details(self, visible: list[Row]) -> None:
        """Snippets, marks and the preview mean opening files, so only the rows on screen get them."""
        rows = [*filter(None, [self.selected]), *visible]
        if rows != self._detailed and self._waiting is None:
            self._detailed = rows
            self._detailing.start(partial(self._read_details, rows))

    async def watch_index(self) -> None:
        while not self.traceless:
            await asyncio.sleep(0.5)
            indexed = await asyncio.to_thread(self._finder.share_indexed, self.all_projects)
            if indexed != self.indexed:
                if indexed is None:
                    self._finder.forget()
                    if not self.is_complete:
                        self.find()
                self.indexed = indexed
                self._redraw()

    def close(self) -> None:
        self._finding.stop()
        self._detailing.stop()

    def _take(self, rows: list[Row], is_complete: bool) -> None:
        if not is_complete and self._waiting is None and len(rows) < len(self.rows):
            return  # fewer than are on screen already
        self.rows, self.is_complete = rows, is_complete
        followed = self._followed and str(self._followed)
        found = (number for number, row in enumerate(rows) if str(row.listing.path) == followed)
        self.cursor = next(found, self._best_row()) if followed else self._best_row()
        if rows or is_complete:
            waiting, self._waiting = self._waiting or [], None
            for action in waiting:
                action()
        self._redraw()

    def _best_row(self) -> int:
        """The best match, or the newest session, which may be a fork below its parent. Not the open one."""
        top = enumerate(self.rows[:_FIRST_ROWS])
        others = [(number, row.listing) for number, row in top if not self.is_current(row.listing)]
        if self.terms or not others:
            return others[0][0] if others else 0
        return max(others, key=lambda other: other[1].modified)[0]

    def _read_details(self, rows: list[Row], job: Job) -> None:
        paths = [row.listing.path for row in rows]
        job.deliver(partial(self._learn, self.in_use, {path: is_in_use(path) for path in paths}))
        if rows and paths[0] not in self.previews:
            job.deliver(partial(self._learn, self.previews, {paths[0]: read_preview(rows[0].listing)}))
        for path, row in dict(zip(paths, rows, strict=True)).items():
            if row.hit and path not in self.snippets:
                job.deliver(partial(self._learn, self.snippets, {path: snippet_of(row.hit, job.checkpoint)}))

    def _learn(self, known: dict[Path, _Detail], more: dict[Path, _Detail]) -> None:
        known.update(more)
        self._redraw()
