"""Opens any file that holds a session."""

import codecs
import stat
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import IO, Protocol

from resumo.errors import NotASession, ResumoError
from resumo.formats.compression import is_compressed, unpack
from resumo.formats.detect import Format, detect_format, head_records
from resumo.formats.glance import Glance
from resumo.home import blobs_dir
from resumo.session.blobs import blob_folder_near
from resumo.session.jsonl import Damage, Json
from resumo.session.reading import open_for_reading
from resumo.session.session import Session


class Reader(Protocol):
    """What the module of each format has."""

    def read(self, file: IO[bytes], path: Path) -> Session: ...

    def glance(self, head: list[Json], tail: list[Json], path: Path) -> Glance: ...

    def messages_in(self, record: Json) -> list[Json]: ...


@cache
def reader_of(name: Format) -> Reader:
    """Each is imported when it is first needed."""
    match name:
        case "pi":
            from resumo.formats import pi

            return pi
        case "claude":
            from resumo.formats import claude

            return claude
        case "codex":
            from resumo.formats import codex

            return codex


def open_file(path: Path) -> Session:
    """Read a session of any supported agent, an archive of one, or an exported page. Nothing is changed."""
    path = path.absolute()
    damage: list[Damage] = []
    try:
        with ExitStack() as stack:
            file = stack.enter_context(_open_regular(path))
            if compressed := is_compressed(_peek(file)):
                file = stack.enter_context(unpack(file, path, damage))
            session = _read(file, path)
    except OSError as error:
        raise NotASession(path, error.strerror or str(error)) from error
    session.path = path
    session.appendable &= not compressed
    session.damage += damage
    folders = dict.fromkeys([blob_folder_near(path), blobs_dir()])
    session.blob_folders = [folder for folder in folders if folder and folder.is_dir()]
    return session


def _open_regular(path: Path) -> IO[bytes]:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        raise ResumoError(f"File not found: {path}") from None
    if not stat.S_ISREG(mode):
        raise NotASession(path, "it is a folder" if stat.S_ISDIR(mode) else "it is not a regular file")
    return open_for_reading(path)


def _peek(file: IO[bytes]) -> bytes:
    start = file.read(4096)
    file.seek(0)
    return start


def _read(file: IO[bytes], path: Path) -> Session:
    start = _peek(file).removeprefix(codecs.BOM_UTF8).lstrip()
    if start[:9].lower() == b"<!doctype":
        from resumo.formats import page

        return page.read(file, path)
    damage: list[Damage] = []
    if (name := detect_format(head_records(file, damage))) is None:
        raise NotASession(path, _why_not(start, damage))
    file.seek(0)
    return reader_of(name).read(file, path)


def _why_not(start: bytes, damage: list[Damage]) -> str:
    if not start:
        return "the file is empty"
    if start.split(b"\n", 1)[0].strip() in (b"{", b"["):
        return "it is pretty-printed JSON, and a session has one record on each line (`jq -c` restores that)"
    if damage and damage[0].line == 1:
        return f"it is not a session ({str(damage[0]).removesuffix(', skipped')})"
    return "it is not a session of xcsh, pi, oh-my-pi, Claude Code or Codex"
