"""Output that is too long for a model: it gets the two ends, and the whole goes to the artifact folder."""

import re
from pathlib import Path
from typing import IO

from resumo.errors import ResumoError, describe
from resumo.files import make_private_folder, private_opener

MAX_OUTPUT_BYTES = 40_000
SCHEME = "artifact://"

_HEAD_BYTES, _TAIL_BYTES = 8_000, 28_000


class Artifacts:
    """A session's artifact folder. With None, for a session in memory, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def find(self, reference: str) -> Path:
        """The file of `artifact://N`. A link is not followed, wherever it points."""
        number = reference.removeprefix(SCHEME)
        for path in self._logs():
            if path.name.partition(".")[0] == number and path.is_file() and not path.is_symlink():
                return path
        raise ResumoError(f"This session has no {reference}.")

    def create(self, tool: str) -> tuple[int, IO[bytes]] | None:
        if self.folder is None:
            return None
        make_private_folder(self.folder)
        if self.folder.is_symlink():
            raise ResumoError(f"{self.folder} is a link.")
        number = max((int(path.name.partition(".")[0]) + 1 for path in self._logs()), default=0)
        name = f"{number}.{re.sub(r'[^A-Za-z0-9_-]', '_', tool)}.log"
        return number, open(self.folder / name, "xb", buffering=0, opener=private_opener)

    def _logs(self) -> list[Path]:
        if self.folder is None or self.folder.is_symlink():
            return []
        return [path for path in self.folder.glob("*.log") if re.match(r"[0-9]+\.", path.name)]


class BoundedOutput:
    """Collects output of any length in bounded memory."""

    def __init__(self, artifacts: Artifacts, tool: str) -> None:
        self.size = 0
        self._artifacts, self._tool = artifacts, tool
        self._head, self._tail = b"", b""
        self._file: IO[bytes] | None = None
        self._whereabouts = "They were not kept."

    @property
    def is_cut(self) -> bool:
        return self.size > MAX_OUTPUT_BYTES

    def write(self, data: bytes) -> None:
        was_cut = self.is_cut
        self.size += len(data)
        collected = self._tail + data
        self._tail = collected[-MAX_OUTPUT_BYTES:]
        try:
            if self.is_cut and not was_cut:
                self._head = collected[:_HEAD_BYTES]
                if created := self._artifacts.create(self._tool):
                    number, self._file = created
                    self._whereabouts = f"Read {SCHEME}{number} for the whole output."
            if self._file:
                self._file.write(data if was_cut else collected)
        except (OSError, ResumoError) as error:
            self._close()
            self._whereabouts = f"They could not be kept: {describe(error)}"

    def finish(self) -> str:
        """The text for the model."""
        self._close()
        if not self.is_cut:
            return self._tail.decode("utf-8", "replace")
        head, tail = self._head.decode("utf-8", "ignore"), self._tail[-_TAIL_BYTES:].decode("utf-8", "ignore")
        omitted = self.size - _HEAD_BYTES - _TAIL_BYTES
        return f"{head}\n\n[{omitted} bytes are left out here. {self._whereabouts}]\n\n{tail}"

    def _close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None


def bounded(text: str, artifacts: Artifacts, tool: str) -> str:
    output = BoundedOutput(artifacts, tool)
    output.write(text.encode("utf-8", "replace"))
    return output.finish() if output.is_cut else text
