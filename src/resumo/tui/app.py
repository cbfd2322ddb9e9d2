"""The terminal app: takes what the user sends, starts the work, and shows what happens."""

import asyncio
import gc
import re
import shlex
import signal
import threading
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress

from prompt_toolkit.completion import ThreadedCompleter

from resumo import __version__
from resumo.agent.events import Event, MessageSaved, Notice
from resumo.agent.model import ModelError
from resumo.errors import ResumoError, describe
from resumo.runtime.hooks import settled
from resumo.runtime.live import LiveSession
from resumo.runtime.ui import Ui
from resumo.terminal_text import inert, one_line
from resumo.tui.commands import register_commands
from resumo.tui.completion import PromptCompleter, draw_completions
from resumo.tui.history import PromptHistory
from resumo.tui.keys import bind_keys
from resumo.tui.paint import paint
from resumo.tui.screen import Screen
from resumo.tui.status import Status
from resumo.tui.transcript import draw_tail
from resumo.tui.turn_view import TurnView

_SETTLE_SECONDS = 0.15
"""From the first frame to the provider library's import, which would slow down that frame and the first keys."""


async def run_app(make_live: Callable[[Ui], LiveSession], prompt: str) -> int:
    screen = Screen()
    app = App(make_live(screen), screen)
    try:
        await app.run(prompt)
    finally:
        with suppress(OSError):  # the terminal may be gone
            screen.flush()
    return 0


class App:
    def __init__(self, live: LiveSession, screen: Screen) -> None:
        self.live, self.screen = live, screen
        self.status = Status(live.agent)
        self.is_answering = False
        """Whether a turn is running, which what the user sends now would steer."""
        self._view = TurnView(screen)
        self._jobs: set[asyncio.Task[None]] = set()
        self._held: deque[str] = deque()
        self._stale = asyncio.Event()
        self._ready = False

        screen.draw_above, screen.draw_below = self._draw_above, self._draw_below
        screen.editor.completer = ThreadedCompleter(PromptCompleter(live.commands, live.project.cwd))
        if not live.in_memory:
            screen.editor.history = PromptHistory()
        bind_keys(self)
        register_commands(self)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    async def run(self, prompt: str) -> None:
        self.screen.print(f"{paint('resumo', 'bold')} {paint(f'{__version__} · /help for commands', 'dim')}")
        self._draw_tail()
        loop = asyncio.get_running_loop()
        for ending in (signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(ending, self.quit)
        # The screen runs first and stops last, so that extensions can ask questions as they start.
        screen = asyncio.create_task(self.screen.application.run_async(set_exception_handler=False))
        upkeep = asyncio.create_task(self._keep_up())
        try:
            async with self.live:
                self._ready = True
                self._held += [prompt] if prompt else []
                self._next()
                with suppress(EOFError):
                    await screen
                self._held.clear()
                self.stop()
                await asyncio.gather(*self._jobs, return_exceptions=True)
        finally:
            upkeep.cancel()
        self._say_how_to_resume()

    def submit(self, *, follow_up: bool = False) -> None:
        """Take the editor's text. What cannot start yet waits its turn."""
        editor = self.screen.editor
        if not (text := editor.text.strip("\n").rstrip()):
            return
        editor.reset(append_to_history=True)
        if self.is_answering and not _command_in(text) and not text.startswith("!"):
            queues = self.live.agent.queues
            (queues.follow_up if follow_up else queues.steering).append(text)
        elif _command_in(text) and self.live.work.is_running and len(self._jobs) == 1:
            self._start(text)
        else:
            self._held.append(text)
            self._next()

    def stop(self) -> None:
        self.take_back([*self._held])
        self._held.clear()
        for job in self._jobs:
            if not job.cancelling():
                job.cancel()

    def quit(self) -> None:
        if self.screen.application.is_running and not self.screen.application.is_done:
            self.screen.application.exit()

    def redraw_session(self) -> None:
        session = self.live.session
        self.screen.print(paint(f"── {one_line(session.title or f'Session {session.id}')}", "cyan"))
        self._draw_tail()

    def _draw_tail(self) -> None:
        for text in draw_tail(self.live.session, self.screen.width, self.screen.height):
            self.screen.print(text)

    def say(self, text: str) -> None:
        self.screen.print(inert(text))

    def warn(self, text: str) -> None:
        self.screen.notify(Notice(text, "warning"))

    @contextmanager
    def showing(self, activity: str) -> Iterator[None]:
        previous = self.status.activity
        self.status.set_activity(activity)
        try:
            yield
        finally:
            self.status.set_activity(previous)

    async def follow(self, events: AsyncGenerator[Event, None], activity: str) -> None:
        """Draw a piece of work until it ends."""
        self.live.work.require_idle()
        with self.showing(activity):
            try:
                async with aclosing(events):
                    async for event in events:
                        self._view.show(event)
                        if isinstance(event, MessageSaved):
                            self._stale.set()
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

    def _next(self) -> None:
        if self._ready and self._held and not self._jobs:
            self._start(self._held.popleft())

    def _start(self, text: str) -> None:
        job = asyncio.create_task(self._report(lambda: self._do(text)))
        self._jobs.add(job)
        job.add_done_callback(self._on_done)

    def _on_done(self, job: "asyncio.Task[None]") -> None:
        self._jobs.discard(job)
        self._stale.set()
        self.screen.refresh()
        self._next()

    async def _do(self, text: str) -> None:
        if called := _command_in(text):
            if not (command := self.live.commands.get(called[1])):
                self.take_back([text] if called[2] else [])
                raise ResumoError(f"Unknown command /{called[1]}. /help lists the commands.")
            await settled(command.run((called[2] or "").strip()))
        elif text.startswith("!") and (line := text.removeprefix("!").removeprefix("!").strip()):
            await self.follow(self.live.run_command(line, in_context=not text.startswith("!!")), "Running...")
        else:
            await self.answer(text)

    async def _report(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception as error:  # the session must outlive any one command, an extension's included
            self.screen.notify(Notice(describe(error), "error"))

    def take_back(self, texts: list[str]) -> None:
        """Put texts into the editor, in front of what is there."""
        if texts:
            editor = self.screen.editor
            editor.text = "\n\n".join(filter(None, [*texts, editor.text]))
            editor.cursor_position = len(editor.text)

    async def _keep_up(self) -> None:
        """Keep the status line current, and the spinner turning."""
        await asyncio.sleep(_SETTLE_SECONDS)
        gc.freeze()
        gc.enable()
        self._stale.set()
        loaded = None
        while True:
            if (model := self.live.agent.model) and model is not loaded:
                loaded = model
                threading.Thread(target=_load_quietly, args=(model.load,), daemon=True).start()
            if self._stale.is_set():
                self._stale.clear()
                await self._report(self.status.measure)
            self.screen.refresh()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stale.wait(), 0.1 if self._jobs else 2)

    def _draw_above(self) -> str:
        panel = self.status.panel(self.screen.width, spinning=self.screen.dialog is None)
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
    return re.fullmatch(r"/([^\s/]+)(\s.*)?", text, re.DOTALL)


def _load_quietly(load: Callable[[], None]) -> None:
    with suppress(Exception):  # the first request loads again, and reports what is wrong
        load()
