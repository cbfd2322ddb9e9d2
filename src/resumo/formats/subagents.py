"""The transcripts of sub-agents, each as `{toolCallId, name, entries}` with the entries of one branch.

Claude Code's are part of the converted session, as the `data` of `custom` entries of type `SUBAGENT`.
xcsh and oh-my-pi keep theirs as session files in the artifact folder.
"""

from collections.abc import Iterator

from resumo.errors import ResumoError
from resumo.files import regular_files
from resumo.formats.opening import open_file
from resumo.session.jsonl import Damage, Json
from resumo.session.messages import tool_calls
from resumo.session.session import Session
from resumo.session.values import as_object, as_objects, as_text

SUBAGENT = "resumo.subagent"


def stored_subagents(session: Session) -> Iterator[Json]:
    """Those in the artifact folder, nested ones included. One that cannot be read is added to the damage.

    `toolCallId` is None if the call is not known. A nested sub-agent's names a call of its parent's.
    """
    if session.artifacts is None or session.agent in ("claude", "codex"):
        return
    paths = [path for path in regular_files(session.artifacts, []) if path.suffix == ".jsonl"]
    callers = _callers(session) if paths else {}
    for path in sorted(paths, key=lambda path: (len(path.parts), path.stem.count("."), path.stem)):
        try:
            subagent = open_file(path)
        except ResumoError as error:
            if (
                damage := Damage(None, f"a sub-agent's transcript was not read. {error}")
            ) not in session.damage:
                session.damage.append(damage)
            continue
        callers = _callers(subagent) | callers
        own_name = path.stem.rpartition(".")[2]
        call_id = callers.get(path.stem) or callers.get(own_name.lstrip("0123456789").removeprefix("-"))
        yield {"toolCallId": call_id, "name": path.stem, "entries": list(subagent.entries(subagent.branch()))}


def _callers(session: Session) -> dict[str, str]:
    """Call ids by sub-agent: by the file name that a result gives, and by the name that a call asks for."""
    asked, given = {}, {}
    for node in session.tree.nodes:
        if node.tool == "task":
            result = session.message(node)
            details = as_object(result.get("details"))
            for task in as_objects(details.get("results")) + as_objects(details.get("progress")):
                given[as_text(task.get("id"))] = as_text(result.get("toolCallId"))
        elif node.role == "assistant" and b'"task"' in session.line(node):
            for call in tool_calls(session.message(node)):
                for task in as_objects(as_object(call.get("arguments")).get("tasks")):
                    asked[as_text(task.get("id") or task.get("name"))] = as_text(call.get("id"))
    return asked | given
