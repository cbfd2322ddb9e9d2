"""The todo list, which has no entry of its own: it is the last state that a tool wrote on the branch."""

from resumo.session.context import ancestry
from resumo.session.jsonl import Json
from resumo.session.session import Session
from resumo.session.values import as_object, as_objects

# In order: xcsh's, oh-my-pi's, Claude Code's three, and Codex's.
_TOOLS = ("todo_write", "todo", "TodoWrite", "TaskCreate", "TaskUpdate", "update_plan")


def recorded_todos(session: Session) -> list[Json]:
    """The phases of the list as last written, each with its `tasks`."""
    for node in ancestry(session.tree.leaf):
        state: Json = {}
        if node.tool in _TOOLS:
            result = session.message(node)
            details = as_object(result.get("details"))
            state = {} if result.get("isError") or details.get("op") == "view" else details
        elif node.type == "custom":
            entry = session.entry(node)
            state = as_object(entry.get("data")) if entry.get("customType") == "user_todo_edit" else {}
        if isinstance(state.get("phases"), list):
            return as_objects(state["phases"])
    return []


def open_todos(phases: list[Json]) -> list[Json]:
    """What is restored: the phases without finished tasks, and without those left empty."""
    remaining = []
    for phase in phases:
        tasks = as_objects(phase.get("tasks"))
        if tasks := [task for task in tasks if task.get("status") not in ("completed", "abandoned")]:
            remaining.append({**phase, "tasks": tasks})
    return remaining
