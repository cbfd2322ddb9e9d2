"""Finds the files of a session's sub-agents."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from resumo.files import regular_files
from resumo.formats.claude.records import messages_in
from resumo.formats.glance import first_prompt
from resumo.session.header import artifact_folder
from resumo.session.jsonl import read_records
from resumo.session.reading import open_for_reading


class SidechainFiles:
    """Version 2.0 keeps them beside the session, later ones in its folder. Each is given out once."""

    def __init__(self, session: Path) -> None:
        self._session = session
        self._taken = {session}

    def take(self, agent_id: str, prompt: str) -> Path | None:
        found = self._by_id(agent_id) if agent_id else self._by_prompt.get(prompt.strip(), [])
        path = next((path for path in found if path not in self._taken), None)
        if path:
            self._taken.add(path)
        return path

    def _by_id(self, agent_id: str) -> list[Path]:
        if not re.fullmatch(r"[\w-]{1,100}", agent_id, re.ASCII):
            return []
        beside = self._session.with_name(f"agent-{agent_id}.jsonl")
        if beside.name in self._in_folder:
            return [self._in_folder[beside.name]]
        return [beside] if beside.is_file() and not beside.is_symlink() else []

    @cached_property
    def _in_folder(self) -> dict[str, Path]:
        folder = artifact_folder(self._session)
        paths = regular_files(folder, []) if folder else []
        return {path.name: path for path in paths if path.match("agent-*.jsonl")}

    @cached_property
    def _by_prompt(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in self._in_folder.values():
            with suppress(OSError), open_for_reading(path) as file:  # then it cannot be told whose it is
                head = islice(read_records(file, []), 5)
                prompt = first_prompt(message for _, record in head for message in messages_in(record))
                found.setdefault(prompt, []).append(path)
        return found
