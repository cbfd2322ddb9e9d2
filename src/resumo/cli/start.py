"""`resumo` without a subcommand: find the session, then hand it to the app or to print mode."""

import asyncio
import os
import signal
from argparse import Namespace
from typing import TYPE_CHECKING

from resumo.catalog.project import Project
from resumo.cli.output import ask, progress, warn
from resumo.errors import ResumoError, UsageError

if TYPE_CHECKING:
    from resumo.runtime.live import LiveSession
    from resumo.runtime.ui import Ui
    from resumo.session.session import Session


def run(arguments: Namespace) -> int:
    if arguments.fork == "":
        raise UsageError("--fork needs a session, and got an empty value.")
    if arguments.no_session and arguments.fork:
        raise UsageError("--fork writes a file, so it cannot be used with --no-session.")
    if arguments.no_session and (arguments.continue_ or arguments.resume is not None):
        warn(f"--no-session: {'--continue' if arguments.continue_ else '--resume'} is ignored.")
        arguments.continue_, arguments.resume = False, None
    # With the default handler, asyncio would put Ctrl+C off until the next await, and so ignore it at a question.
    signal.signal(signal.SIGINT, lambda number, frame: signal.default_int_handler(number, frame))
    return asyncio.run(_start(arguments))


async def _start(arguments: Namespace) -> int:
    project = Project.at(session_dir=arguments.session_dir)
    has_terminal = os.isatty(0) and os.isatty(1)
    session, as_fork = None, False
    if arguments.resume == "":
        if not (picked := await _pick(project, has_terminal)):
            warn("No session selected")
            return 0
        session, as_fork = picked
    elif arguments.resume or arguments.fork or arguments.continue_:
        session, as_fork = await _find(arguments, project)

    def make_live(ui: "Ui") -> "LiveSession":
        from resumo.runtime.live import LiveSession

        with progress("Opening..."):
            return LiveSession(
                session,
                as_fork=as_fork,
                model=arguments.model,
                base_url=arguments.base_url,
                thinking=arguments.thinking,
                session_dir=project.session_dir,
                in_memory=arguments.no_session,
                auto_approve=arguments.auto_approve,
                extensions=arguments.extension or (),
                leave_breadcrumbs=True,
                ui=ui,
            )

    prompt = " ".join(arguments.prompt)
    if arguments.print or not has_terminal:
        from resumo.cli.print_mode import answer

        if session and as_fork:
            # The fork is then made with the prompt, so a failure before that leaves none.
            session.appendable = as_fork = False
        return await answer(make_live, prompt)
    from resumo.tui.app import run_app

    return await run_app(make_live, prompt)


async def _pick(project: Project, has_terminal: bool) -> "tuple[Session, bool] | None":
    if not has_terminal:
        from resumo.catalog.listing import Scope

        if next(Scope(project, all_projects=True).listings(), None) is None:
            raise ResumoError("No sessions found")
        raise UsageError("The picker needs a terminal. Name a session: --resume REF (see `resumo list`).")
    from resumo.tui.picker.app import pick_session

    if not (choice := await pick_session(project)):
        return None
    session = _open(str(choice.path), project)
    return session, choice.fork or await _needs_fork(session, session.id, project)


async def _find(arguments: Namespace, project: Project) -> "tuple[Session | None, bool]":
    if arguments.fork:
        return _open(arguments.fork, project), True
    if ref := arguments.resume:
        session = _open(ref, project)
        return session, await _needs_fork(session, ref, project)
    from resumo.runtime.resuming import last_session

    if not (path := last_session(project)):
        warn("No session to continue here. Starting a new one.")
        return None, False
    session = _open(str(path), project)
    warn(f"Continuing session {session.id}" + (f": {session.title}" if session.title else ""))
    return session, await _needs_fork(session, str(path), project)


def _open(ref: str, project: Project) -> "Session":
    from resumo.api import open_session

    with progress("Opening..."):
        return open_session(ref, session_dir=project.session_dir)


async def _needs_fork(session: "Session", ref: str, project: Project) -> bool:
    from resumo.runtime.resuming import needs_fork

    async def confirm(question: str) -> bool:
        return ask(question)

    return await needs_fork(session, ref, project, confirm)
