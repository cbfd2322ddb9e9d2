"""The lines around the editor: what is running, what is queued, the todo list and the status line."""

import asyncio
import time

from resumo.agent.model import model_name
from resumo.agent.state import AgentState
from resumo.agent.tokens import context_tokens
from resumo.session.context import context_messages
from resumo.session.jsonl import Json
from resumo.session.todos import open_todos, recorded_todos
from resumo.terminal_text import one_line
from resumo.tui.paint import paint
from resumo.tui.transcript import draw_todos

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_TODO_ROWS = 6


class Status:
    def __init__(self, agent: AgentState) -> None:
        self._agent = agent
        self._tokens, self._cost, self._title = 0, 0.0, ""
        self._todos: list[Json] = []
        self.activity, self._since = "", 0.0

    def set_activity(self, label: str) -> None:
        """An empty label means that nothing is running."""
        self.activity, self._since = label, time.monotonic()

    async def measure(self) -> None:
        """In a thread, since a context can be large."""
        session = self._agent.session

        def read() -> tuple[int, float, str, list[Json]]:
            todos = open_todos(recorded_todos(session))
            return (
                context_tokens(context_messages(session)),
                session.usage().cost.total,
                session.title or "",
                todos,
            )

        self._tokens, self._cost, self._title, self._todos = await asyncio.to_thread(read)

    def panel(self, width: int, *, spinning: bool) -> list[str]:
        lines = draw_todos(self._todos, width - 1)
        if len(lines) > _TODO_ROWS:
            lines[_TODO_ROWS - 1 :] = [paint(f"… {len(lines) - _TODO_ROWS + 1} more", "dim")]
        lines += [""] if lines else []
        queues = self._agent.queues
        for kind, queue in (
            ("Steering", queues.steering),
            ("Follow-up", queues.follow_up),
            ("Next turn", queues.next_turn),
        ):
            lines += [paint(one_line(f"{kind}: {text}", width - 1), "yellow") for text in queue]
        if self.activity and spinning:
            seconds = time.monotonic() - self._since
            spinner = _SPINNER[int(seconds * 10) % len(_SPINNER)]
            lines.append(
                f"{paint(spinner, 'cyan')} {self.activity} {paint(f'{seconds:.0f} s · Esc to stop', 'dim')}"
            )
        return lines

    def line(self, width: int) -> str:
        model = self._agent.model
        used = (
            f"{self._tokens / model.context_window:.0%} of {model.context_window // 1000:,}k" if model else ""
        )
        parts = [
            model_name(model) if model else "no model",
            f"thinking {self._agent.thinking}",
            f"context {used or f'{self._tokens:,}'}",
            f"${self._cost:,.2f}",
            "in memory" if self._agent.writer.folder is None else "",
            self._title,
        ]
        return paint(one_line(" · ".join(filter(None, parts)), width - 1), "dim")
