"""Making messages, and reading the ones that other programs made."""

from resumo.session.clock import now_ms, to_ms
from resumo.session.jsonl import Json
from resumo.session.usage import usage_field
from resumo.session.values import as_objects, as_text


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def image_block(data: str, mime_type: str) -> Json:
    return {"type": "image", "data": data, "mimeType": mime_type}


def user_message(text: str, *more: Json) -> Json:
    return {"role": "user", "content": [text_block(text), *more], "timestamp": now_ms()}


def untimed_reply(content: list[Json], stop_reason: str, *, api: str, provider: str, model: str) -> Json:
    """With every field that the other agents need but the time, and no usage yet."""
    origin = {"api": api, "provider": provider, "model": model}
    return {
        "role": "assistant",
        "content": content,
        **origin,
        "usage": usage_field(),
        "stopReason": stop_reason,
    }


def tool_result(
    call: Json, content: list[Json], *, is_error: bool = False, details: Json | None = None
) -> Json:
    result = {"role": "toolResult", "toolCallId": call.get("id"), "toolName": call.get("name")}
    extras = {"details": details} if details else {}
    return {**result, "content": content, **extras, "isError": is_error, "timestamp": now_ms()}


def model_change(provider: str, model: str) -> Json:
    """The entry's fields in both spellings: xcsh and oh-my-pi read the first, pi the other two."""
    return {"model": f"{provider}/{model}", "provider": provider, "modelId": model}


def blocks(message: Json) -> list[Json]:
    """A message's content as a list of blocks, also when it is stored as a string or is missing."""
    content = message.get("content")
    return [text_block(content)] if isinstance(content, str) else as_objects(content)


def text_of(message: Json) -> str:
    return "\n".join(as_text(block.get("text")) for block in blocks(message) if block.get("type") == "text")


def tool_calls(message: Json) -> list[Json]:
    return [block for block in blocks(message) if block.get("type") == "toolCall"]


def message_of(entry: Json) -> Json | None:
    """The message that an entry stands for, if any. A compaction gives its summary."""

    def made(role: str, *fields: str) -> Json:
        kept = {field: entry[field] for field in fields if field in entry}
        return {"role": role, **kept, "timestamp": to_ms(entry.get("timestamp"))}

    match entry:
        case {"type": "message", "message": {"role": str()} as message}:
            return dict(message)
        case {"type": "custom_message"}:
            return made("custom", "customType", "content", "display", "details", "attribution")
        case {"type": "branch_summary", "summary": str(summary)} if summary:
            return made("branchSummary", "summary", "fromId")
        case {"type": "compaction"}:
            return made("compactionSummary", "summary", "tokensBefore", "shortSummary")
    return None
