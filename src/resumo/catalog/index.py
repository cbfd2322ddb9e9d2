"""The search index: which words are in which part of which file. It holds no running text.

It is only a cache. When it is missing, damaged or out of reach it knows of no file, and callers read them.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs
from isal.isal_zlib import crc32

from resumo.catalog.passages import Part
from resumo.catalog.query import Term
from resumo.catalog.stores import SessionFile
from resumo.catalog.summary import Summary
from resumo.files import private_opener, whole_file
from resumo.session.jsonl import decode

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
-- `done` counts the bytes of whole lines that were read, and `seal` tells whether they are still the same.
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, size, ctime_ns, done, seal);
CREATE TABLE IF NOT EXISTS summaries (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, summary);
-- A part without a file is one whose words are still to be erased.
CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY, file INTEGER REFERENCES files ON DELETE SET NULL, place, start, stop
);
CREATE INDEX IF NOT EXISTS parts_by_file ON parts (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, content = '', detail = none, columnsize = 0, tokenize = ascii
);
CREATE VIRTUAL TABLE IF NOT EXISTS occurrences USING fts5vocab (words, instance);
PRAGMA user_version = 1;
COMMIT;
"""
_SETTINGS = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
_NOT_DAMAGE = ("BUSY", "LOCKED", "FULL", "READONLY", "CANTOPEN", "IOERR", "PROTOCOL")


class IndexUnusable(Exception):
    """The index cannot be read or written now. If it was damaged, it is gone."""


def index_path() -> Path:
    """The number goes up whenever the tables, or what counts as a word, change."""
    return platformdirs.user_cache_path("resumo") / "index-2.sqlite"


@contextmanager
def connect(*, create: bool = False) -> Iterator[sqlite3.Connection]:
    path = index_path()
    try:
        if not path.exists():
            # SQLite would make it 0644. Its other files take their mode from this one.
            open(path, "ab" if create else "rb", opener=private_opener).close()
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=2)) as database:
            if database.execute("PRAGMA user_version").fetchone() == (0,):
                if not create:
                    raise IndexUnusable
                database.executescript(_SCHEMA)
            database.executescript(_SETTINGS)
            yield database
    except OSError as error:
        raise IndexUnusable from error
    except (sqlite3.Error, ValueError, TypeError) as error:  # the last two come from garbled rows
        if not any(cause in getattr(error, "sqlite_errorname", "") for cause in _NOT_DAMAGE):
            _discard(path)
        raise IndexUnusable from error


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """For the holder of the write lock. Checks the file first, as SQLite notices only some kinds of damage.

    There is no checksum while a write is under way, nor after a killed one, which SQLite recovers from.
    """
    path = index_path()
    note = path.with_suffix(".crc")
    if not path.exists():  # an index with another number would keep the words of deleted sessions for ever
        for other in path.parent.glob("index-*.sqlite"):
            _discard(other)
    checksum = b""
    with suppress(FileNotFoundError):
        if (checksum := note.read_bytes()) != _checksum(path):
            _discard(path)
    note.unlink(missing_ok=True)
    checksum = checksum if path.exists() else b""
    with connect(create=True) as database:
        yield database
        if database.total_changes or not checksum:
            is_busy, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if is_busy:
                return
            checksum = b""
    with whole_file(note, durable=False) as file:
        file.write(checksum or _checksum(path))


def _checksum(path: Path) -> bytes:
    checksum = 0
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 18):
            checksum = crc32(block, checksum)
    return b"%08x" % checksum


def _discard(path: Path) -> None:
    with suppress(OSError):  # then it is found damaged again next time
        for ending in ("-wal", "-shm", ""):
            Path(f"{path}{ending}").unlink(missing_ok=True)


def current_files(database: sqlite3.Connection, files: Sequence[SessionFile]) -> dict[int, str]:
    """By their number in the index, the paths of those of `files` that it has as they are now."""
    stamps = {os.fsencode(file.path): file for file in files}
    return {
        number: file.path
        for number, path, size, ctime_ns in database.execute("SELECT id, path, size, ctime_ns FROM files")
        if (file := stamps.get(path)) and file.size == size and file.ctime_ns == ctime_ns
    }


def read_summary(stored: bytes) -> Summary:
    return msgspec.convert(decode(stored), Summary)


def stored_summaries(files: Sequence[SessionFile]) -> dict[str, Summary]:
    with suppress(IndexUnusable), connect() as database:
        database.execute("BEGIN")
        paths = current_files(database, files)
        rows = database.execute("SELECT file, summary FROM summaries")
        return {paths[number]: read_summary(stored) for number, stored in rows if number in paths}
    return {}


def look_up(
    files: Sequence[SessionFile], terms: Sequence[Term]
) -> tuple[set[str], dict[Term, dict[str, list[Part]]]]:
    """The paths that the index can answer for, and for each term the parts of them that may hold it."""
    with suppress(IndexUnusable), connect() as database:
        database.execute("BEGIN")
        paths = current_files(database, files)
        return set(paths.values()), {term: _parts_with(database, term, paths) for term in terms}
    return set(), {}


def _parts_with(database: sqlite3.Connection, term: Term, paths: dict[int, str]) -> dict[str, list[Part]]:
    if not term.index_query:
        return {path: [Part()] for path in paths.values()}
    found = defaultdict(list)
    for number, place, start, stop in database.execute(
        "SELECT file, place, start, stop FROM words JOIN parts ON parts.id = words.rowid WHERE words MATCH ?",
        [term.index_query],
    ):
        if path := paths.get(number):
            found[path].append(Part(place, start, stop))
    return found
