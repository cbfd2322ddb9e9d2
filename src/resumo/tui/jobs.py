"""What the user has sent and the app has not finished: each line runs as a job, one after another."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any


class Jobs:
    def __init__(
        self, run: Callable[[str], Coroutine[Any, Any, None]], on_change: Callable[[], None]
    ) -> None:
        self.waiting: deque[str] = deque()
        self.running: set[asyncio.Task[None]] = set()
        self._run, self._on_change = run, on_change
        self._is_open = False

    def open(self) -> None:
        """Until this is called, lines only wait."""
        self._is_open = True
        self._start_next()

    def add(self, line: str) -> None:
        self.waiting.append(line)
        self._start_next()

    def start(self, line: str) -> None:
        """Run it now, beside what is running."""
        job = asyncio.create_task(self._run(line))
        self.running.add(job)
        job.add_done_callback(self._on_done)
        self._on_change()

    def cancel(self) -> list[str]:
        """Returns the lines that never started."""
        unstarted, self.waiting = list(self.waiting), deque()
        for job in self.running:
            if not job.cancelling():  # a second cancel would cut its cleaning up short
                job.cancel()
        return unstarted

    async def close(self) -> None:
        self.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)

    def _start_next(self) -> None:
        if self._is_open and self.waiting and not self.running:
            self.start(self.waiting.popleft())

    def _on_done(self, job: "asyncio.Task[None]") -> None:
        self.running.discard(job)
        self._on_change()
        self._start_next()
