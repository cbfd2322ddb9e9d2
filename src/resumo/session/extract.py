"""A part of a session's tree as a chain of its own."""

from collections.abc import Iterable, Iterator

from resumo.session.jsonl import encode
from resumo.session.session import Session
from resumo.session.tree import Node


def lines_of(session: Session, nodes: Iterable[Node]) -> Iterator[bytes]:
    """The lines of `nodes`, which come parents first, linked past the entries that were left out.

    A compaction whose first kept entry was left out keeps from the next one, so the context stays the same.
    """
    kept: dict[Node, None] = dict.fromkeys(nodes)
    nearest: dict[Node | None, Node | None] = {None: None}

    def nearest_kept(node: Node | None) -> Node | None:
        skipped = []
        while node is not None and node not in kept and node not in nearest:
            skipped.append(node)
            node = node.parent
        found = nearest.get(node, node)
        nearest.update(dict.fromkeys(skipped, found))
        return found

    for node in kept:
        changes = {}
        if (parent := nearest_kept(node.parent)) is not node.parent:
            changes["parentId"] = parent.id if parent else None
        if node.type == "compaction":
            first = session.tree.by_id.get(str(session.entry(node).get("firstKeptEntryId")))
            if first and first not in kept:
                changes["firstKeptEntryId"] = _first_kept_below(first, node, kept).id
        yield encode({**session.entry(node), **changes}) if changes else session.line(node)


def _first_kept_below(first: Node, compaction: Node, kept: dict[Node, None]) -> Node:
    below, node = compaction, compaction.parent
    while node is not None and node is not first:
        below = node if node in kept else below
        node = node.parent
    return below if node else compaction
