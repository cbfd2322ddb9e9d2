"""Earlier prompts, for the up arrow."""

import os
from collections.abc import Iterable
from contextlib import suppress

from prompt_toolkit.history import FileHistory

from resumo.files import make_private_folder
from resumo.home import own_dir
from resumo.terminal_text import well_formed


class PromptHistory(FileHistory):
    """A convenience: the session holds each prompt too, so a history that cannot be kept is no failure."""

    def __init__(self) -> None:
        self._path = own_dir() / "history"
        super().__init__(os.fspath(self._path))

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            make_private_folder(self._path.parent)
            self._path.touch(0o600)
            super().store_string(well_formed(string))
