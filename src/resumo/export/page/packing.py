"""Packs the session's own lines into parts, in a thread beside the rendering."""

from collections.abc import Iterator
from queue import Queue
from threading import Thread
from typing import Self

from resumo.formats.page import part
from resumo.session.session import Session
from resumo.session.tree import Node

_CHUNK_BYTES = 1 << 19
"""The script inflates a whole chunk to get at one entry."""
_PART_BYTES = 1 << 20
_PARTS_AHEAD = 32


class Packer:
    """Deflating is a third of an export's work, and needs no GIL."""

    def __init__(self, session: Session) -> None:
        self._parts: Queue[bytes | Exception | None] = Queue(_PARTS_AHEAD)
        self._wanted = True
        self._finished = False
        Thread(target=self._pack, args=[session], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._wanted = False
        while not self._parts.empty():  # frees the thread if it waits for room
            self._parts.get()

    def take(self, *, wait: bool) -> Iterator[bytes]:
        """The parts that are ready, or with `wait` all that remain."""
        while not self._finished and (wait or not self._parts.empty()):
            item = self._parts.get()
            if isinstance(item, Exception):
                raise item
            if item is None:
                self._finished = True
            else:
                yield item

    def _pack(self, session: Session) -> None:
        try:
            for first, nodes in _chunks(session.tree.nodes):
                for data in _lines(session, nodes):
                    if not self._wanted:
                        return
                    self._parts.put(part("lines", data, first))
            self._parts.put(None)
        except Exception as error:
            self._parts.put(error)


def _chunks(nodes: list[Node]) -> Iterator[tuple[int, list[Node]]]:
    """Runs of entries in file order, each with the position of its first."""
    first = size = 0
    for end, node in enumerate(nodes, 1):
        size += node.size
        if size >= _CHUNK_BYTES:
            yield first, nodes[first:end]
            first, size = end, 0
    if first < len(nodes):
        yield first, nodes[first:]


def _lines(session: Session, nodes: list[Node]) -> Iterator[bytes]:
    """One line for each entry, in blocks of bounded size. Sound lines are copied without a look at them."""
    start, end = nodes[0].start, nodes[-1].start + nodes[-1].size
    source = session.source
    if (
        source is None
        or nodes[-1] in session.unsaved
        or nodes[-1].line - nodes[0].line != len(nodes) - 1
        or sum([node.size for node in nodes]) != end - start
        or not session.tree.bridged.isdisjoint(nodes)
        or (session.blob_folders and b'"blob:sha256:' in source.read(start, end - start))
    ):
        data = b"\n".join([*map(session.line, nodes), b""])
        yield from (data[at : at + _PART_BYTES] for at in range(0, len(data), _PART_BYTES))
        return
    for at in range(start, end, _PART_BYTES):
        data = source.read(at, min(_PART_BYTES, end - at))
        yield data + b"\n" if at + _PART_BYTES >= end and not data.endswith(b"\n") else data
