"""`/dump` and `/export`."""

import asyncio
from pathlib import Path

from resumo.agent.model import model_name
from resumo.api import export_session
from resumo.errors import OutputExists, ResumoError
from resumo.export.browser import open_in_browser
from resumo.export.dump import dump
from resumo.files import whole_file
from resumo.home import own_dir
from resumo.session.context import Context, context_messages
from resumo.session.session import Session
from resumo.tui.app import App
from resumo.tui.clipboard import copy_locally, send_to_terminal
from resumo.tui.commands.arguments import unquoted


async def dump_command(app: App, _: str) -> None:
    agent = app.live.agent
    messages = [message for _, message in context_messages(agent.session)]
    text = dump(
        Context(messages, model_name(agent.model) if agent.model else None, agent.thinking), agent.briefing()
    )
    if not text:
        app.warn("No messages to dump yet.")
    elif await asyncio.to_thread(copy_locally, text):
        app.say("Session copied to clipboard")
    elif send_to_terminal(text, app.screen.write):
        app.say("Session sent to the terminal (OSC 52). If it allows that, the text is on your clipboard.")
    elif not app.live.in_memory or await app.screen.confirm(
        "No clipboard can take the text. Save it to a file?"
    ):
        path = own_dir() / "dumps" / f"{''.join(filter(str.isalnum, agent.session.id))}.txt"
        with whole_file(path, durable=False) as file:
            file.write(text.encode())
        app.say(f"No clipboard could take the text. Saved to: {path}")


async def export_command(app: App, argument: str) -> None:
    if argument in ("--copy", "copy", "clipboard", "-"):
        return app.warn("/export writes a file. Use /dump to copy the session to the clipboard.")
    session, briefing = exportable(app), app.live.agent.briefing()

    async def write(*, force: bool) -> Path:
        with app.status.showing("Exporting..."):
            return await asyncio.to_thread(
                export_session, session, unquoted(argument), force=force, briefing=briefing
            )

    try:
        path = await write(force=False)
    except OutputExists as exists:
        if not await app.screen.confirm(f"{exists.path} exists and is not an earlier export. Replace it?"):
            return app.say("Nothing was exported")
        path = await write(force=True)
    if path.suffix.lower() not in (".md", ".jsonl"):
        open_in_browser(path.absolute().as_uri())
    return app.say(f"Session exported to: {path}")


def exportable(app: App) -> Session:
    """The session as it is now, which a turn that goes on meanwhile does not change."""
    if app.live.in_memory:
        raise ResumoError("Cannot export in-memory session to HTML")
    if app.live.session.source is None:
        raise ResumoError("No messages to export yet.")
    return app.live.session.snapshot()
