"""A fork or a revert may hold only its own turns, and point into another rollout for the earlier ones."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO

from resumo.errors import NotASession, describe
from resumo.formats.compression import unpack
from resumo.formats.detect import head_records
from resumo.session.jsonl import Damage, Json, skim_records
from resumo.session.reading import open_for_reading
from resumo.session.values import as_number, as_object, as_text

_STORES = ("sessions", "archived_sessions")


def meta_in(head: Iterable[Json]) -> Json:
    """The first one: a fork replays its parent's after its own."""
    for record in head:
        if record.get("type") == "session_meta":
            return as_object(record.get("payload"))
        if "type" not in record and "id" in record:
            return record
    return {}


def home_of(rollout: Path) -> Path | None:
    """Codex's folder, if the file is in its place there."""
    return next((folder.parent for folder in rollout.parents if folder.name in _STORES), None)


def inherited_records(
    meta: Json, path: Path, damage: list[Damage], shape: type = dict
) -> Iterator[tuple[Path, int, Json]]:
    """The records that come before the rollout's own, oldest first, each with its file and its end there."""
    with ExitStack() as stack:
        bases: dict[Path, tuple[IO[bytes], Json]] = {}
        while base := as_object(meta.get("history_base")):
            name = as_text(base.get("thread_id"))
            other = _rollout_named(name, path)
            if other is None or other == path or other in bases:
                damage.append(
                    Damage(None, f"its earlier history is missing: no rollout {name[:36]} was found")
                )
                break
            try:
                file = stack.enter_context(open_for_reading(other))
                if other.suffix == ".zst":  # an archive that is cut too early is noticed below
                    file = stack.enter_context(unpack(file, other, []))
            except (OSError, NotASession) as error:
                damage.append(Damage(None, f"its earlier history is missing. {describe(error)}"))
                break
            bases[other] = file, base
            meta = meta_in(islice(head_records(file, []), 1))

        first = as_number(base.get("end_ordinal_exclusive"))
        for other, (file, base) in reversed(bases.items()):
            problems: list[Damage] = []
            yield from ((other, *found) for found in _prefix(file, base, first, shape, problems))
            damage += [Damage(None, f"{other.name}, {problem}") for problem in problems]
            first = as_number(base.get("end_ordinal_exclusive"))


def _prefix(
    file: IO[bytes], base: Json, ordinal: float, shape: type, problems: list[Damage]
) -> Iterator[tuple[int, Json]]:
    """Cut by ordinal where there is one, since bytes shift when a file is saved again.

    Ordinals count the records of the whole history, and `ordinal` is that of the file's first.
    """
    end, end_byte = as_number(base.get("end_ordinal_exclusive")), as_number(base.get("end_byte_offset"))
    file.seek(0)
    for _, start, size, record in skim_records(file, shape, problems):
        ordinal = (as_number(record.get("ordinal")) or ordinal) + 1
        if not end or ordinal <= end:
            yield start + size, record
        if ordinal >= end if end else start + size >= end_byte:
            if not end and start + size != end_byte:
                problems.append(
                    Damage(None, "it has changed, so the history taken from it may be cut wrongly")
                )
            return
    problems.append(Damage(None, "it ends before the point that this rollout continues from"))


def _rollout_named(rollout_id: str, near: Path) -> Path | None:
    """A file's name ends with the rollout's own id. For a thread's first file that is the thread's."""
    home = home_of(near)
    if home is None or not re.fullmatch("[0-9a-f-]{36}", rollout_id):
        return None
    names = [f"rollout-*{rollout_id}.jsonl{ending}" for ending in ("", ".zst")]
    anywhere = (path for name in names for store in _STORES for path in (home / store).rglob(name))
    return next(filter(Path.is_file, chain(near.parent.glob(names[0]), anywhere)), None)
