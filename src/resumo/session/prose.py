"""Parts of messages as plain text, for every place that writes a conversation out."""

import re

from resumo.session.jsonl import Json, encode
from resumo.session.values import as_object, as_text

_SUBJECT_ARGUMENTS = (
    "command",
    "cmd",
    "pattern",
    "path",
    "file_path",
    "query",
    "url",
    "description",
    "input",
)


def fenced(text: str, language: str = "") -> str:
    """A code block whose fence is longer than any run of backticks in it."""
    fence = "`" + max(re.findall("```+", text), key=len, default="``")
    return f"{fence}{language}\n{text.removesuffix(chr(10))}\n{fence}"


def file_text(path: str, content: str) -> str:
    return f'<file path="{path}">\n{content}\n</file>'


def value_text(value: object) -> str:
    return value if isinstance(value, str) else encode(value).decode()


def call_subject(call: Json) -> str:
    """The argument that says most about a tool call: its command, its path and so on."""
    arguments = as_object(call.get("arguments"))
    subject = next((arguments[name] for name in _SUBJECT_ARGUMENTS if arguments.get(name)), "")
    return " ".join(map(value_text, subject)) if isinstance(subject, list) else value_text(subject)


def execution_text(message: Json) -> str:
    """A command or some Python that the user ran: the code, its output, and how it ended."""
    is_python = message.get("role") == "pythonExecution"
    code = as_text(message.get("code" if is_python else "command"))
    output = as_text(message.get("output"))
    parts = [
        "Ran:",
        fenced(code, "python" if is_python else "sh"),
        fenced(output) if output else "(no output)",
    ]
    return "\n".join([*parts, *execution_notes(message)])


def execution_notes(message: Json) -> list[str]:
    notes = []
    if message.get("cancelled"):
        notes.append("(cancelled)")
    elif message.get("exitCode"):
        notes.append(f"Command exited with code {message['exitCode']}")
    if message.get("truncated"):
        notes.append("(output truncated)")
    return notes
