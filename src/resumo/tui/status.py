"""The lines around the editor: what is running, what is queued, the todo list and the status line."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from resumo.agent.model import model_name
from resumo.agent.state import AgentState
from resumo.agent.tokens import context_tokens
from resumo.cells import fitted
from resumo.errors import ResumoError
from resumo.session.context import context_messages
from resumo.session.jsonl import Json
from resumo.session.session import Session
from resumo.session.todos import open_todos, recorded_todos
from resumo.tui.paint import paint
from resumo.tui.transcript import draw_todos

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_TICK_SECONDS = 0.1
_TODO_ROWS = 6


class _Measures(Struct, frozen=True):
    tokens: int = 0
    cost: float = 0
    title: str | None = None
    todos: list[Json] = []


class Status:
    def __init__(self, agent: AgentState, refresh: Callable[[], None]) -> None:
        self._agent, self._refresh = agent, refresh
        self._measures = _Measures()
        self._stale = asyncio.Event()
        self._activities: list[tuple[str, float]] = []

    def remeasure(self) -> None:
        self._stale.set()
        self._refresh()

    async def keep_current(self) -> None:
        """Runs until it is cancelled. It measures in a thread, since a context can be large."""
        while True:
            with suppress(ResumoError):  # the file was cut short; the next thing that the user does says so
                self._measures = await asyncio.to_thread(_measure, self._agent.session)
            self._refresh()
            await self._stale.wait()
            self._stale.clear()

    @contextmanager
    def showing(self, label: str) -> Iterator[None]:
        """Show a spinner with this label while the block runs."""

        async def spin() -> None:
            while True:
                self._refresh()
                await asyncio.sleep(_TICK_SECONDS)

        activity, spinner = (label, time.monotonic()), asyncio.create_task(spin())
        self._activities.append(activity)
        try:
            yield
        finally:
            spinner.cancel()
            self._activities.remove(activity)

    def panel(self, width: int, waiting: Iterable[str], *, spinning: bool) -> list[str]:
        lines = draw_todos(self._measures.todos, width - 1)
        if len(lines) > _TODO_ROWS:
            lines[_TODO_ROWS - 1 :] = [paint(f"… {len(lines) - _TODO_ROWS + 1} more", "dim")]
        lines += [""] if lines else []
        queues = self._agent.queues
        queued = {"Steering": queues.steering, "Follow-up": queues.follow_up, "Next turn": queues.next_turn}
        for kind, texts in {**queued, "Waiting": waiting}.items():
            lines += [paint(fitted(f"{kind}: {text}", width - 1), "yellow") for text in texts]
        if self._activities and spinning:
            label, since = self._activities[-1]
            seconds = time.monotonic() - since
            spinner = _SPINNER[int(seconds / _TICK_SECONDS) % len(_SPINNER)]
            lines.append(f"{paint(spinner, 'cyan')} {label} {paint(f'{seconds:.0f} s · Esc to stop', 'dim')}")
        return lines

    def line(self, width: int) -> str:
        agent, measures = self._agent, self._measures
        context = f"{measures.tokens:,}"
        if agent.model:
            context = f"{measures.tokens / agent.window:.0%} of {agent.window // 1000:,}k"
        parts = [
            model_name(agent.model) if agent.model else "no model",
            f"thinking {agent.thinking}",
            f"context {context}",
            f"${measures.cost:,.2f}",
            "in memory" if agent.writer.folder is None else "",
            measures.title,
        ]
        return paint(fitted(" · ".join(filter(None, parts)), width - 1), "dim")


def _measure(session: Session) -> _Measures:
    tokens = context_tokens(context_messages(session))
    return _Measures(tokens, session.usage().cost.total, session.title, open_todos(recorded_todos(session)))
