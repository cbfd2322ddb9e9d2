"""`/new`, `/fork` and `/resume`."""

import asyncio

from prompt_toolkit.application import in_terminal

from resumo.api import open_session
from resumo.catalog.refs import is_path
from resumo.errors import ResumoError
from resumo.runtime.live import FORK_FAILED
from resumo.runtime.resuming import fork_if_busy, fork_if_elsewhere
from resumo.tui.app import App
from resumo.tui.commands.arguments import unquoted
from resumo.tui.paint import paint


async def new_command(app: App, _: str) -> None:
    if await app.live.new():
        app.screen.print(paint("── New session", "cyan"))
    else:
        app.warn("New session cancelled by an extension")


async def fork_command(app: App, _: str) -> None:
    if app.live.work.is_running:
        app.warn("Wait for the current reply to finish, or abort it, before forking.")
    elif await app.live.fork():
        app.say(f"Session forked to {app.live.session.path}")
    else:
        raise ResumoError(FORK_FAILED)


async def resume_command(app: App, argument: str) -> None:
    live, ref, as_fork = app.live, unquoted(argument), False
    if not ref:
        from resumo.tui.picker.app import pick_session

        async with in_terminal():
            choice = await pick_session(live.project, current=live.session.path, traceless=live.in_memory)
        if choice is None:
            return
        as_fork = choice.fork
    with app.showing("Opening..."):
        target = ref or choice.path
        session = await asyncio.to_thread(
            open_session, target, cwd=live.project.cwd, session_dir=live.project.session_dir
        )
    if not (as_fork or live.in_memory or live.is_open(session)):
        confirm = app.screen.confirm
        elsewhere = not is_path(ref) and await fork_if_elsewhere(
            session, ref or session.id, live.project, confirm
        )
        as_fork = elsewhere or await fork_if_busy(session, confirm)
    if await live.resume(session, as_fork=as_fork):
        app.redraw_session()
        app.say("Resumed session")
    else:
        app.warn("Resume cancelled by an extension")
