"""The built-in slash commands. They register as an extension's do, and each module loads on first use."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from resumo.agent.providers.choice import PROVIDERS, known_models
from resumo.settings import THINKING_LEVELS

if TYPE_CHECKING:
    from resumo.tui.app import App

_COMMANDS = {
    "new": ("switching", "Start a new session"),
    "resume": ("switching", "Switch to another session: /resume [REF]"),
    "fork": ("switching", "Carry on in a copy of this session"),
    "branch": ("tree", "Start a new session from an earlier prompt"),
    "tree": ("tree", "Move to any point of this session, search it, or label it"),
    "dump": ("exporting", "Copy the context to the clipboard"),
    "export": ("exporting", "Write a page, or a .md or .jsonl file: /export [PATH]"),
    "share": ("sharing", "Upload a redacted page: /share [--all-branches] [--no-images] [--no-encrypt]"),
    "name": ("about", "Give this session a title: /name TITLE"),
    "session": ("about", "Show this session's facts, usage and cost"),
    "model": ("model", "Choose the model: /model [PROVIDER/ID]"),
    "thinking": ("model", "Choose the thinking level: /thinking [LEVEL]"),
    "compact": ("model", "Summarise the older context: /compact [FOCUS]"),
    "retry": ("model", "Ask the model again after a failure"),
    "help": ("about", "List the commands and keys"),
    "quit": ("about", "Quit"),
}


def register_commands(app: "App") -> None:
    def runner(module: str, name: str) -> Callable[[str], object]:
        return lambda argument: getattr(import_module(f"{__name__}.{module}"), f"{name}_command")(
            app, argument
        )

    completions: dict[str, Callable[[], Iterable[str]]] = {
        "model": model_names,
        "thinking": lambda: THINKING_LEVELS,
    }
    api = app.live.api("resumo")
    for name, (module, description) in _COMMANDS.items():
        api.register_command(name, description, runner(module, name), complete=completions.get(name))


def model_names() -> list[str]:
    return [f"{provider}/{model}" for provider in PROVIDERS for model in known_models(provider)]
