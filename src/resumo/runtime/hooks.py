"""Session events and their handlers."""

import asyncio
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from resumo.agent.events import Notice
from resumo.errors import EXTENSION_FAULTS, ResumoError, describe

EventType = Literal[
    "session_start",
    "session_before_switch",
    "session_switch",
    "session_branch",
    "session_tree",
    "session_shutdown",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)


class SessionEvent(Struct, frozen=True):
    type: EventType
    reason: str
    """`new`, `fork` or `resume` for a switch; else `start`, `branch`, `tree` or `shutdown`."""
    previous_session_file: Path | None = None
    target_session_file: Path | None = None


Handler = Callable[[SessionEvent], object]
"""Plain or async."""


class Hooks:
    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self.handlers: list[tuple[EventType, str, Handler]] = []

    def subscribe(self, event: EventType, handler: Handler, name: str) -> None:
        if event not in EVENT_TYPES:
            raise ResumoError(f'There is no event "{event}". The events are {", ".join(EVENT_TYPES)}.')
        self.handlers.append((event, name, handler))

    async def emit(self, event: SessionEvent, *, patience: float | None = None) -> bool:
        """Call the handlers in the order they subscribed. False if one cancelled, after which no more are called."""
        for event_type, name, handler in list(self.handlers):
            if event_type != event.type:
                continue
            try:
                async with asyncio.timeout(patience):
                    answer = await settled(handler(event))
            except EXTENSION_FAULTS as error:
                self._notify(Notice(f"{name} failed on {event.type}. {describe(error)}", "error"))
                continue
            if event.type == "session_before_switch" and isinstance(answer, dict) and answer.get("cancel"):
                return False
        return True


async def settled(outcome: object) -> object:
    """The result of calling a function that may be plain or async."""
    return await outcome if inspect.isawaitable(outcome) else outcome
