"""Runs a command in a process session of its own, for the `bash` tool and for `!command`."""

import asyncio
import codecs
import math
import subprocess
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from resumo.agent.artifacts import BoundedOutput
from resumo.agent.events import ToolOutput
from resumo.processes import kill_session

MAX_COMMAND_OUTPUT_BYTES = 1 << 30

_POLL_SECONDS = 0.02
_DRAIN_SECONDS = 0.2
"""How long to keep reading after the shell has ended, when something it started still holds the pipe."""
# Leaves a process behind that kills the command if our pipe ends without a line, as it does when resumo is killed.
_GUARDED = """
exec 3<&0 </dev/null
( (read _ <&3 || pkill -KILL -s 0 || kill -KILL 0) &>/dev/null & )
exec bash -c "$1" 3<&-
"""


class Command:
    def __init__(self, command: str, cwd: Path, output: BoundedOutput, timeout: float | None = None) -> None:
        self.exit_code: int | None = None
        self.stopped = ""
        """Why resumo stopped the command, if it did."""
        self._command, self._cwd, self._output, self._timeout = command, cwd, output, timeout

    async def run(self) -> AsyncGenerator[ToolOutput, None]:
        """Yields the output as it comes. Closing the generator kills the whole process session."""
        process = subprocess.Popen(
            ["bash", "-c", _GUARDED, "bash", self._command],
            cwd=self._cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        reader = asyncio.StreamReader(limit=1 << 20)
        transport = None
        try:
            protocol = asyncio.StreamReaderProtocol(reader)
            transport, _ = await asyncio.get_running_loop().connect_read_pipe(
                lambda: protocol, process.stdout
            )
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            started, drain_until = time.monotonic(), math.inf
            while not self._should_stop(time.monotonic() - started):
                if process.poll() is not None:
                    drain_until = min(drain_until, time.monotonic() + _DRAIN_SECONDS)
                    if reader.at_eof():
                        break
                is_last = time.monotonic() > drain_until
                if data := await _next(reader):
                    self._output.write(data)
                    yield ToolOutput(decode(data))
                if is_last:
                    break
        finally:
            if process.poll() is None or self.stopped:
                kill_session(process.pid)
                process.wait()
            else:
                self.exit_code = process.returncode if process.returncode >= 0 else 128 - process.returncode
            with suppress(BrokenPipeError), cast(IO[bytes], process.stdin) as guard:
                guard.write(b"\n")
            if transport:
                transport.close()

    def _should_stop(self, seconds: float) -> bool:
        if self._timeout and seconds > self._timeout:
            self.stopped = f"Command timed out after {self._timeout:g} seconds"
        elif self._output.size > MAX_COMMAND_OUTPUT_BYTES:
            self.stopped = f"Command stopped after {MAX_COMMAND_OUTPUT_BYTES >> 30} GB of output"
        return bool(self.stopped)


async def _next(reader: asyncio.StreamReader) -> bytes:
    """What has arrived, or nothing after a short wait."""
    if reader.at_eof():
        await asyncio.sleep(_POLL_SECONDS / 10)
        return b""
    try:
        async with asyncio.timeout(_POLL_SECONDS):
            return await reader.read(1 << 22)
    except TimeoutError:
        return b""
