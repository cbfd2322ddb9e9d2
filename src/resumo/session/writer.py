"""The only way that a session grows: whole lines, appended and synced by one process."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO

from resumo.errors import ResumoError
from resumo.files import whole_file
from resumo.session.fork import open_fork, write_fork
from resumo.session.header import file_name, with_title
from resumo.session.indexing import node_for
from resumo.session.jsonl import Json, encode
from resumo.session.lock import lock
from resumo.session.reading import open_for_reading, read_session
from resumo.session.session import Session, Source
from resumo.session.tree import Node


class SessionWriter:
    """Appends to a session and holds its lock.

    A new session reaches disk with its first message. One that cannot be appended to as it stands, or that
    another program has changed, becomes a fork in `folder` at the next write, and `session` is replaced.
    With `folder=None` nothing is ever written.
    """

    def __init__(self, session: Session, folder: Path | None, *, cwd: str | None = None) -> None:
        """Raises `SessionBusy` if another process writes the session. A fork, if needed, gets `cwd`."""
        self.session = session
        self.folder = folder
        self.on_new_file: Callable[[list[str]], None] = lambda notices: None
        """Called when the session gets its first file or moves to a fork, with what to tell the user."""
        self._cwd = cwd
        self._file: IO[bytes] | None = None
        if folder is None:
            session.path, session.appendable = None, False
        elif session.appendable:
            self._attach()

    @property
    def path(self) -> Path | None:
        """The session's file, or the one that it will have."""
        if self.session.path or self.folder is None:
            return self.session.path
        return self.folder / file_name(self.session.header) if self.session.source is None else None

    @property
    def holds_file(self) -> bool:
        """Whether the next entry goes to the file that the session is in now."""
        return self._file is not None and not self._changed_by_others()

    def append(self, kind: str, fields: Json) -> Node:
        """Add an entry below the leaf. If this raises, the entry is neither saved nor in the session."""
        return self.append_below(self.session.tree.leaf, kind, fields)

    def append_message(self, message: Json) -> Node:
        return self.append("message", {"message": message})

    def append_below(self, parent: Node | None, kind: str, fields: Json) -> Node:
        """Add an entry anywhere in the tree, which makes it the leaf."""
        is_new = self.session.source is None
        if self.make_writable():
            parent = parent and self.session.tree.by_id.get(parent.id, self.session.tree.leaf)
        session = self.session
        entry = session.new_entry(kind, parent.id if parent else None, fields)
        line = encode(entry)
        leaf = session.tree.leaf
        node = node_for(entry, parent, leaf.line + 1 if leaf else 2, 0, len(line))
        if self._file and session.source:
            node.start = self._write(self._file, session.source, line)
        elif self.folder and kind in ("message", "custom_message"):
            self._create(self.folder, {**session.unsaved, node: line})
        else:
            session.unsaved[node] = line
        session.tree.add(node)
        if is_new and session.source:
            self.on_new_file([])
        return node

    def make_writable(self) -> bool:
        """Move to a fork now if the next write would, and say whether that happened."""
        if self.folder is None or self.session.source is None or self.holds_file:
            return False
        self._move_to_fork(self.folder)
        return True

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _attach(self) -> None:
        path = self.session.path
        assert path is not None
        if not path.stat().st_mode & 0o222:  # asked of the mode, since root could write it anyway
            return
        try:
            file = open(os.open(path, os.O_WRONLY | os.O_APPEND), "ab", buffering=0)  # noqa: SIM115
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                return
            raise
        try:
            lock(file, path)
        except BaseException:
            file.close()
            raise
        self._file = file
        if self._changed_by_others():  # its last writer went on between our reading and our locking
            self.session = self._read_again()

    def _read_again(self) -> Session:
        stale = self.session
        assert stale.path is not None
        with open_for_reading(stale.path) as reader:
            session = read_session(reader, stale.path)
        session.agent, session.blob_folders = stale.agent, stale.blob_folders
        return session

    def _changed_by_others(self) -> bool:
        path, source = self.session.path, self.session.source
        assert path is not None and source is not None
        try:
            now = path.stat()
        except FileNotFoundError:
            return True
        return now.st_size != source.end or not os.path.samestat(now, os.fstat(source.descriptor))

    def _write(self, file: IO[bytes], source: Source, line: bytes) -> int:
        """Returns where the line starts. A line left unfinished by a crash is ended first."""
        gap = b"" if source.read(source.end - 1, 1) == b"\n" else b"\n"
        start = source.end + len(gap)
        rest = memoryview(gap + line + b"\n")
        try:
            while rest:
                written = file.write(rest)
                source.end += written
                rest = rest[written:]
            os.fsync(file.fileno())
        except OSError as error:
            raise ResumoError(f"Not saved to {self.session.path}: {error.strerror}.") from error
        return start

    def _create(self, folder: Path, lines: dict[Node, bytes]) -> None:
        session = self.session
        header = with_title(session.header, session.title)
        path = folder / file_name(header)
        with whole_file(path) as file:
            start = file.write(encode(header) + b"\n")
            for node, line in lines.items():
                node.start = file.tell()
                file.write(line + b"\n")
            end = file.tell()
        with open_for_reading(path) as reader:
            session.source = Source(reader, start, end)
        session.header, session.path, session.appendable, session.unsaved = header, path, True, {}
        self._attach()

    def _move_to_fork(self, folder: Path) -> None:
        cause = "Another program changed the session file" if self._file else "The original stays as it is"
        source, at = self.session, None
        if self._file and source.source and not source.source.is_intact():
            rewritten, leaf = self._read_again(), source.tree.leaf
            at = rewritten.tree.by_id.get(leaf.id) if leaf else None
            if at:  # else the history is gone: an error
                source = rewritten
        fork = write_fork(source, folder, cwd=self._cwd, at=at)
        forked = open_fork(fork, source)
        self.close()
        self.session = forked
        self._attach()
        self.on_new_file([f"{cause}. Continuing in a fork: {fork.path}", *fork.warnings])
