"""The entries and header fields that a session holds for its owner alone."""

from resumo.formats.subagents import SUBAGENT
from resumo.session.jsonl import Json
from resumo.session.session import LEAF_MARK, RENAMES, Session
from resumo.session.tree import Node
from resumo.session.values import as_object, as_objects

_PUBLIC_HEADER = ("type", "version", "id", "timestamp", "cwd")
_PRIVATE_TYPES = ("credential_pin", "context_change", "label", *RENAMES)
"""Accounts, and the history of labels and titles, of which only the outcome is shared."""
_PUBLIC_STATE = (SUBAGENT, "user_todo_edit", LEAF_MARK)
"""The `custom` entries that a hand-off needs. The rest are the state of extensions."""
_EXECUTIONS = ("bashExecution", "pythonExecution")


def public_header(session: Session) -> Json:
    header = {key: value for key, value in session.header.items() if key in _PUBLIC_HEADER}
    if "title" in session.header and session.title:
        header["title"] = session.title
    return header


def is_private(session: Session, node: Node) -> bool:
    may_be = node.type in _PRIVATE_TYPES or node.type == "custom" or node.role in _EXECUTIONS
    return may_be and _is_private(session.entry(node))


def take_private_entries(entry: Json) -> list[Json]:
    """Take them out of the sub-agent's transcript that this entry holds, if it holds one."""
    if entry.get("customType") != SUBAGENT or not (data := as_object(entry.get("data"))):
        return []
    entries = as_objects(data.get("entries"))
    data["entries"] = [inner for inner in entries if not _is_private(inner)]
    nested = [taken for inner in data["entries"] for taken in take_private_entries(inner)]
    return [*filter(_is_private, entries), *nested]


def _is_private(entry: Json) -> bool:
    if entry.get("type") == "custom":
        return entry.get("customType") not in _PUBLIC_STATE
    excluded = as_object(entry.get("message")).get("excludeFromContext")
    return entry.get("type") in _PRIVATE_TYPES or bool(excluded)
