"""The terminal app: takes what the user sends, starts the work, and shows what happens."""

import asyncio
import gc
import re
import shlex
import signal
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from importlib import import_module

from prompt_toolkit.completion import ThreadedCompleter
from prompt_toolkit.history import ThreadedHistory

from resumo import __version__
from resumo.agent.events import Event, MessageSaved, Notice
from resumo.agent.model import ModelError
from resumo.errors import EXTENSION_FAULTS, ResumoError, describe
from resumo.runtime.hooks import settled
from resumo.runtime.live import LiveSession
from resumo.runtime.ui import Ui
from resumo.terminal_text import inert, one_line
from resumo.threads import in_background
from resumo.tui.commands import register_commands
from resumo.tui.completion import PromptCompleter, draw_completions
from resumo.tui.history import PromptHistory
from resumo.tui.jobs import Jobs
from resumo.tui.keys import bind_keys
from resumo.tui.paint import paint
from resumo.tui.screen import Screen
from resumo.tui.status import Status
from resumo.tui.transcript import draw_tail
from resumo.tui.turn_view import TurnView

_SETTLE_SECONDS = 0.1
"""From the first frame to the work in the background, which would slow down that frame and the first keys."""


async def run_app(make_live: Callable[[Ui], LiveSession], prompt: str) -> int:
    screen = Screen()
    try:
        await App(make_live(screen), screen).run(prompt)
    finally:
        with suppress(OSError):  # the terminal may be gone
            screen.flush()
    return 0


