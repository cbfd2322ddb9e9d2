"""The version 3 messages and result details that other agents' records are turned into."""

from collections.abc import Iterable

from resumo.formats.chain import Losses
from resumo.session.clock import to_ms
from resumo.session.jsonl import Json
from resumo.session.messages import untimed_reply
from resumo.session.values import as_text


def reply(content: list[Json], api: str, provider: str, model: str) -> Json:
    calls = any(block["type"] == "toolCall" for block in content)
    return untimed_reply(content, "toolUse" if calls else "stop", api=api, provider=provider, model=model)


def interruption(reply: Json) -> Json:
    """Makes an empty reply the mark of a turn that the user stopped. It is shown, and never replayed."""
    return reply | {"stopReason": "aborted", "errorMessage": "Interrupted by the user."}


def extend_reply(message: Json, piece: Json) -> None:
    """Both agents write one response as several records."""
    message["content"] += piece["content"]
    if message["stopReason"] == "stop" or piece["stopReason"] == "length":
        message["stopReason"] = piece["stopReason"]


def call_block(call_id: object, name: object, arguments: object) -> Json:
    """Arguments that are not an object are kept under `input`."""
    if not isinstance(arguments, dict):
        arguments = {} if arguments is None else {"input": arguments}
    return {"type": "toolCall", "id": as_text(call_id), "name": as_text(name), "arguments": arguments}


def result(call_id: object, content: list[Json], *, is_error: bool = False) -> Json:
    """Neither agent records the tool's name with its result: that comes from the call."""
    call = {"toolCallId": as_text(call_id), "toolName": ""}
    return {"role": "toolResult", **call, "content": content, "isError": is_error}


def injected(content: str | list[Json]) -> Json:
    """Text that the agent put before the model as if the user had said it."""
    return {"role": "custom", "customType": "injected", "content": content, "display": False}


def command(text: str) -> Json:
    """A slash command that is no prompt."""
    return {"role": "custom", "customType": "command", "content": text, "display": True}


def execution(command: str, output: str) -> Json:
    """A shell command that the user ran."""
    flags = {"cancelled": False, "truncated": False}
    return {"role": "bashExecution", "command": command, "output": output, **flags}


def summary(text: str) -> Json:
    return {"role": "compactionSummary", "summary": text, "tokensBefore": 0}


def timed(messages: list[Json], record: Json) -> list[Json]:
    for message in messages:
        message["timestamp"] = to_ms(record.get("timestamp"))
    return messages


def lose(losses: Losses, what: str, value: Json) -> None:
    """Count a record or block of a type that has no counterpart."""
    losses[f"{what} of type {as_text(value.get('type'))[:60] or 'unknown'}"] += 1


def between_tags(text: str, tag: str) -> str:
    """From the first opening tag to the last closing one, since the text inside is not escaped."""
    inside = text.partition(f"<{tag}>")[2]
    return inside.rpartition(f"</{tag}>")[0] if f"</{tag}>" in inside else inside


def todo_details(items: Iterable[tuple[object, object]]) -> Json:
    """The state of a todo list, from each item's text and status."""
    tasks = [
        {
            "id": f"task-{number}",
            "content": as_text(content),
            "status": status if status in ("in_progress", "completed") else "pending",
        }
        for number, (content, status) in enumerate(items, 1)
    ]
    return {"phases": [{"id": "phase-1", "name": "Tasks", "tasks": tasks}] if tasks else []}
