"""What one record says, taken on its own. Only response items count: the events repeat them."""

import re
from collections.abc import Iterator

from resumo.formats import parts
from resumo.formats.chain import Losses
from resumo.formats.codex.tools import parsed, shell_output
from resumo.session.jsonl import Json, encode
from resumo.session.messages import blocks, image_block, text_block
from resumo.session.values import as_object, as_objects, as_text

_INJECTED = (
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<skill>",
    "<subagent_notification>",
)


def messages_in(record: Json) -> list[Json]:
    """The conversation in one record, without injected text. A result's `toolName` is empty."""
    return [message for message in convert(record, Losses()) if message["role"] != "custom"]


def convert(record: Json, losses: Losses) -> list[Json]:
    match record:
        case {"type": "response_item", "payload": dict(item)}:
            messages = item_messages(item, losses)
        case {"type": "compacted", "payload": {"message": str(text)}} if text:
            messages = [parts.summary(text)]
        case {"type": str()} if "payload" not in record:  # the flat shape
            messages = item_messages(record, losses)
        case _:
            return []
    return parts.timed(messages, record)


def item_messages(item: Json, losses: Losses) -> list[Json]:
    call_id = item.get("call_id") or item.get("id")
    match item.get("type"):
        case "message":
            return _said(item.get("role"), list(_text_and_images(blocks(item), losses)))
        case "reasoning":
            return [reply(_thinking(item))]
        case "function_call" | "tool_search_call":
            name = item.get("name", "tool_search")
            return [reply(parts.call_block(call_id, name, parsed(item.get("arguments"))))]
        case "custom_tool_call":
            return [reply(parts.call_block(call_id, item.get("name"), as_text(item.get("input"))))]
        case "local_shell_call":
            return [reply(parts.call_block(call_id, "local_shell", item.get("action")))]
        case "function_call_output" | "custom_tool_call_output":
            return [_result(call_id, item.get("output"), losses)]
        case "tool_search_output":
            return [parts.result(call_id, [text_block(encode(item.get("tools")).decode())])]
        case "web_search_call":  # run by the server, so no output follows
            call = parts.call_block(call_id, "web_search", item.get("action"))
            return [reply(call), parts.result(call_id, [text_block(as_text(item.get("status")))])]
        case "image_generation_call" if image := as_text(item.get("result")):
            call = parts.call_block(call_id, "image_generation", item.get("revised_prompt"))
            return [reply(call), parts.result(call_id, [image_block(image, "image/png")])]
        case "ghost_snapshot":
            return []
    parts.lose(losses, "items", item)
    return []


def reply(*content: Json) -> Json:
    return parts.reply(list(content), "openai-codex-responses", "openai", "")


def _thinking(item: Json) -> Json:
    texts = (
        as_text(part.get("text")) for key in ("summary", "content") for part in as_objects(item.get(key))
    )
    signed = {"thinkingSignature": encode(item).decode()} if item.get("encrypted_content") else {}
    return {"type": "thinking", "thinking": "\n\n".join(texts), **signed}


def _text_and_images(content: list[Json], losses: Losses) -> Iterator[Json]:
    for block in content:
        match block:
            case {"type": "input_text" | "output_text" | "text"}:
                yield text_block(as_text(block.get("text")))
            case {"image_url": str(url)} if start := re.match(r"data:([^;,]{1,100});base64,", url):
                yield image_block(url[start.end() :], start[1])
            case _:
                parts.lose(losses, "content", block)


def _said(role: object, content: list[Json]) -> list[Json]:
    if not content:
        return []
    if role == "assistant":
        return [reply(*content)]
    if role != "user":
        return [parts.injected(content)]
    messages, typed = [], []
    for block in content:
        text = block.get("text", "").lstrip()
        if text.startswith(_INJECTED):
            messages.append(parts.injected(block["text"]))
        elif text.startswith("<user_shell_command>"):
            output, code = shell_output(parts.between_tags(text, "result").strip("\n"))
            command = text.partition("<command>")[2].partition("</command>")[0].strip()
            messages.append(parts.execution(command, output) | ({} if code is None else {"exitCode": code}))
        elif not re.fullmatch(r"</?image( name=[^\n>]*)?>", text):  # put around each image
            typed.append(block)
    return [*messages, {"role": "user", "content": typed}] if typed else messages


def _result(call_id: object, output: object, losses: Losses) -> Json:
    content = list(_text_and_images(blocks(as_object(output) or {"content": output}), losses))
    code = None
    if content and content[0]["type"] == "text":
        content[0]["text"], code = shell_output(content[0]["text"])
    failed = bool(code) or any(block.get("text", "").startswith("Script failed\n") for block in content[:1])
    result = parts.result(call_id, content, is_error=failed)
    return result if code is None else result | {"details": {"exitCode": code}}
