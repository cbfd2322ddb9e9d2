"""`/model`, `/thinking`, `/compact` and `/retry`."""

from resumo.agent.model import model_name
from resumo.errors import ResumoError
from resumo.session.context import ancestry
from resumo.settings import THINKING_LEVELS
from resumo.tui.app import App
from resumo.tui.commands import model_names
from resumo.tui.dialogs import Menu, Option


async def model_command(app: App, name: str) -> None:
    if not name:
        current = [model_name(model)] if (model := app.live.agent.model) else []
        usable = dict.fromkeys([*current, *filter(app.live.models.is_available, model_names())])
        if not usable:
            app.live.agent.require_model()
        menu = Menu("Model; any other with /model PROVIDER/ID", [Option(name, name) for name in usable])
        name = await app.screen.ask(menu) or ""
    if name:
        app.live.choose(model=name)
        app.say(f"Model: {name}")


async def thinking_command(app: App, level: str) -> None:
    if not level:
        options = [Option[str](level, level) for level in THINKING_LEVELS]
        level = (
            await app.screen.ask(Menu("Thinking", options, THINKING_LEVELS.index(app.live.agent.thinking)))
            or ""
        )
    if level:
        app.live.choose(thinking=level)
        app.say(f"Thinking: {level}")


async def compact_command(app: App, focus: str) -> None:
    await app.follow(app.live.compact(focus), "Compacting...")


async def retry_command(app: App, _: str) -> None:
    talk = (node for node in ancestry(app.live.session.tree.leaf) if node.role in ("user", "assistant"))
    last = next(talk, None)
    if last is None or app.live.session.message(last).get("stopReason") in ("stop", "length"):
        raise ResumoError("Nothing to retry: no prompt is waiting for an answer.")
    await app.answer(None)
