"""Which sessions there are, newest first."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from resumo.catalog.project import Project
from resumo.catalog.raw import recorded_cwd
from resumo.catalog.stores import (
    Namesakes,
    SessionFile,
    files_in,
    folder_names,
    folders_of,
    store_of,
    stores_for,
    without_reverted,
)
from resumo.catalog.summary import NO_CONVERSATION, Problem, Summary, retitled, summarize
from resumo.session.jsonl import Json
from resumo.session.session import Agent

if TYPE_CHECKING:
    from resumo.catalog.annexes import Annex


class Listing(Struct, frozen=True, gc=False):
    """A session as lists and searches show it. Its text is as the file has it, escapes included."""

    id: str
    path: Path
    agent: Agent
    """Whose store it is in; outside the stores, who wrote it."""
    cwd: str
    title: str | None
    modified: datetime
    size: int
    first_prompt: str = ""
    parent: str | None = None
    """The id or path of the session that it was forked from."""
    problem: Problem | None = None
    snippet: str | None = None
    """The text around a match, in search results."""

    @property
    def label(self) -> str:
        return self.title or self.first_prompt or ("" if self.problem else "(no messages)")

    @property
    def is_ours(self) -> bool:
        """Whether resumo may change it: it is in our store, or in none and in our format."""
        store = store_of(self.path)
        return store == "xcsh" if store else self.agent not in ("claude", "codex")

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "path": str(self.path),
            "agent": self.agent,
            "cwd": self.cwd,
            "title": self.title,
            "firstPrompt": self.first_prompt,
            "modified": self.modified.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "size": self.size,
            "parentSession": self.parent,
            "problem": self.problem and str(self.problem),
            **({} if self.snippet is None else {"snippet": self.snippet}),
        }


class Scope:
    """The sessions of one project or of all. Making it reads folders; a file is read when it is asked for."""

    def __init__(self, project: Project, *, all_projects: bool = False, agent: Agent | None = None) -> None:
        self.project, self.all_projects, self.agent = project, all_projects, agent
        self.summaries: dict[str, Summary] = {}
        self._listings: dict[str, Listing] = {}
        self._owns = cache(project.owns)
        self._names = folder_names(project)
        self._namesakes = Namesakes()
        self.files = sorted(
            without_reverted(self._find_files()), key=lambda file: file.mtime_ns, reverse=True
        )
        """Newest first. Some may turn out to be a sub-agent's or another project's."""

    @cached_property
    def annexes(self) -> "dict[str, list[Annex]]":
        """By the path of each session that has any."""
        from resumo.catalog.annexes import annexes_of

        return {file.path: found for file in self.files if (found := annexes_of(file))}

    @cached_property
    def searched_files(self) -> list[SessionFile]:
        """The sessions' own files, and then their annexes."""
        others = {file.path: file for found in self.annexes.values() for file, _ in found}
        own = {file.path for file in self.files} if others else set()
        return self.files + [file for path, file in others.items() if path not in own]

    def consult_index(self) -> None:
        """Have the search index catch up, and take from it what it knows of the files."""
        from resumo.catalog.index import stored_summaries
        from resumo.catalog.indexer import catch_up

        catch_up(self.project, self.searched_files)
        self.summaries |= {path: retitled(one, path) for path, one in stored_summaries(self.files).items()}

    def listings(self, *, hasty: bool = False) -> Iterator[Listing]:
        return filter(None, (self.listing(file, hasty=hasty) for file in self.files))

    def listing(self, file: SessionFile, *, hasty: bool = False) -> Listing | None:
        """None if the file does not belong here. `hasty` may miss a title in the middle of a large file."""
        if listing := self._listings.get(file.path):
            return listing
        if self.rules_out(file):
            return None
        hasty = hasty and file.path not in self.summaries
        summary = summarize(file.path, hasty=True) if hasty else self.summary(file)
        if not self._admits(file, summary):
            return None
        listing = _listing(file, summary)
        return listing if hasty else self._listings.setdefault(file.path, listing)

    def summary(self, file: SessionFile) -> Summary:
        if file.path not in self.summaries:
            self.summaries[file.path] = summarize(file.path)
        return self.summaries[file.path]

    def rules_out(self, file: SessionFile) -> bool:
        """Whether it is cheap to tell that the file does not belong here."""
        if summary := self.summaries.get(file.path):
            return not self._admits(file, summary)
        cwd = None if self.all_projects else recorded_cwd(file.path)
        return cwd is not None and not self._owns(cwd)

    def _admits(self, file: SessionFile, summary: Summary) -> bool:
        glance = summary.glance
        if glance.is_subagent or self.agent not in (None, file.agent or summary.writer):
            return False
        if file.agent == "claude" and summary.problem == NO_CONVERSATION:
            return False  # Claude Code leaves many files with nothing but bookkeeping
        if self.all_projects:
            return True
        if glance.cwd:
            return self._owns(glance.cwd)
        return file.agent is None or os.path.basename(os.path.dirname(file.path)) in self._names

    def _find_files(self) -> Iterator[SessionFile]:
        seen: set[tuple[int, int]] = set()
        for store in stores_for(self.project, self.agent):
            for folder in folders_of(store):
                if self.all_projects or store.layout != "by project" or self._may_hold_project(folder):
                    yield from files_in(folder, store.agent, seen)

    def _may_hold_project(self, folder: str) -> bool:
        """A folder with another name does if it was named after a symlink to the project.

        One file tells the path that the name stands for, but the others may have come from its namesakes.
        """
        if os.path.basename(folder) in self._names:
            return True
        files = files_in(folder, None, set())
        cwds = (recorded_cwd(file.path) or summarize(file.path, hasty=True).glance.cwd for file in files)
        cwd = next(filter(None, cwds), "")
        return self._owns(cwd) or any(map(self._owns, self._namesakes.of(cwd)))


def list_sessions(
    project: Project, *, all_projects: bool = False, agent: Agent | None = None
) -> list[Listing]:
    """The sessions in every store that is turned on, newest first."""
    scope = Scope(project, all_projects=all_projects, agent=agent)
    scope.consult_index()
    return list(scope.listings())


def latest_session(project: Project) -> Path | None:
    """The project's most recently modified session in our own store."""
    scope = Scope(project, agent=None if project.session_dir else "xcsh")
    return next((listing.path for listing in scope.listings(hasty=True) if listing.cwd), None)


def describe_file(path: Path) -> Listing:
    path = path.absolute()
    file = SessionFile.of(str(path), store_of(path), path.stat())
    return _listing(file, summarize(file.path))


def _listing(file: SessionFile, summary: Summary) -> Listing:
    glance = summary.glance
    return Listing(
        glance.id,
        Path(file.path),
        file.agent or summary.writer,
        glance.cwd,
        glance.title,
        datetime.fromtimestamp(file.mtime_ns / 1e9, UTC),
        file.size,
        glance.first_prompt,
        glance.parent,
        summary.problem,
    )
