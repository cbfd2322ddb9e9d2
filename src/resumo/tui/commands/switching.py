"""`/new`, `/fork` and `/resume`."""

import asyncio

from prompt_toolkit.application import in_terminal

from resumo.errors import ResumoError
from resumo.runtime.resuming import needs_fork
from resumo.runtime.writers import FORK_FAILED
from resumo.tui.app import App
from resumo.tui.commands.arguments import unquoted


async def new_command(app: App, _: str) -> None:
    if await app.live.new():
        app.redraw_session()
    else:
        app.warn("New session cancelled by an extension")


async def fork_command(app: App, _: str) -> None:
    if app.live.work.is_running:
        return app.warn("Wait for the current reply to finish, or abort it, before forking.")
    with app.status.showing("Forking..."):
        if not await app.live.fork():
            raise ResumoError(FORK_FAILED)
    return app.say(f"Session forked to {app.live.session.path}")


async def resume_command(app: App, argument: str) -> None:
    live, ref = app.live, unquoted(argument)
    target, as_fork = ref, False
    if not ref:
        from resumo.tui.picker.app import pick_session

        async with in_terminal():
            choice = await pick_session(live.project, current=live.session.path, traceless=live.in_memory)
        if choice is None:
            return
        target, as_fork = str(choice.path), choice.fork
    with app.status.showing("Opening..."):
        session = await asyncio.to_thread(live.read, target)
    if not (as_fork or live.in_memory or live.is_open(session)):
        as_fork = await needs_fork(session, ref, live.project, app.screen.confirm)
    if await live.resume(session, as_fork=as_fork):
        app.redraw_session()
        app.say("Resumed session")
    else:
        app.warn("Resume cancelled by an extension")
