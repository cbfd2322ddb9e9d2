"""Gets a live session its writer, and tells the user and `--continue` which file that is."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from resumo.agent.events import Notice
from resumo.catalog.breadcrumbs import Breadcrumb, leave_breadcrumb
from resumo.catalog.project import Project
from resumo.errors import ResumoError
from resumo.session.fork import open_fork, write_fork
from resumo.session.header import new_header
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.writer import SessionWriter

FORK_FAILED = "Fork failed (session not persisted or cancelled)"


class Writers:
    def __init__(
        self, project: Project, notify: Callable[[Notice], None], *, in_memory: bool, breadcrumbs: bool
    ) -> None:
        self._project, self._notify = project, notify
        self._in_memory, self._breadcrumbs = in_memory, breadcrumbs

    def blank(self) -> SessionWriter:
        return self.continuing(Session(new_header(self._project.cwd)))

    def continuing(self, session: Session) -> SessionWriter:
        if self._in_memory:
            return SessionWriter(session.snapshot(), None)  # a copy, since the writer takes its path away
        writer = SessionWriter(session, self._project.folder, cwd=str(self._project.cwd))

        def on_new_file(notices: list[str]) -> None:
            self._warn(notices)
            self.leave_breadcrumb(writer)

        writer.on_new_file = on_new_file
        return writer

    def forking_here(self, session: Session) -> SessionWriter:
        return self._forking(session, self._project.cwd, None)

    def forking_in_place(self, session: Session, at: Node | None = None) -> SessionWriter:
        """The fork keeps the session's directory, unless the session is one that could only be read."""
        keeps = session.appendable and os.path.isabs(session.cwd)
        return self._forking(session, Path(session.cwd) if keeps else self._project.cwd, at)

    def announce(self, writer: SessionWriter) -> None:
        """For a session that has just been taken up."""
        session, here = writer.session, self._project.cwd
        self._warn(f"Damage in the session, {warning}" for warning in session.warnings)
        if session.cwd and not self._project.owns(session.cwd):
            self._notify(Notice(f"This session was recorded in {session.cwd}. Tools run in {here}."))
        self.leave_breadcrumb(writer)

    def leave_breadcrumb(self, writer: SessionWriter, *, fresh: bool = False) -> None:
        """xcsh follows breadcrumbs too, and erases a file that it cannot read. So none leads to such a file."""
        is_safe = fresh or (writer.holds_file and writer.session.agent != "omp")
        if self._breadcrumbs and writer.path and is_safe:
            with suppress(ResumoError):  # `--continue` then takes the project's newest session
                leave_breadcrumb(self._project, Breadcrumb(writer.path, fresh))

    def _forking(self, session: Session, cwd: Path, at: Node | None) -> SessionWriter:
        if self._in_memory:
            raise ResumoError(FORK_FAILED)
        project = self._project if self._project.owns(str(cwd)) else Project(cwd, self._project.session_dir)
        fork = write_fork(session, project.folder, cwd=str(cwd), at=at)
        self._warn(fork.warnings)
        return self.continuing(open_fork(fork, session))

    def _warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self._notify(Notice(warning, "warning"))