class App:
    def __init__(self, live: LiveSession, screen: Screen) -> None:
        self.live, self.screen = live, screen
        self.status = Status(live.agent, screen.refresh)
        self.jobs = Jobs(self._do, self.status.remeasure)
        self.is_answering = False
        """Whether a turn is running, which what the user sends now would steer."""
        self._view = TurnView(screen)

        screen.draw_above, screen.draw_below = self._draw_above, self._draw_below
        screen.on_stray_text = self.submit
        screen.editor.completer = ThreadedCompleter(PromptCompleter(live.commands, live.project.cwd))
        if not live.in_memory:
            screen.editor.history = ThreadedHistory(PromptHistory())
        bind_keys(self)
        register_commands(self)

    async def run(self, prompt: str) -> None:
        self.screen.print(f"{paint('resumo', 'bold')} {paint(f'{__version__} · /help for commands', 'dim')}")
        self._draw_tail()
        if prompt:
            self.jobs.add(prompt)
        for ending in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(ending, self.quit)
        serving = asyncio.create_task(self._serve())
        serving.add_done_callback(lambda _: self.quit())
        await asyncio.sleep(0)  # so that the first frame has the model and the notices
        if not serving.done():
            await self.screen.run()
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving
        self._say_how_to_resume()

    def submit(self, text: str, *, follow_up: bool = False) -> None:
        """Steer the turn, or run a command beside it, or wait in line."""
        is_only_work = len(self.jobs.running) == 1 and not self.jobs.waiting
        if self.is_answering and is_only_work and not _command_in(text) and not _shell_line_in(text):
            queues = self.live.agent.queues
            (queues.follow_up if follow_up else queues.steering).append(text)
        elif self.live.work.is_running and is_only_work and _command_in(text):
            self.jobs.start(text)
        else:
            self.jobs.add(text)

    def stop(self) -> None:
        self.take_back(self.jobs.cancel())

    def quit(self) -> None:
        if self.screen.application.is_running and not self.screen.application.is_done:
            self.screen.application.exit()

    def take_back(self, texts: list[str]) -> None:
        """Put texts into the editor, in front of what is there."""
        if texts:
            editor = self.screen.editor
            editor.text = inert("\n\n".join(filter(None, [*texts, editor.text])))
            editor.cursor_position = len(editor.text)

    def say(self, text: str) -> None:
        self.screen.print(inert(text))

    def warn(self, text: str) -> None:
        self.screen.notify(Notice(text, "warning"))

    def redraw_session(self) -> None:
        session = self.live.session
        name = session.title or (f"Session {session.id}" if session.tree.nodes else "New session")
        self._view.finish()
        self.screen.print(paint(f"── {one_line(name)}", "cyan"))
        self._draw_tail()

    async def follow(self, events: AsyncGenerator[Event, None], activity: str) -> None:
        """Draw a piece of work until it ends."""
        self.live.work.require_idle()
        try:
            with self.status.showing(activity):
                async with aclosing(events):
                    async for event in events:
                        self._view.show(event)
                        if isinstance(event, MessageSaved):
                            self.status.remeasure()
        except asyncio.CancelledError:
            self._view.finish()
            self.warn("Aborted")
            raise
        finally:
            self._view.finish()

    async def answer(self, prompt: str | None) -> None:
        """Run a turn. Whatever the user wrote and the session did not get goes back into the editor."""
        self.live.work.require_idle()
        queues, unsaved = self.live.agent.queues, [prompt] if prompt else []

        async def turn() -> AsyncGenerator[Event, None]:
            async with aclosing(self.live.prompt(prompt)) as events:
                async for event in events:
                    unsaved.clear()
                    yield event

        self.is_answering = True
        try:
            await self.follow(turn(), "Working...")
        except ModelError as error:
            self.screen.notify(Notice(f"{error} Your prompt is kept: /retry sends it again.", "error"))
        finally:
            self.is_answering = False
            if queues is self.live.agent.queues:  # else a switch has cleared them
                self.take_back([*unsaved, *queues.steering, *queues.follow_up])
                queues.steering.clear()
                queues.follow_up.clear()

    async def _do(self, text: str) -> None:
        try:
            if called := _command_in(text):
                if not (command := self.live.commands.get(called[1])):
                    self.take_back([text] if called[2] else [])
                    hint = "/help lists the commands; a space in front sends it as a prompt."
                    raise ResumoError(f"Unknown command /{called[1]}. {hint}")
                await settled(command.run((called[2] or "").strip()))
            elif shell := _shell_line_in(text):
                running = self.live.run_command(shell[2], in_context=shell[1] == "!")
                await self.follow(running, one_line(shell[2], 40))
            else:
                await self.answer(text)
        except EXTENSION_FAULTS as error:
            self.screen.notify(Notice(describe(error), "error"))

    async def _serve(self) -> None:
        """Runs beside the screen, so that extensions can ask questions as they load, until it is cancelled."""
        async with self.live:
            self.jobs.open()
            try:
                await self._work_in_background()
            finally:
                await self.jobs.close()

    async def _work_in_background(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        loop, model = asyncio.get_running_loop(), self.live.agent.model

        def load_ahead() -> None:
            with suppress(ModelError, RuntimeError):  # the first request reports it; the loop may have closed
                if model:
                    model.load()
                import_module("resumo.tui.markdown")
                loop.call_soon_threadsafe(self.status.remeasure)
            gc.freeze()  # what is there now stays, so no collection needs to look at it
            gc.enable()

        in_background(load_ahead)
        await self.status.keep_current()

    def _draw_tail(self) -> None:
        for text in draw_tail(self.live.session, self.screen.width, self.screen.height):
            self.screen.print(text)

    def _draw_above(self) -> str:
        panel = self.status.panel(self.screen.width, self.jobs.waiting, spinning=self.screen.dialog is None)
        room = max(self.screen.height // 2 - len(panel), 1)
        unfinished = self._view.unfinished()
        return "\n".join([*(unfinished.split("\n")[-room:] if unfinished else []), "", *panel])

    def _draw_below(self) -> str:
        state = self.screen.editor.complete_state
        return draw_completions(state, self.screen.width) if state else self.status.line(self.screen.width)

    def _say_how_to_resume(self) -> None:
        session, project = self.live.session, self.live.project
        if session.path is None:
            return
        from resumo.catalog.stores import store_of

        by_id = project.owns(session.cwd) and store_of(session.path) and not project.session_dir
        command = shlex.join(["resumo", "--resume", session.id if by_id else str(session.path)])
        self.screen.print(f"{paint('To resume:', 'dim')} {inert(command)}")


def _command_in(text: str) -> re.Match[str] | None:
    """A path such as `/etc/hosts is wrong` starts a prompt, not a command."""
    return re.fullmatch(r"/([\w:-]+)(\s.*)?", text, re.DOTALL)


def _shell_line_in(text: str) -> re.Match[str] | None:
    """Pasted Markdown can start with an image."""
    return re.fullmatch(r"(?!!\[[^]]*]\()(!!?+)\s*(\S.*)", text, re.DOTALL)
