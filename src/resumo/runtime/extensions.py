"""Extensions: Python files with `setup(api)`. The built-in tools and commands register the same way."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Literal

from msgspec import Struct, structs

from resumo.agent.events import Notice
from resumo.agent.state import AgentState
from resumo.agent.tool import Tool
from resumo.agent.tools.bash import BASH
from resumo.agent.tools.edit import EDIT, WRITE
from resumo.agent.tools.read import READ
from resumo.agent.tools.todo import TODO_WRITE
from resumo.errors import EXTENSION_FAULTS, ResumoError, describe
from resumo.home import own_dir
from resumo.runtime.hooks import EVENT_TYPES, EventType, Handler, Hooks, SessionEvent, settled
from resumo.runtime.ui import Ui
from resumo.session.jsonl import Json
from resumo.session.session import Session


class Command(Struct, frozen=True):
    name: str
    description: str
    run: Callable[[str], object]
    """Gets the text after the name. Plain or async."""
    complete: Callable[[], Iterable[str]] | None = None
    """The arguments to offer."""


class ExtensionApi:
    """What `setup` is given."""

    def __init__(
        self, name: str, agent: AgentState, hooks: Hooks, commands: dict[str, Command], ui: Ui
    ) -> None:
        self._name, self._agent, self._hooks, self._commands, self._ui = name, agent, hooks, commands, ui

    @property
    def session(self) -> Session:
        """The session that is open now. It is another object after a switch."""
        return self._agent.session

    @property
    def cwd(self) -> Path:
        return self._agent.cwd

    def on(self, event: EventType, handler: Handler) -> None:
        """A handler of `session_before_switch` may return `{"cancel": True}`."""
        self._hooks.subscribe(event, handler, f"{self._name}: {getattr(handler, '__name__', 'handler')}")

    def register_tool(self, tool: Tool, *, on_session: Handler | None = None) -> None:
        """`on_session` hears of each event after the fact, with the reason `switch` for every switch."""
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", tool.name):
            raise ResumoError(f'The tool name "{tool.name}" must be up to 64 letters, digits, _ or -.')
        self._agent.tools[tool.name] = tool
        if on_session is None:
            return

        def observe(event: SessionEvent) -> object:
            return on_session(structs.replace(event, reason=event.type.removeprefix("session_")))

        for event in EVENT_TYPES:
            if event != "session_before_switch":
                self._hooks.subscribe(event, observe, f"{self._name}: on_session of {tool.name}")

    def register_command(
        self,
        name: str,
        description: str,
        run: Callable[[str], object],
        *,
        complete: Callable[[], Iterable[str]] | None = None,
    ) -> None:
        """Add `/name` to the app."""
        self._commands[name] = Command(name, description, run, complete)

    def send_message(
        self, text: str, *, deliver: Literal["next_turn", "steering", "follow_up"] = "next_turn"
    ) -> None:
        """Queue a message for the model. It never starts a turn, and a switch clears it."""
        getattr(self._agent.queues, deliver).append(text)

    def append_entry(self, custom_type: str, data: Json) -> None:
        """Keep state in the session, as a `custom` entry. The model does not see it."""
        self._agent.writer.append("custom", {"customType": custom_type, "data": data})

    def notify(self, text: str, level: Literal["info", "warning", "error"] = "info") -> None:
        self._ui.notify(Notice(text, level))

    async def confirm(self, question: str) -> bool:
        """Ask the user. With nobody to ask, the answer is no."""
        return await self._ui.confirm(question)

    async def load(self, path: Path) -> None:
        """Run a file's `setup`. If it fails, that is reported and what it had registered is taken back."""
        module = ModuleType(f"resumo_extension_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module  # dataclasses and structs look their module up there
        tools, commands, handlers = dict(self._agent.tools), dict(self._commands), list(self._hooks.handlers)
        try:
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
            if not callable(setup := getattr(module, "setup", None)):
                raise ResumoError("It has no setup(api) function.")
            await settled(setup(self))
        except EXTENSION_FAULTS as error:
            self._agent.tools, self._hooks.handlers = tools, handlers
            self._commands.clear()
            self._commands |= commands
            self.notify(f"Extension {path} failed to load. {describe(error)}", "error")


def setup_builtin_tools(api: ExtensionApi) -> None:
    for tool in (READ, WRITE, EDIT, BASH, TODO_WRITE):
        api.register_tool(tool)


def extension_files(named: Iterable[str | Path]) -> list[Path]:
    """The user's own, then those named. A project's folder is never searched."""
    files = sorted((own_dir() / "extensions").glob("[!._]*.py"))
    for name in named:
        if not (path := Path(os.path.expanduser(name))).is_file():
            raise ResumoError(f"File not found: {name}")
        files.append(path)
    return list(dict.fromkeys(path.resolve() for path in files))
