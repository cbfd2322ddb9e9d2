"""Slow work, kept off the thread that reads keys."""

import threading
from asyncio import AbstractEventLoop
from collections.abc import Callable
from contextlib import suppress
from functools import partial


class Superseded(Exception):
    """A newer job has been started, or the picker has closed."""


class Job:
    """What a running piece of work knows of the world outside its thread."""

    def __init__(self, loop: AbstractEventLoop, work: Callable[["Job"], None]) -> None:
        self.loop, self.work = loop, work
        self.wanted = True

    def checkpoint(self) -> None:
        if not self.wanted:
            raise Superseded

    def deliver(self, action: Callable[[], None]) -> None:
        """Run `action` on the interface's thread, unless the job is no longer wanted by then."""
        with suppress(RuntimeError):  # the loop has closed
            self.loop.call_soon_threadsafe(lambda: action() if self.wanted else None)


class Worker:
    """Runs one job at a time. Only the latest is wanted, so typing a word starts one search, not one per key."""

    def __init__(self, loop: AbstractEventLoop, on_failure: Callable[[Exception], None]) -> None:
        self._loop, self._on_failure = loop, on_failure
        self._latest: Job | None = None
        self._turn = threading.Lock()

    def start(self, work: Callable[[Job], None]) -> None:
        self.stop()
        self._latest = job = Job(self._loop, work)
        # Started from the loop, and so after the keys that have already arrived.
        self._loop.call_soon(self._start_thread, job)

    def stop(self) -> None:
        if self._latest:
            self._latest.wanted = False

    def _start_thread(self, job: Job) -> None:
        if job.wanted:
            threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Job) -> None:
        with self._turn:
            try:
                job.checkpoint()
                job.work(job)
            except Superseded:
                return
            except Exception as error:
                job.deliver(partial(self._on_failure, error))
