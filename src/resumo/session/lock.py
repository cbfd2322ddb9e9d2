"""One writer per session: an advisory lock on the file itself, which dies with its process."""

import fcntl
import time
from pathlib import Path
from typing import IO

from resumo.errors import SessionBusy


def lock(file: IO[bytes], path: Path) -> None:
    """Hold the session until `file` is closed."""
    for _ in range(5):  # `is_in_use` in another process holds the lock for an instant
        try:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.01)
    raise SessionBusy(path)


def is_in_use(path: Path) -> bool:
    try:
        with open(path, "rb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
