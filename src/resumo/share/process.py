"""Runs a handler or `gh` in such a way that it can be stopped, with everything that it started."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Event
from typing import Literal

from msgspec import Struct

from resumo.processes import kill_session
from resumo.terminal_text import one_line

TIME_LIMIT_SECONDS = 300

_MAX_OUTPUT_BYTES = 64 << 20

Ending = Literal["exited", "cancelled", "timed out"]


class Finished(Struct, frozen=True):
    ending: Ending
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.status == 0

    @property
    def cause(self) -> str:
        """Why it failed, on one line."""
        if self.ending == "timed out":
            return f"it did not finish in {TIME_LIMIT_SECONDS} seconds and was stopped"
        lines = self.stderr.decode("utf-8", "replace").strip().splitlines()
        said = " ".join(line for line in lines[-3:] if not line.startswith("- "))  # `gh` reports progress so
        return one_line(said, 400).rstrip(".") or f"it ended with status {self.status}"


def run(
    command: Sequence[str | Path],
    stop: Event | None,
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Gives what it printed even when it was stopped, since that may be the proof of an upload."""
    # Files, not pipes: a child that outlives the program would keep a pipe open.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
        )
        try:
            ending = _wait(process, stop)
        finally:
            if process.poll() != 0:
                kill_session(process.pid)
                process.wait()
        stdout.seek(0)
        stderr.seek(max(stderr.seek(0, os.SEEK_END) - (1 << 16), 0))
        return Finished(ending, process.returncode, stdout.read(_MAX_OUTPUT_BYTES), stderr.read())


def _wait(process: "subprocess.Popen[bytes]", stop: Event | None) -> Ending:
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    while process.poll() is None:
        if stop and stop.is_set():
            return "cancelled"
        if time.monotonic() > deadline:
            return "timed out"
        time.sleep(0.01)  # not `stop.wait`, which holds a lock that a signal handler needs to set `stop`
    return "exited"
