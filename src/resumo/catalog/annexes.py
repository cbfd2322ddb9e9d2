"""The other files that hold part of a session's text: its sub-agents', and the rollouts that it continues."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from resumo.catalog.passages import Part, Place
from resumo.catalog.raw import open_unpacked
from resumo.catalog.stores import SessionFile, rollout_name
from resumo.errors import NotASession
from resumo.files import regular_files
from resumo.formats.detect import head_records
from resumo.session.header import artifact_folder

Annex = tuple[SessionFile, Part]
"""A file, and the part of it that is the session's."""


def annexes_of(file: SessionFile) -> list[Annex]:
    """For most sessions the name tells that there are none, and nothing is read."""
    annexes = []
    with suppress(OSError, NotASession):  # the session's own listing says why it cannot be read
        for part in _sub_agents(file) + _inherited(file):
            annexes.append((SessionFile.of(part.annex, file.agent, os.stat(part.annex)), part))
    return annexes


def _sub_agents(file: SessionFile) -> list[Part]:
    """All that a sub-agent says is, to the session, the work of a tool."""
    folder = file.has_folder and artifact_folder(Path(file.path))
    paths = regular_files(folder, []) if folder else []
    return [Part(Place.TOOL, annex=str(path)) for path in paths if path.suffix == ".jsonl"]


def _inherited(file: SessionFile) -> list[Part]:
    """Only after a revert: what a fork inherits is found in its parent, which is listed too."""
    if not ((name := rollout_name(file.path)) and name[2]):
        return []
    from resumo.formats.codex.lineage import inherited_records, meta_in

    with open_unpacked(file.path, []) as lines:
        meta = meta_in(islice(head_records(lines, []), 1))
    stops = {path: stop for path, stop, _ in inherited_records(meta, Path(file.path), [])}
    return [Part(stop=stop, annex=str(path)) for path, stop in stops.items()]
