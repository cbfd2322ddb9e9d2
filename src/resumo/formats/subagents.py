"""The transcripts of sub-agents, each as `{toolCallId, name, entries}` with the entries of one branch.

Claude Code's are part of the converted session, as the `data` of `custom` entries of type `SUBAGENT`.
xcsh and oh-my-pi keep theirs as session files in the artifact folder.
"""

from collections.abc import Iterator
from pathlib import Path

from resumo.errors import ResumoError
from resumo.files import regular_files
from resumo.formats.opening import open_file
from resumo.session.jsonl import Damage, Json
from resumo.session.messages import tool_calls
from resumo.session.session import Session
from resumo.session.values import as_object, as_objects, as_text

SUBAGENT = "resumo.subagent"

# Damage is shown in shared pages, and a transcript's name says what a turn that stayed behind was about.
UNREADABLE = Damage(None, "a sub-agent's transcript could not be read")


def stored_subagents(session: Session) -> Iterator[Json]:
    """Those in the artifact folder, nested ones included. One that cannot be read is added to the damage.

    `toolCallId` is None if the call is not known. A nested sub-agent's names a call of its parent's.
    """
    return (data for _, data in stored_with_paths(session))


def stored_with_paths(session: Session) -> Iterator[tuple[Path, Json]]:
    """As `stored_subagents`, each with its path within the artifact folder, less the ending."""
    if (folder := session.artifacts) is None or session.agent in ("claude", "codex"):
        return
    paths = [path for path in regular_files(folder, []) if path.suffix == ".jsonl"]
    callers = _callers(session) if paths else {}
    for path in sorted(paths, key=lambda path: (len(path.parts), path.stem.count("."), path.stem)):
        try:
            subagent = open_file(path)
        except ResumoError:
            if UNREADABLE not in session.damage:
                session.damage.append(UNREADABLE)
            continue
        callers = _callers(subagent) | callers
        own_name = path.stem.rpartition(".")[2]
        call_id = callers.get(path.stem) or callers.get(own_name.lstrip("0123456789").removeprefix("-"))
        entries = list(subagent.entries(subagent.branch()))
        data = {"toolCallId": call_id, "name": path.stem, "entries": entries}
        yield path.relative_to(folder).with_suffix(""), data


def reported_names(message: Json) -> list[str]:
    """The names of the files in which a `task` result says that its sub-agents worked, less the ending."""
    details = as_object(message.get("details")) if message.get("toolName") == "task" else {}
    tasks = as_objects(details.get("results")) + as_objects(details.get("progress"))
    return [as_text(task.get("id")) for task in tasks]


def _callers(session: Session) -> dict[str, str]:
    """Call ids by sub-agent: by the file name that a result gives, else by the name that a call asks for."""
    asked: list[tuple[str, str]] = []
    given: dict[str, str] = {}
    for node in session.tree.nodes:
        if node.tool == "task":
            result = session.message(node)
            given |= dict.fromkeys(reported_names(result), as_text(result.get("toolCallId")))
        elif node.role == "assistant" and b'"task"' in session.line(node):
            for call in tool_calls(session.message(node)):
                for task in as_objects(as_object(call.get("arguments")).get("tasks")):
                    asked.append((as_text(task.get("id") or task.get("name")), as_text(call.get("id"))))
    reported = set(given.values())
    return dict(asked) | {name: call_id for name, call_id in asked if call_id not in reported} | given
