"""One pass over version 3 lines that builds the tree and decodes no message text."""

from collections.abc import Iterable
from sys import intern

import msgspec
from msgspec import Struct

from resumo.session.jsonl import Damage, Json, records_in
from resumo.session.tree import Node, Tree
from resumo.session.usage import Usage, read_usage
from resumo.session.values import as_object, as_text


class _MessageHead(Struct, gc=False, rename="camel"):
    role: str = ""
    tool_name: str = ""
    usage: Usage | None = None


class _EntryHead(Struct, gc=False, rename="camel"):
    type: str
    id: str
    parent_id: str | None
    message: _MessageHead = msgspec.field(default_factory=_MessageHead)
    usage: Usage | None = None


_decode_head = msgspec.json.Decoder(_EntryHead).decode


def build_tree(lines: Iterable[tuple[int, int, bytes]], damage: list[Damage]) -> Tree:
    """Index the entries among `lines`, as `read_lines` gives them, and bridge the gaps between them."""
    tree = Tree()
    nodes, by_id = tree.nodes, tree.by_id
    unresolved: dict[Node, str] = {}

    def add_unusual(number: int, offset: int, line: bytes) -> None:
        for start, size, record in records_in(line, number, damage):
            if not (as_text(record.get("type")) and as_text(record.get("id"))) or record["type"] == "session":
                damage.append(Damage(number, "not an entry, skipped"))
                continue
            parent_id = record.get("parentId", "" if nodes else None)
            node = node_for(record, by_id.get(as_text(parent_id)), number, offset + start, size)
            if node.parent is None and parent_id is not None:
                unresolved[node] = as_text(parent_id)
            tree.add(node)

    # This loop is most of the time it takes to open a large session, so it makes no calls of its own.
    for number, offset, line in lines:
        try:
            head = _decode_head(line)
            parent = None if head.parent_id is None else by_id[head.parent_id]
        except (ValueError, KeyError, RecursionError):
            add_unusual(number, offset, line)
            continue
        message = head.message
        by_id[head.id] = node = Node(
            head.id,
            parent,
            intern(head.type),
            intern(message.role),
            intern(message.tool_name),
            message.usage or head.usage,
            number,
            offset,
            len(line),
        )
        nodes.append(node)

    if unresolved or len(by_id) < len(nodes):
        tree.mend(unresolved, damage)
    return tree


def node_for(entry: Json, parent: Node | None, line: int, start: int, size: int) -> Node:
    """The node of an entry that is already decoded."""
    message = as_object(entry.get("message"))
    role, tool = as_text(message.get("role")), as_text(message.get("toolName"))
    usage = message.get("usage") or entry.get("usage")
    return Node(
        entry["id"],
        parent,
        entry["type"],
        role,
        tool,
        read_usage(usage) if usage else None,
        line,
        start,
        size,
    )
