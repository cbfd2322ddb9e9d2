"""Cuts the tree into pieces, the units in which the page is drawn and its branches are switched."""

from collections.abc import Iterator

from msgspec import Struct

from resumo.session.tree import Node, Tree

_USUAL_ENTRIES = 60
_MOST_ENTRIES = 600


class Piece(Struct):
    """A chain of entries with no fork inside it."""

    parent: int
    """The position of the piece that it follows, or -1."""
    nodes: list[Node]
    active: bool


def pieces_of(tree: Tree, branch: list[Node]) -> Iterator[Piece]:
    """Every node once: first the pieces of `branch`, in order, then the others, parents first."""
    children = tree.children()
    active = set(branch)
    for forked in children.values():
        if len(forked) > 1:
            forked.sort(key=active.__contains__)  # the last is taken first
    waiting = [(-1, root) for root in children.get(None, [])]
    position = 0
    while waiting:
        parent, node = waiting.pop()
        nodes = [node]
        while len(followers := children.get(node, [])) == 1:
            node = followers[0]
            # A long piece ends before a message, so that calls stay with their results.
            size = len(nodes)
            if size >= _USUAL_ENTRIES and (node.role in ("user", "assistant") or size >= _MOST_ENTRIES):
                break
            nodes.append(node)
        yield Piece(parent, nodes, nodes[0] in active)
        waiting += [(position, follower) for follower in followers]
        position += 1
