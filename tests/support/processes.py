"""Watching processes that a test has caused."""

import time
from pathlib import Path

import psutil


def eventually(condition, failure="the condition was not met"):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, failure
        time.sleep(0.02)
    return result


def pid_in(path):
    """The id that a command has written to a file, or None until it has."""
    text = Path(path).read_text() if Path(path).exists() else ""
    return int(text) if text.endswith("\n") else None


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
