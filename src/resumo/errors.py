"""Expected failures. Each message names the cause and the way forward, and is shown as it is."""

from pathlib import Path

EXTENSION_FAULTS = (Exception, SystemExit)
"""What is caught around code that may be an extension's: it is reported, and the session goes on."""


class ResumoError(Exception):
    """The base of every failure that resumo expects."""


class UsageError(ResumoError):
    """The arguments contradict each other or lack something."""


class NotASession(ResumoError):
    """A file cannot be read as a session."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"Cannot open {path}: {cause}.")
        self.cause = cause


class SessionBusy(ResumoError):
    """Another process is writing the session."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"Session is open in another process: {path}")
        self.path = path


class OutputExists(ResumoError):
    """An export would replace a file that is not an earlier export."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} exists and is not an earlier export. Use --force to replace it.")
        self.path = path


def describe(error: BaseException) -> str:
    """One line for the user, without the errno and quoting that `str(OSError)` adds."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, ResumoError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")
