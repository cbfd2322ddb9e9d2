"""Sums up a session file from its two ends and the lines that name it."""

import os
from io import BytesIO
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct
from msgspec.structs import replace

from resumo.catalog.raw import line_blocks, lines_with, open_unpacked, split_tail
from resumo.errors import NotASession
from resumo.formats.detect import Format, detect_format, head_records
from resumo.formats.glance import Glance
from resumo.formats.opening import reader_of
from resumo.formats.pi import agent_of
from resumo.session.header import session_stem
from resumo.session.jsonl import MAX_LINE_BYTES, Damage, Json, read_records, records_in
from resumo.session.session import RENAMES, Agent

_HEAD_BYTES = 16 << 20
_TAIL_BYTES = 1 << 16
_HASTY_BYTES = 1 << 20
_PROMPT_CHARACTERS = 400
_TITLE_TYPES: dict[Format, tuple[str, ...]] = {
    "pi": RENAMES,
    "claude": ("custom-title", "ai-title", "last-prompt"),
    "codex": (),
}


class Problem(Struct, frozen=True, gc=False):
    """Why a file cannot be read, or the damage seen at its start or end."""

    kind: Literal["unreadable", "damaged"]
    cause: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.cause}"


NO_CONVERSATION = Problem("unreadable", "it holds no conversation")


class Summary(Struct, frozen=True, gc=False):
    glance: Glance
    format: Format | None = None
    """None if the file is no session."""
    writer: Agent = "xcsh"
    problem: Problem | None = None
    title_lines: tuple[int, ...] = ()
    """Where the records that name the session start, so that a file that grew need not be read again."""


def summarize(path: str, *, hasty: bool = False, known: tuple[Summary, int] | None = None) -> Summary:
    """Never raises: what is wrong with the file is the summary's `problem`.

    `hasty` looks for a new title only near the end. `known` is the summary of the file's first so many bytes.
    """
    damage: list[Damage] = []
    try:
        with open_unpacked(path, damage) as file:
            return _summarize(file, Path(path), damage, hasty, known)
    except OSError as error:
        return _unreadable(Path(path), error.strerror or str(error))
    except NotASession as error:
        return _unreadable(Path(path), error.cause)


def retitled(summary: Summary, path: str) -> Summary:
    """A stored summary, brought up to date: Codex renames a session without touching its file."""
    if summary.format != "codex":
        return summary
    from resumo.formats.codex.facts import titles_near

    title = titles_near(Path(path)).get(summary.glance.id) or None
    return replace(summary, glance=replace(summary.glance, title=title))


def _summarize(
    file: IO[bytes], path: Path, damage: list[Damage], hasty: bool, known: tuple[Summary, int] | None
) -> Summary:
    head = _head(file, path, damage)
    head_end, size = file.tell(), file.seek(0, os.SEEK_END)
    if (name := detect_format(head)) is None:
        if head and not damage:
            raise NotASession(path, NO_CONVERSATION.cause)
        raise NotASession(path, "it is not a session" if size else "the file is empty")

    start = known[1] if known else max(0, size - _HASTY_BYTES) if hasty else 0
    title_lines = _title_lines(file, _TITLE_TYPES[name], start, known[0].title_lines if known else ())
    tail_start = max(head_end, size - _TAIL_BYTES)
    later = [record for at in title_lines if head_end <= at < tail_start for record in _records_at(file, at)]
    later += _tail(file, tail_start, damage)
    seen = reader_of(name).glance(head, later, path)
    glance = replace(seen, first_prompt=seen.first_prompt[:_PROMPT_CHARACTERS])
    problem = Problem("damaged", damage[0].problem) if damage else None
    return Summary(glance, name, agent_of(head[:3]) if name == "pi" else name, problem, title_lines)


def _head(file: IO[bytes], path: Path, damage: list[Damage]) -> list[Json]:
    """The first records, as far as the first prompt or a little further."""
    head: list[Json] = []
    for record in head_records(file, damage):
        head.append(record)
        if file.tell() > _HEAD_BYTES:
            break
        is_time_to_look = len(head) >= 4 and len(head).bit_count() == 1
        if (
            is_time_to_look
            and (name := detect_format(head))
            and reader_of(name).glance(head, [], path).first_prompt
        ):
            break
    return head


def _unreadable(path: Path, cause: str) -> Summary:
    return Summary(Glance(session_stem(path).rpartition("_")[2], ""), problem=Problem("unreadable", cause))


def _title_lines(
    file: IO[bytes], kinds: tuple[str, ...], start: int, known: tuple[int, ...]
) -> tuple[int, ...]:
    """Where the last record of each kind that gives a title starts, in file order."""
    last = {str(record.get("type")): at for at in known for record in _records_at(file, at)}
    for offset, block in line_blocks(file, start) if kinds else ():
        for kind in kinds:
            for at, _ in lines_with(block, f'"{kind}"'.encode()):
                if any(record.get("type") == kind for record in _records_at(file, offset + at)):
                    last[kind] = offset + at
    return tuple(sorted(set(last.values())))


def _records_at(file: IO[bytes], offset: int) -> list[Json]:
    file.seek(offset)
    return [record for *_, record in records_in(file.readline(MAX_LINE_BYTES), 0, [])]


def _tail(file: IO[bytes], start: int, damage: list[Damage]) -> list[Json]:
    """The records of the lines that begin at `start` or later."""
    rest, lines = split_tail(file, start, _TAIL_BYTES)
    if rest.strip() and not rest.endswith(b"\n") and not rest.rstrip().endswith(b"}"):
        damage.append(Damage(None, "the file ends in the middle of a record"))
    return [record for _, record in read_records(BytesIO(lines), damage)]
