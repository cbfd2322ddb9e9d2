"""The current context as plain text, with xcsh's order and headings."""

from collections.abc import Iterator

from resumo.session.briefing import Briefing
from resumo.session.context import Context
from resumo.session.jsonl import Json, encode
from resumo.session.messages import blocks
from resumo.session.prose import execution_text, fenced, file_text, value_text
from resumo.session.values import as_object, as_objects, as_text
from resumo.terminal_text import inert

_INTENT_ARGUMENT = "_i"


def dump(context: Context, briefing: Briefing) -> str:
    """Empty if there are no messages. Escape sequences are dropped, since the text is made to be pasted."""
    conversation = [part for message in context.messages for part in _message(message) if part]
    if not conversation:
        return ""
    return inert("\n\n".join([*_setup(context, briefing), *conversation])) + "\n"


def _setup(context: Context, briefing: Briefing) -> Iterator[str]:
    if briefing.system_prompt:
        yield from ("## System Prompt", briefing.system_prompt)
    yield "## Configuration"
    yield f"Model: {context.model or '(not selected)'}\nThinking Level: {context.thinking_level}"
    if briefing.tools:
        yield "## Available Tools"
    for tool in briefing.tools:
        parameters = encode(tool.parameters).decode()
        yield f'<tool name="{tool.name}">\n{tool.description}\n\nParameters: {parameters}\n</tool>'


def _message(message: Json) -> Iterator[str]:
    match message["role"]:
        case "user" | "developer" | "assistant" as role:
            yield f"## {role.capitalize()}"
            yield from map(_block, blocks(message))
            yield f"({message['stopReason']})" if message.get("stopReason") in ("aborted", "error") else ""
        case "toolResult":
            yield f"### Tool Result: {as_text(message.get('toolName'))}"
            yield "(error)" if message.get("isError") else ""
            for block in blocks(message):
                yield fenced(_block(block)) if block.get("type") == "text" else _block(block)
        case "bashExecution" | "pythonExecution" as role if not message.get("excludeFromContext"):
            yield f"## {role.removesuffix('Execution').capitalize()} Execution"
            yield execution_text(message)
        case "custom" | "hookMessage":
            yield f"## {as_text(message.get('customType')) or 'Custom'}"
            yield from map(_block, blocks(message))
        case "branchSummary" | "compactionSummary" as role:
            yield f"## {role.removesuffix('Summary').capitalize()} Summary"
            yield as_text(message.get("summary"))
        case "fileMention":
            yield "## File Mention"
            for file in as_objects(message.get("files")):
                content = "[Image]" if file.get("image") else as_text(file.get("content"))
                yield file_text(as_text(file.get("path")), content)


def _block(block: Json) -> str:
    match block:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "thinking", "thinking": str(thinking)} if thinking.strip():
            return f"<thinking>\n{thinking}\n</thinking>"
        case {"type": "image"}:
            return "[Image]"
        case {"type": "toolCall"}:
            arguments = block.get("arguments")
            named = {"input": arguments} if isinstance(arguments, str) else as_object(arguments)
            parameters = [
                f'<parameter name="{name}">{value_text(value)}</parameter>'
                for name, value in named.items()
                if name != _INTENT_ARGUMENT
            ]
            return "\n".join([f'<invoke name="{as_text(block.get("name"))}">', *parameters, "</invoke>"])
    return ""
