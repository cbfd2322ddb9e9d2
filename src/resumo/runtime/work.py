"""The one piece of work that a live session has in flight, and stopping it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from resumo.agent.events import Event
from resumo.errors import ResumoError


class Work:
    """Runs a generator of events in a task of its own, so that an abort cancels it and not its reader."""

    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False

    @property
    def is_running(self) -> bool:
        return self._task is not None and not self._task.done()

    def require_idle(self) -> None:
        if self._is_closed:
            raise ResumoError("This live session has been closed.")
        if self.is_running:
            raise ResumoError("Wait for the current reply to finish, or abort it.")

    async def run(self, events: AsyncGenerator[Event, None]) -> AsyncGenerator[Event, None]:
        """The work takes no step until the reader has dealt with the last event. After an abort this just ends."""
        self.require_idle()
        handover: asyncio.Queue[Event | None] = asyncio.Queue()

        async def pump() -> None:
            async with aclosing(events):
                async for event in events:
                    handover.put_nowait(event)
                    await handover.join()

        task = self._task = asyncio.create_task(pump())
        task.add_done_callback(lambda _: handover.put_nowait(None))
        try:
            while (event := await handover.get()) is not None:
                yield event
                handover.task_done()
        finally:
            await _stop(task)
        if not task.cancelled():
            task.result()

    async def close(self) -> None:
        self._is_closed = True
        await self.abort()

    async def abort(self) -> None:
        """Returns once what had arrived is saved and any command is dead."""
        if self._task and self._task is not asyncio.current_task():
            await _stop(self._task)


async def _stop(task: "asyncio.Task[None]") -> None:
    if not task.cancelling():
        task.cancel()
    await asyncio.wait([task])
