"""The live session: the one that takes prompts."""

import os
from asyncio import to_thread
from collections.abc import AsyncGenerator, Iterable
from pathlib import Path
from typing import Self

from resumo.agent.approvals import Approvals
from resumo.agent.compaction import compact
from resumo.agent.events import Event
from resumo.agent.loop import record_choices, run_turn, run_user_command
from resumo.agent.model import Model
from resumo.agent.state import AgentState, Queues
from resumo.agent.summaries import summarise_branch
from resumo.api import Folder, Ref, open_session
from resumo.catalog.project import Project
from resumo.catalog.rename import set_title
from resumo.runtime.extensions import Command, ExtensionApi, extension_files, setup_builtin_tools
from resumo.runtime.hooks import Hooks, SessionEvent
from resumo.runtime.models import Models, parse_thinking_level, restored_thinking_level
from resumo.runtime.ui import Ui, Unattended
from resumo.runtime.work import Work
from resumo.runtime.writers import Writers
from resumo.session.context import ancestry
from resumo.session.messages import text_of
from resumo.session.session import LEAF_MARK, Session
from resumo.session.tree import Node
from resumo.session.writer import SessionWriter
from resumo.settings import ThinkingLevel, load_settings

_SHUTDOWN_SECONDS = 5


class LiveSession:
    """Use it in an `async with` block, which loads the extensions and in the end releases the session."""

    def __init__(
        self,
        ref: Ref | None = None,
        *,
        as_fork: bool = False,
        model: Model | str | None = None,
        base_url: str | None = None,
        thinking: ThinkingLevel | None = None,
        cwd: Folder = None,
        session_dir: Folder = None,
        in_memory: bool = False,
        auto_approve: bool = False,
        extensions: Iterable[str | Path] = (),
        leave_breadcrumbs: bool = False,
        ui: Ui | None = None,
    ) -> None:
        """Continue the session `ref` or a fork of it, or start one.

        Raises `SessionBusy` if another process writes it. With `leave_breadcrumbs`, `--continue` in this
        terminal comes back to it.
        """
        settings = load_settings()
        self.project = Project.at(cwd, session_dir)
        self.ui = ui or Unattended()
        self.commands: dict[str, Command] = {}
        self.models = Models(settings, model if isinstance(model, str) else None, base_url)
        self.work = Work()
        self.in_memory = in_memory
        self._writers = Writers(
            self.project, self.ui.notify, in_memory=in_memory, breadcrumbs=leave_breadcrumbs
        )
        self._extensions = extension_files(extensions)
        self._hooks = Hooks(self.ui.notify)
        self._given_thinking = parse_thinking_level(thinking) if thinking else None
        chosen = self.models.make(model) if isinstance(model, str) else model
        approvals = Approvals(self.ui.approve, allow_all=auto_approve)
        take_up = self._writers.forking_here if as_fork else self._writers.continuing
        writer = take_up(self.read(ref)) if ref else self._writers.blank()
        self.agent = AgentState(writer, self.project.cwd, settings, approvals, {}, chosen)
        setup_builtin_tools(self.api("resumo"))

    async def __aenter__(self) -> Self:
        self._writers.announce(self.agent.writer)
        if self.agent.model is None:
            self._restore_model()
        self.agent.thinking = self._given_thinking or restored_thinking_level(self.agent)
        try:
            for path in self._extensions:
                await self.api(path.name).load(path)
            await self._hooks.emit(SessionEvent("session_start", "start"))
        except BaseException:
            self.agent.writer.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.work.close()
            await self._hooks.emit(SessionEvent("session_shutdown", "shutdown"), patience=_SHUTDOWN_SECONDS)
        finally:
            self.agent.writer.close()

    @property
    def session(self) -> Session:
        return self.agent.session

    def read(self, ref: Ref) -> Session:
        """Open a session as this project names it, without switching to it."""
        return open_session(ref, cwd=self.project.cwd, session_dir=self.project.session_dir)

    def is_open(self, session: Session) -> bool:
        """Whether that is the file of the session that is open now."""
        theirs, ours = session.path, self.session.path
        return bool(theirs and ours and os.path.realpath(theirs) == os.path.realpath(ours))

    def api(self, name: str) -> ExtensionApi:
        """The extension interface, for code that is not in a file of its own."""
        return ExtensionApi(name, self.agent, self._hooks, self.commands, self.ui)

    def prompt(self, text: str | None, *, attached: str = "") -> AsyncGenerator[Event, None]:
        """One turn, as events. With None, ask again without a new prompt."""
        return self.work.run(run_turn(self.agent, text, attached=attached))

    def run_command(self, line: str, *, in_context: bool = True) -> AsyncGenerator[Event, None]:
        return self.work.run(run_user_command(self.agent, line, in_context=in_context))

    def compact(self, focus: str = "") -> AsyncGenerator[Event, None]:
        return self.work.run(compact(self.agent, focus=focus))

    def choose(self, *, model: str | None = None, thinking: str | None = None) -> None:
        """Change the model or the thinking level from the next request on, and record it."""
        self.agent.model = self.models.make(model) if model else self.agent.model
        self.agent.thinking = parse_thinking_level(thinking or self.agent.thinking)
        record_choices(self.agent)

    def rename(self, title: str) -> None:
        set_title(self.agent.writer, title)

    async def new(self) -> bool:
        """Start a blank session. False if a hook cancels."""
        if not await self._hooks.emit(SessionEvent("session_before_switch", "new")):
            return False
        previous = await self._take_up(self._writers.blank())
        self._writers.leave_breadcrumb(self.agent.writer, fresh=True)
        await self._hooks.emit(SessionEvent("session_switch", "new", previous))
        return True

    async def fork(self) -> bool:
        """Carry on in a copy. False if a hook cancels or the session has no file."""
        self.work.require_idle()
        if not await self._hooks.emit(SessionEvent("session_before_switch", "fork")):
            return False
        if self.session.path is None and (self.in_memory or self.session.source is None):
            return False
        previous = await self._take_up(await to_thread(self._writers.forking_in_place, self.session))
        await self._hooks.emit(SessionEvent("session_switch", "fork", previous))
        return True

    async def resume(self, ref: Ref, *, as_fork: bool = False) -> bool:
        """Switch to another session, or to a fork of it. False if a hook cancels.

        If the target cannot be opened or is in use, this raises and the current session goes on as it was.
        """
        target = self.read(ref)
        if not await self._hooks.emit(SessionEvent("session_before_switch", "resume", None, target.path)):
            return False
        if as_fork:
            writer = await to_thread(self._writers.forking_here, target)
        else:
            if self.is_open(target):  # the lock that is in the way is our own
                await self.work.abort()
                self.agent.writer.close()
            writer = self._writers.continuing(target)
        previous = await self._take_up(writer)
        await self._hooks.emit(SessionEvent("session_switch", "resume", previous))
        self._restore_model()
        self.agent.thinking = restored_thinking_level(self.agent)
        return True

    async def branch(self, prompt: Node) -> str:
        """Carry on in a new session that ends just before this prompt, and return the prompt's text."""
        self.work.require_idle()
        text = text_of(self.session.message(prompt))
        if any(node.role for node in ancestry(prompt.parent)):
            writer = await to_thread(self._writers.forking_in_place, self.session, prompt.parent)
        else:
            writer = self._writers.blank()
        previous = await self._take_up(writer)
        self._writers.leave_breadcrumb(self.agent.writer, fresh=self.session.path is None)
        await self._hooks.emit(SessionEvent("session_branch", "branch", previous))
        return text

    async def move(self, target: Node | None, *, summarise: bool = False) -> None:
        """Make `target` the end of the active branch; None is before the first entry.

        A file's leaf is its last entry, so the move is saved as one: the summary of what is left, or a mark.
        """
        self.work.require_idle()
        fields = await summarise_branch(self.agent, target) if summarise else None
        kind, fields = ("branch_summary", fields) if fields else ("custom", {"customType": LEAF_MARK})
        self.agent.writer.append_below(target, kind, fields)
        await self._hooks.emit(SessionEvent("session_tree", "tree"))

    async def _take_up(self, writer: SessionWriter) -> Path | None:
        """Returns the file of the session that was left. Entries are synced as they come, so none is pending."""
        await self.work.abort()
        self.agent.queues = Queues()
        previous = self.agent.writer
        previous.close()
        self.agent.writer = writer
        self._writers.announce(self.agent.writer)
        return previous.session.path

    def _restore_model(self) -> None:
        if notice := self.models.restore(self.agent):
            self.ui.notify(notice)
