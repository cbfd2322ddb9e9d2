"""The `todo_write` tool. The model sends the whole list each time; the result records it as xcsh does."""

from itertools import count
from typing import Literal

from msgspec import Struct

from resumo.agent.tool import Tool, ToolContext, ToolResult
from resumo.session.jsonl import Json


class Task(Struct):
    content: str
    status: Literal["pending", "in_progress", "completed", "abandoned"] = "pending"


class Phase(Struct):
    name: str
    tasks: list[Task]


class Arguments(Struct):
    phases: list[Phase]


def todo_write(arguments: Arguments, context: ToolContext) -> ToolResult:
    tasks = [task for phase in arguments.phases for task in phase.tasks]
    unfinished = [task for task in tasks if task.status in ("pending", "in_progress")]
    current = min(unfinished, key=lambda task: task.status != "in_progress", default=None)
    for task in unfinished:  # exactly one open task is in progress
        task.status = "in_progress" if task is current else "pending"

    numbers = count(1)
    phases: list[Json] = [
        {
            "id": f"phase-{number}",
            "name": phase.name,
            "tasks": [
                {"id": f"task-{next(numbers)}", "content": task.content, "status": task.status}
                for task in phase.tasks
            ],
        }
        for number, phase in enumerate(arguments.phases, 1)
    ]
    text = f"{len(unfinished)} of {len(tasks)} tasks open." + (f" Now: {current.content}" if current else "")
    return ToolResult(
        text, details={"phases": phases, "storage": "session" if context.session.path else "memory"}
    )


TODO_WRITE = Tool(
    "todo_write",
    "Keep the todo list that the user sees, for work of three steps or more. Send the whole list each time, "
    "with one task in progress, and update it as soon as a task is done.",
    Arguments,
    todo_write,
)
