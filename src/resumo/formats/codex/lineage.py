"""A fork or a revert may hold only its own turns, and point into another rollout for the earlier ones."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO

from resumo.errors import NotASession, describe
from resumo.formats.codex.facts import STORES, home_of, meta_in
from resumo.formats.compression import unpack
from resumo.session.jsonl import Damage, Json, read_records, skim_records
from resumo.session.reading import open_for_reading
from resumo.session.values import as_number, as_object, as_text


def inherited_records(meta: Json, path: Path, shape: type, damage: list[Damage]) -> Iterator[Json]:
    """The records that come before the rollout's own, oldest first."""
    with ExitStack() as stack:
        bases: dict[Path, tuple[IO[bytes], float]] = {}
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
            bases[other] = file, as_number(base.get("end_byte_offset"))
            meta = meta_in([record for _, record in islice(read_records(file, []), 1)])

        for other, (file, end) in reversed(bases.items()):
            problems: list[Damage] = []
            file.seek(0)
            for _, start, size, record in skim_records(file, shape, problems):
                yield record
                if start + size >= end:
                    break
            else:
                problems.append(Damage(None, "it ends before the point that this rollout continues from"))
            damage += [Damage(None, f"{other.name}, {problem}") for problem in problems]


def _rollout_named(rollout_id: str, near: Path) -> Path | None:
    """A file's name ends with the rollout's own id. For a thread's first file that is the thread's."""
    home = home_of(near)
    if home is None or not re.fullmatch("[0-9a-f-]{36}", rollout_id):
        return None
    patterns = (
        f"{store}/**/rollout-*{rollout_id}.jsonl{ending}" for ending in ("", ".zst") for store in STORES
    )
    return next((path for pattern in patterns for path in home.glob(pattern) if path.is_file()), None)
