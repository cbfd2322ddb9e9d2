"""Completes slash commands, their arguments, and `@file` mentions."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from prompt_toolkit.buffer import CompletionState
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from resumo.cells import fitted
from resumo.errors import EXTENSION_FAULTS, describe
from resumo.runtime.extensions import Command
from resumo.tui.paint import paint

_MENU_ROWS = 8
_MAX_FILES_SEEN = 20_000
_SKIPPED_FOLDERS = {"node_modules", "__pycache__", "target", "venv"}


class PromptCompleter(Completer):
    def __init__(self, commands: Mapping[str, Command], cwd: Path) -> None:
        self._commands, self._cwd = commands, cwd

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if re.fullmatch(r"/[\w-]*", typed):
            for name in sorted(name for name in self._commands if name.startswith(typed[1:])):
                yield Completion(f"/{name}", -len(typed), display_meta=self._commands[name].description)
        elif called := re.fullmatch(r"/([\w-]+) +(\S*)", typed):
            command = self._commands.get(called[1])
            try:
                offers = list(command.complete() if command and command.complete else ())
            except EXTENSION_FAULTS as error:
                offers = []
                yield Completion(" ", display=f"Completion failed. {describe(error)}")
            yield from (Completion(offer, -len(called[2])) for offer in offers if called[2] in offer)
        elif mention := re.search(r"(?:^|\s)@(\S*)\Z", typed[-500:]):
            for path in islice(self._paths(mention[1]), 50):
                yield Completion(f'"{path}"' if " " in path else path, -len(mention[1]), display=path)

    def _paths(self, typed: str) -> Iterator[str]:
        """What the typed folder holds; then, for a bare name, matching files anywhere in the project."""
        folder, start = os.path.split(typed)
        place = self._cwd / os.path.expanduser(folder)
        for name in sorted(os.listdir(place)) if os.access(place, os.R_OK) and place.is_dir() else ():
            if name.startswith(start) and (start or not name.startswith(".")):
                yield os.path.join(folder, name) + "/" * (place / name).is_dir()
        if start and not folder:
            nested = islice(self._nested_files(), _MAX_FILES_SEEN)
            yield from (path for path in nested if start.casefold() in os.path.basename(path).casefold())

    def _nested_files(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self._cwd):
            subfolders[:] = sorted(
                name for name in subfolders if name[0] != "." and name not in _SKIPPED_FOLDERS
            )
            if (relative := os.path.relpath(folder, self._cwd)) != ".":
                yield from (os.path.join(relative, name) for name in sorted(names))


def draw_completions(state: CompletionState, width: int) -> str:
    first = max(min((state.complete_index or 0) - _MENU_ROWS // 2, len(state.completions) - _MENU_ROWS), 0)
    shown = state.completions[first : first + _MENU_ROWS]
    labels = [fitted(completion.display_text, width - 3) for completion in shown]
    column = max(map(len, labels), default=0) + 2
    lines = []
    for label, completion in zip(labels, shown, strict=True):
        name = paint(label, "cyan", "bold") if completion is state.current_completion else label
        about = fitted(completion.display_meta_text, max(width - column - 3, 1))
        lines.append(f"  {name}{' ' * (column - len(label))}{paint(about, 'dim')}".rstrip())
    return "\n".join(lines)
