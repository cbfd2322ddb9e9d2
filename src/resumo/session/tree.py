"""The tree of entries, as an index: ids, links and byte ranges, without the bodies."""

from msgspec import Struct

from resumo.session.jsonl import Damage
from resumo.session.usage import Usage


class Node(Struct, eq=False):
    """Where an entry is and what kind it is. `Session.entry` gives its body."""

    # Not `gc=False`: only for tracked objects does Python free a long chain without recursing.

    id: str
    parent: "Node | None"
    type: str
    role: str
    """The message's role, or empty for other entries."""
    tool: str
    """The tool that a result is from, else empty."""
    usage: Usage | None
    line: int
    start: int
    size: int

    def __repr__(self) -> str:
        return f"Node({self.id!r}, {self.role or self.type})"


class Tree:
    """Nodes in file order. Every walk up through `parent` ends, whatever the file says."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.by_id: dict[str, Node] = {}
        self.bridged: set[Node] = set()
        """Nodes whose `parent` is not the one that their line names."""

    @property
    def leaf(self) -> Node | None:
        return self.nodes[-1] if self.nodes else None

    def add(self, node: Node) -> None:
        self.nodes.append(node)
        self.by_id[node.id] = node

    def children(self) -> dict[Node | None, list[Node]]:
        """Each node's children, oldest first. Roots are under None."""
        children: dict[Node | None, list[Node]] = {}
        for node in self.nodes:
            children.setdefault(node.parent, []).append(node)
        return children

    def mend(self, unresolved: dict[Node, str], damage: list[Damage]) -> None:
        """Settle repeated ids, and the parent ids in `unresolved` that no earlier entry had."""
        previous: Node | None = None
        for node in self.nodes:
            if (holder := self.by_id[node.id]) is not node:
                damage.append(Damage(holder.line, f"repeats the id {node.id} of line {node.line}"))
            if node.parent:
                node.parent = self.by_id[node.parent.id]
            elif node in unresolved:
                node.parent = self.by_id.get(unresolved[node])
                if not node.parent:
                    self._bridge(node, previous, "its parent is missing", damage)
            previous = node
        self._cut_cycles(damage)

    def _cut_cycles(self, damage: list[Damage]) -> None:
        rooted: set[Node] = set()
        previous: Node | None = None
        for first in self.nodes:
            walked: dict[Node, None] = {}
            node: Node | None = first
            while node and node not in rooted and node not in walked:
                walked[node] = None
                node = node.parent
            if node and node in walked:
                path = list(walked)
                oldest = min(path[path.index(node) :], key=lambda member: member.start)
                self._bridge(oldest, previous, "its parents form a cycle", damage)
            rooted.update(walked)
            previous = first

    def _bridge(self, node: Node, parent: Node | None, problem: str, damage: list[Damage]) -> None:
        node.parent = parent
        self.bridged.add(node)
        outcome = f"joined to line {parent.line}" if parent else "taken as the start"
        damage.append(Damage(node.line, f"{problem}; {outcome}"))


def path_to(node: Node | None) -> list[Node]:
    """The branch from its root down to `node`."""
    path = []
    while node is not None:
        path.append(node)
        node = node.parent
    path.reverse()
    return path
