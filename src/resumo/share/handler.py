"""The user's own way to share: a script in the agent directory that is given the page's path."""

import os
import shutil
import sys
from pathlib import Path
from threading import Event

from resumo.errors import ResumoError
from resumo.home import agent_dir
from resumo.session.jsonl import BadRecord, Json, decode
from resumo.session.values import as_text
from resumo.share.cancel import ShareCancelled
from resumo.share.destination import Receipt
from resumo.share.process import run
from resumo.terminal_text import one_line

_NAMES = ("share.ts", "share.js", "share.mjs", "share.py")
_RUNNERS = Path(__file__).with_name("runners")


def find_handler() -> "Handler | None":
    """A dangling link counts as a handler, so that the share fails and does not become a gist."""
    paths = (agent_dir() / name for name in _NAMES)
    return next((Handler(path) for path in paths if os.path.lexists(path)), None)


class Handler:
    progress_label = "Sharing..."
    cannot_encrypt = None
    unconfirmed = "The handler was stopped. Anything that it had already sent is out of resumo's reach."

    def __init__(self, path: Path) -> None:
        self.description = f"your handler {path}, as a readable page"
        self._path = path
        self._runner = _runner_for(path)

    def pack(self, page: Path) -> Path:
        return page

    def upload(self, file: Path, stop: Event) -> Receipt:
        report = file.with_name("report.json")
        scratch = file.with_name("tmp")  # a handler that is stopped cannot remove its own temporary files
        scratch.mkdir(exist_ok=True)
        # Started in the project, bun would load that project's `bunfig.toml` and `.env`.
        command = [*self._runner, self._path, file, report, Path.cwd()]
        finished = run(command, stop, cwd=self._path.parent, environment={"TMPDIR": str(scratch)})
        match _read_report(report):
            case {"result": result}:
                return self._receipt(result)
            case _ if finished.ending == "cancelled":
                raise ShareCancelled
            case {"stage": "load", "error": str(error)}:
                raise ResumoError(f"Cannot load the share handler {self._path}: {one_line(error, 400)}")
            case {"error": str(error)}:
                raise self._failure(one_line(error, 400))
        raise self._failure("it ended without a result" if finished.succeeded else finished.cause)

    def _receipt(self, result: object) -> Receipt:
        match result:
            case str(url):
                return Receipt(url.strip())
            case dict():
                return Receipt(
                    as_text(result.get("url")).strip() or None, as_text(result.get("message")) or None
                )
        return Receipt()

    def _failure(self, cause: str) -> ResumoError:
        return ResumoError(f"The share handler {self._path} failed: {cause}")


def _runner_for(path: Path) -> list[str | Path]:
    if path.suffix == ".py":
        return [sys.executable, "-P", "-B", _RUNNERS / "run_handler.py"]
    if bun := shutil.which("bun"):
        return [os.path.abspath(bun), "--no-install", _RUNNERS / "run-handler.mjs"]
    if node := shutil.which("node"):
        return [os.path.abspath(node), _RUNNERS / "run-handler.mjs"]
    raise ResumoError(f"Cannot load the share handler {path}: it needs bun or node, and neither is on PATH.")


def _read_report(report: Path) -> Json | None:
    try:
        return decode(report.read_bytes())
    except (FileNotFoundError, BadRecord):
        return None
