"""`/share`."""

import asyncio
from contextlib import ExitStack
from threading import Event

from resumo.errors import ResumoError
from resumo.export.browser import has_display, open_in_browser
from resumo.share.pipeline import PreparedShare, prepare_share
from resumo.threads import stoppable
from resumo.tui.app import App
from resumo.tui.commands.exporting import exportable
from resumo.tui.dialogs import Question

_OPTIONS = ("--all-branches", "--no-images", "--no-encrypt")


async def share_command(app: App, argument: str) -> None:
    options = argument.split()
    if not set(options) <= set(_OPTIONS):
        raise ResumoError(f"/share takes only {', '.join(_OPTIONS)}.")
    app.live.work.require_idle()
    prepared = None
    try:
        with ExitStack() as cleanup:
            with app.status.showing("Redacting..."):
                prepared = await _prepare(app, options, cleanup)
            app.say("\n".join([*prepared.summary, f"Preview: {prepared.preview}"]))
            if not await _agreed(app, prepared):
                return app.say("Share cancelled")
            with app.status.showing(prepared.progress_label):
                result = await prepared.send()
    except asyncio.CancelledError:
        app.say("\n".join(["Share cancelled", *(prepared.after_cancel if prepared else [])]))
        raise
    if result.url:
        open_in_browser(result.url)
    return app.say("\n".join(result.lines))


async def _prepare(app: App, options: list[str], cleanup: ExitStack) -> PreparedShare:
    stop = Event()
    preparing = prepare_share(
        exportable(app),
        app.live.agent.briefing(),
        all_branches="--all-branches" in options,
        images="--no-images" not in options,
        encrypt="--no-encrypt" not in options,
        stop=stop,
    )
    # A cancel waits for the thread, or its files could outlive the cleanup.
    return await stoppable(lambda: cleanup.enter_context(preparing), stop)


async def _agreed(app: App, prepared: PreparedShare) -> bool:
    if not has_display():
        return await app.screen.confirm(prepared.question)
    question = f"{prepared.question} Yes, preview, or no"
    while (answer := await app.screen.ask(Question(question, ["yes", "preview", "no"]))) == "preview":
        open_in_browser(prepared.preview.as_uri())
    return answer == "yes"
