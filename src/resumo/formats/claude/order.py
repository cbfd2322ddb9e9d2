"""Claude Code sometimes writes a record before its parent."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import IO, TypedDict

from resumo.formats.claude.steps import Place
from resumo.session.jsonl import Damage, Json, skim_records
from resumo.session.values import as_text


class _Identity(TypedDict, total=False):
    uuid: str


def parents_first(file: IO[bytes], shape: type, damage: list[Damage]) -> Iterator[tuple[Place, Json]]:
    """The records in file order, except that one whose parent comes later waits for it."""
    seen = {""}
    waiting: dict[str, list[tuple[Place, Json]]] = defaultdict(list)

    @cache
    def all_ids() -> set[str]:
        """A pass of its own, which only a file with an unknown parent pays for."""
        position = file.tell()
        file.seek(0)
        ids = {as_text(record.get("uuid")) for *_, record in skim_records(file, _Identity, [])}
        file.seek(position)
        return ids

    for line, start, size, record in skim_records(file, shape, damage):
        ready = [(Place(line, start, size), record)]
        if (parent := as_text(record.get("parentUuid"))) not in seen and parent in all_ids():
            waiting[parent] += ready
            continue
        for place, released in ready:  # which grows by the children of each
            yield place, released
            seen.add(uuid := as_text(released.get("uuid")))
            ready += waiting.pop(uuid, ())
    in_cycles = (found for children in waiting.values() for found in children)
    yield from sorted(in_cycles, key=lambda found: found[0].start)
