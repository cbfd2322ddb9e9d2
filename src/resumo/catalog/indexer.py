"""Keeps the search index up to date. One process writes it at a time, a file or more to a transaction."""

import os
import sqlite3
import sys
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO

from resumo.catalog.index import IndexUnusable, connect, current_files, index_path, read_summary, writing
from resumo.catalog.passages import Place, passages_in
from resumo.catalog.project import Project
from resumo.catalog.raw import line_blocks, open_unpacked
from resumo.catalog.stores import SessionFile, known_stores, stores_for
from resumo.catalog.summary import summarize
from resumo.catalog.words import index_words
from resumo.errors import NotASession, ResumoError
from resumo.files import make_private_folder, private_opener
from resumo.formats.detect import Format
from resumo.session.jsonl import encode
from resumo.session.lock import is_in_use, lock

_WAIT_FOR_BYTES = 4 << 20
"""More work than this is left to a process of its own."""
_PART_BYTES = 1 << 20
_SEAL_BYTES = 4096
_COMMIT_SECONDS = 0.5


def catch_up(project: Project, files: Sequence[SessionFile]) -> None:
    """Index what is new in `files` and forget deleted sessions: now if that is quick, else in the background.

    Does nothing if the index is being written or cannot be.
    """
    with suppress(IndexUnusable), _write_lock() as held:
        with writing() as database:
            _drop_gone(database, project, files)
            done = dict(database.execute("SELECT path, size FROM files"))
            changed = _changed(database, files)
            work = sum(_unread_bytes(file, done.get(os.fsencode(file.path), 0)) for file in changed)
            if work <= _WAIT_FOR_BYTES:
                add_files(database, changed)
                if index_path().stat().st_size <= _WAIT_FOR_BYTES:
                    erase_dropped(database)
                if not _words_to_erase(database):
                    return
        _start_builder(project, held)


def forget_deleted() -> None:
    if index_path().exists():
        catch_up(Project.at(), [])


def share_indexed(files: Sequence[SessionFile]) -> float | None:
    """From 0 to 1 while a process is writing the index, else None."""
    if not is_in_use(index_path().with_suffix(".lock")):
        return None
    with suppress(IndexUnusable), connect() as database:
        left = sum(file.size for file in _changed(database, files))
        return 1 - left / (sum(file.size for file in files) or 1)
    return 0


def add_files(database: sqlite3.Connection, files: Sequence[SessionFile]) -> None:
    committed = time.monotonic()
    for file in _changed(database, files):
        with suppress(OSError, NotASession), open_unpacked(file.path, []) as lines:  # the listing says why
            _add_file(database, file, lines)
        if time.monotonic() - committed > _COMMIT_SECONDS:
            database.commit()
            committed = time.monotonic()
    database.commit()


def erase_dropped(database: sqlite3.Connection) -> None:
    """Wipe the words of deleted and rewritten sessions from the disk. This rewrites the whole index."""
    if not _words_to_erase(database):
        return
    database.executescript("""
        BEGIN;
        -- FTS5 must be told a row's words to delete it, and only it still knows them.
        CREATE TEMP TABLE dropped AS SELECT doc, group_concat(term, ' ') AS text FROM occurrences
            WHERE doc IN (SELECT id FROM parts WHERE file IS NULL) GROUP BY doc;
        INSERT INTO words (words, rowid, text) SELECT 'delete', doc, text FROM dropped ORDER BY doc;
        DROP TABLE dropped;
        DELETE FROM parts WHERE file IS NULL;
        INSERT INTO words (words) VALUES ('optimize');
        COMMIT;
    """)


@contextmanager
def _write_lock() -> Iterator[IO[bytes]]:
    path = index_path().with_suffix(".lock")
    try:
        make_private_folder(path.parent)
        with open(path, "ab", opener=private_opener) as file:
            lock(file, path)
            yield file
    except (OSError, ResumoError) as error:  # busy, or the cache folder cannot be written
        raise IndexUnusable from error


