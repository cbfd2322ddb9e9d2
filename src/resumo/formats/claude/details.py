"""What a tool's result means for a viewer: a diff, an exit code, the todo list."""

import re
from collections.abc import Iterator

from resumo.formats import parts
from resumo.session.diffs import DiffLine, diff_text
from resumo.session.jsonl import Json
from resumo.session.messages import text_of
from resumo.session.values import as_number, as_object, as_objects, as_text

Tasks = dict[str, tuple[object, object]]
"""The subject and status of each task that `TaskCreate` made, by id."""


def details_of(call: Json, result: Json, shown: Json, tasks: Tasks) -> tuple[Json, Tasks]:
    """The details, and the tasks after the call. `shown` is the record's `toolUseResult`."""
    arguments = call["arguments"]
    if call["name"] == "Bash":
        return _exit_code(result, shown), tasks
    if result["isError"]:
        return {}, tasks
    match call["name"]:
        case "TodoWrite":
            todos = as_objects(arguments.get("todos"))
            return parts.todo_details((todo.get("content"), todo.get("status")) for todo in todos), tasks
        case "TaskCreate":
            task_id = as_text(as_object(shown.get("task")).get("id")) or str(len(tasks) + 1)
            tasks = {**tasks, task_id: (arguments.get("subject"), "pending")}
        case "TaskUpdate" if (task_id := as_text(arguments.get("taskId"))) in tasks:
            subject, status = tasks[task_id]
            tasks = {**tasks, task_id: (arguments.get("subject", subject), arguments.get("status", status))}
        case _:
            diff = diff_text([list(_diff_lines(hunk)) for hunk in as_objects(shown.get("structuredPatch"))])
            return {"diff": diff} if diff else {}, tasks
    return parts.todo_details(task for task in tasks.values() if task[1] != "deleted"), tasks


def _exit_code(result: Json, shown: Json) -> Json:
    if result["isError"]:
        stated = re.match(r"(?:Error: )?Exit code (\d{1,3})\b", text_of(result))
        return {"exitCode": int(stated[1])} if stated else {}
    # A status that Claude Code takes as harmless, such as grep's 1, is described and not given.
    unknown = any(shown.get(key) for key in ("interrupted", "backgroundTaskId", "returnCodeInterpretation"))
    return {"exitCode": 0} if "stdout" in shown and not unknown else {}


def _diff_lines(hunk: Json) -> Iterator[DiffLine]:
    old, new = int(as_number(hunk.get("oldStart"))), int(as_number(hunk.get("newStart")))
    lines = hunk.get("lines")
    for line in map(as_text, lines if isinstance(lines, list) else []):
        sign = line[:1] or " "
        if sign in "+- ":  # not "\ No newline at end of file"
            yield sign, new if sign == "+" else old, line[1:]
            old, new = old + (sign != "+"), new + (sign != "-")
