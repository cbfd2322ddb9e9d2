"""A session: its header, its tree, and the bodies of its entries on demand."""

import os
import weakref
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path
from typing import IO, Literal

from resumo.errors import ResumoError
from resumo.session.blobs import inline_blobs
from resumo.session.clock import now_ms, to_iso
from resumo.session.header import artifact_folder
from resumo.session.jsonl import BadRecord, Damage, Json, decode, encode
from resumo.session.tree import Node, Tree, path_to
from resumo.session.usage import Usage, add_up, read_usage
from resumo.session.values import as_object, as_text

Agent = Literal["xcsh", "pi", "omp", "claude", "codex"]

RENAMES = ("session_info", "title_change")
"""The types of entry that give a session a name: pi's and oh-my-pi's."""

LEAF_MARK = "resumo.leaf"
"""The `customType` of an entry that only records a move to another place in the tree."""

_MAX_WARNINGS = 20
_REWRITTEN = "Another program rewrote the session file while it was open. Open it again."


def name_in(rename: Json) -> str:
    return as_text(rename.get("name", rename.get("title")))


class Source:
    """An open file of version 3 lines, of which bytes `start` to `end` hold the session's entries."""

    def __init__(self, file: IO[bytes], start: int, end: int) -> None:
        self.descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self.descriptor)
        self.start, self.end = start, end
        self._seal_start = max(end - 256, start)
        self._seal = self.read(self._seal_start, end - self._seal_start)

    def __copy__(self) -> "Source":
        with open(self.descriptor, "rb", buffering=0, closefd=False) as file:
            return Source(file, self.start, self.end)

    def read(self, start: int, size: int) -> bytes:
        """Safe to call from several threads."""
        data = os.pread(self.descriptor, size, start)
        if len(data) < size:
            raise ResumoError(_REWRITTEN)
        return data

    def is_intact(self) -> bool:
        """False if the bytes have moved, as they do when a program rewrites the file in place."""
        return os.pread(self.descriptor, len(self._seal), self._seal_start) == self._seal

    def verify(self) -> None:
        if not self.is_intact():
            raise ResumoError(_REWRITTEN)

    def blocks(self) -> Iterator[bytes]:
        """The entries' bytes exactly as they are, damage included."""
        self.verify()
        for start in range(self.start, self.end, 1 << 20):
            yield self.read(start, min(1 << 20, self.end - start))


class Session:
    """A snapshot of a session, in the version 3 shape whichever agent wrote it.

    Reading never changes the file. Only a `SessionWriter` adds to a session.
    """

    def __init__(self, header: Json, tree: Tree | None = None, source: Source | None = None) -> None:
        self.header = header
        self.tree = tree or Tree()
        self.source = source
        self.unsaved: dict[Node, bytes] = {}
        """The lines of the newest entries, until they are in a file."""
        self.path: Path | None = None
        """None while the session is only in memory."""
        self.agent: Agent = "xcsh"
        self.appendable = False
        """Whether `source` is the file at `path` itself, rather than a conversion of it."""
        self.damage: list[Damage] = []
        self.blob_folders: list[Path] = []

    def __repr__(self) -> str:
        return f"Session({self.id!r}, path={self.path!r})"

    @property
    def id(self) -> str:
        return as_text(self.header.get("id"))

    @property
    def cwd(self) -> str:
        return as_text(self.header.get("cwd"))

    @property
    def title(self) -> str | None:
        """The last name that the session was given, if any."""
        for node in reversed(self.tree.nodes):
            if node.type in RENAMES:
                return name_in(self.entry(node)).strip() or None
        return as_text(self.header.get("title")).strip() or None

    @property
    def artifacts(self) -> Path | None:
        """The folder for long tool output and sub-agent transcripts. It may not exist."""
        return artifact_folder(self.path) if self.path else None

    @property
    def warnings(self) -> list[str]:
        """The damage found in the file, a line each."""
        shown = [str(damage) for damage in self.damage[:_MAX_WARNINGS]]
        more = len(self.damage) - len(shown)
        return [*shown, f"and {more} more"] if more else shown

    def snapshot(self) -> "Session":
        """A copy that later entries do not change, for reading in another thread while this one grows."""
        frozen = copy(self)
        frozen.tree, frozen.source, frozen.unsaved = copy(self.tree), copy(self.source), dict(self.unsaved)
        frozen.tree.nodes, frozen.tree.by_id = list(self.tree.nodes), dict(self.tree.by_id)
        return frozen

    def branch(self) -> list[Node]:
        """The active branch, from its root to the leaf. The leaf is always the last entry."""
        return path_to(self.tree.leaf)

    def line(self, node: Node) -> bytes:
        """The entry's JSON without a line end: as stored, but with blobs inlined and a bridged gap closed."""
        if self.source is None or node in self.unsaved:
            return self.unsaved[node]
        line = self.source.read(node.start, node.size).strip()
        if not (line.startswith(b"{") and line.endswith(b"}")):
            self.source.verify()
        if self.blob_folders:
            line = inline_blobs(line, self.blob_folders)
        if node in self.tree.bridged:
            line = encode({**self._decode(node, line), "parentId": node.parent.id if node.parent else None})
        return line

    def entry(self, node: Node) -> Json:
        """A fresh copy of the entry."""
        return self._decode(node, self.line(node))

    def entries(self, nodes: Iterable[Node] | None = None) -> Iterator[Json]:
        """The entries of `nodes`; by default those of all branches, in file order."""
        return map(self.entry, self.tree.nodes if nodes is None else nodes)

    def message(self, node: Node) -> Json:
        return as_object(self.entry(node).get("message"))

    def labels(self) -> dict[str, str]:
        """Bookmarks by entry id. The last one in the file wins, on any branch."""
        entries = self.entries(node for node in self.tree.nodes if node.type == "label")
        labels = {as_text(entry.get("targetId")): as_text(entry.get("label")) for entry in entries}
        return {target: label for target, label in labels.items() if label}

    def usage(self) -> Usage:
        """All that was spent: on every branch, by sub-agents, and on side calls such as summaries."""
        nodes = self.tree.nodes
        tasks = (self.message(node) for node in nodes if node.tool == "task" and not node.usage)
        delegated = [read_usage(as_object(task.get("details")).get("usage")) for task in tasks]
        return add_up([node.usage for node in nodes if node.usage] + delegated)

    def new_entry(self, kind: str, parent_id: str | None, fields: Json) -> Json:
        """An entry with an id that this session does not have yet. It is not added."""
        while (entry_id := os.urandom(4).hex()) in self.tree.by_id:
            pass
        return {"type": kind, "id": entry_id, "parentId": parent_id, "timestamp": to_iso(now_ms()), **fields}

    def _decode(self, node: Node, line: bytes) -> Json:
        try:
            return decode(line)
        except BadRecord as error:  # indexing skips over the body, and so lets a few bad ones pass
            if (damage := Damage(node.line, f"{error}, skipped")) not in self.damage:
                self.damage.append(damage)
            return {"type": "unreadable", "id": node.id, "parentId": node.parent.id if node.parent else None}