def _start_builder(project: Project, held: IO[bytes]) -> None:
    """The builder inherits the lock, and goes on after this process: a picker is open for only seconds."""
    from subprocess import DEVNULL, Popen

    arguments = [project.cwd, project.session_dir or ""]
    builder = Popen(
        [sys.executable, "-P", "-m", "resumo.catalog.builder", *arguments],  # -P: no imports from the project
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        pass_fds=[held.fileno()],
        start_new_session=True,
    )
    threading.Thread(target=builder.wait, daemon=True).start()


def _changed(database: sqlite3.Connection, files: Sequence[SessionFile]) -> list[SessionFile]:
    current = set(current_files(database, files).values())
    return [file for file in files if file.path not in current]


def _unread_bytes(file: SessionFile, indexed_size: int) -> int:
    if not os.access(file.path, os.R_OK):
        return 0
    unread = file.size - indexed_size if file.size > indexed_size else file.size
    return unread if file.path.endswith(".jsonl") else unread * 8


def _words_to_erase(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM parts WHERE file IS NULL").fetchone() is not None


def _drop_gone(database: sqlite3.Connection, project: Project, present: Sequence[SessionFile]) -> None:
    """Sessions in a store that has been turned off count as gone."""
    turned_on = stores_for(Project(project.cwd))
    turned_off = tuple(f"{store.root}/" for store in known_stores() if store not in turned_on)
    indexed = {os.fsdecode(path) for (path,) in database.execute("SELECT path FROM files")}
    for path in indexed - {file.path for file in present}:
        if path.startswith(turned_off) or not os.path.exists(path):
            database.execute("DELETE FROM files WHERE path = ?", [os.fsencode(path)])
    database.commit()


def _add_file(database: sqlite3.Connection, file: SessionFile, lines: IO[bytes]) -> None:
    """Reads only the new lines of a file that grew."""
    path = os.fsencode(file.path)
    number, done, known = None, 0, None
    query = "SELECT id, size, done, seal, summary FROM files JOIN summaries ON file = id WHERE path = ?"
    for earlier, size, read, seal, stored in database.execute(query, [path]).fetchall():
        if size < file.size and seal == _seal(lines, read) and (summary := read_summary(stored)).format:
            number, done, known = earlier, read, (summary, read)
    if number is None:
        database.execute("DELETE FROM files WHERE path = ?", [path])
        number = database.execute("INSERT INTO files (path) VALUES (?)", [path]).lastrowid

    summary = summarize(file.path, known=known)
    if summary.format:
        for start, block in line_blocks(lines, done, size=_PART_BYTES):
            _add_part(database, number, start, block, summary.format)
            done = start + block.rfind(b"\n") + 1  # an unfinished line is read again next time
    database.execute("INSERT OR REPLACE INTO summaries VALUES (?, ?)", [number, encode(summary)])
    database.execute(
        "UPDATE files SET size = ?, ctime_ns = ?, done = ?, seal = ? WHERE id = ?",
        [file.size, file.ctime_ns, done, _seal(lines, done), number],
    )


def _add_part(
    database: sqlite3.Connection, file: int | None, start: int, block: bytes, format: Format
) -> None:
    texts: dict[Place, list[str]] = defaultdict(list)
    for line in BytesIO(block):
        for place, text in passages_in(line, format):
            texts[place].append(text)
    for place, passages in texts.items():
        row = [file, place.value, start, start + len(block)]
        part = database.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [part, index_words(passages)])


def _seal(lines: IO[bytes], done: int) -> int:
    """Changes when a file is replaced, or rewritten at its start or so that its first `done` bytes shift."""
    seal = os.fstat(lines.fileno()).st_ino & 0xFFFFFFFF
    for start in (0, max(0, done - _SEAL_BYTES)):
        lines.seek(start)
        seal = zlib.crc32(lines.read(min(done, _SEAL_BYTES)), seal)
    return seal
