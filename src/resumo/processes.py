"""Stops a command with everything that it started."""

import os
import signal
from contextlib import suppress


def kill_session(leader: int) -> None:
    """For a process that was started with `start_new_session`.

    Its group is not enough: `timeout`, and shells with job control, put their children in groups of their own.
    """
    import psutil

    groups = {leader}
    for pid in psutil.pids():
        with suppress(OSError):  # it has ended since
            if pid and os.getsid(pid) == leader:
                groups.add(os.getpgid(pid))
    for group in groups:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
