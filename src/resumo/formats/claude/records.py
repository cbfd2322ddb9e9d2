"""What one record says, taken on its own."""

from collections.abc import Iterator

from resumo.formats import parts
from resumo.formats.chain import Losses
from resumo.formats.claude.attachments import attached
from resumo.formats.claude.tags import split_tags
from resumo.session.jsonl import Json
from resumo.session.messages import blocks, image_block, text_block, text_of
from resumo.session.usage import usage_field
from resumo.session.values import as_number, as_object, as_text


def messages_in(record: Json) -> list[Json]:
    """The conversation in one record, without injected text. A result's `toolName` is empty.

    A prompt that waited in the queue comes from the queue's record too, which is often its only one.
    """
    return [message for message in convert(record, Losses()) if message["role"] != "custom"]


def convert(record: Json, losses: Losses) -> list[Json]:
    message = as_object(record.get("message"))
    match record.get("type"):
        case "assistant":
            messages = [_reply(record, message, losses)]
        case "user" if record.get("isCompactSummary"):
            messages = [parts.summary(text_of(message))]
        case "user":
            messages = _from_user(message, losses, is_meta=bool(record.get("isMeta")))
        case "attachment":
            messages = _from_attachment(as_object(record.get("attachment")), losses)
        case "system" if record.get("subtype") == "local_command":
            messages = _from_user(record, losses)
        case "queue-operation" if record.get("operation") == "enqueue":
            messages = _from_user(record, losses)
        case _:
            return []
    return parts.timed(messages, record)


def _reply(record: Json, message: Json, losses: Losses) -> Json:
    model = as_text(message.get("model"))
    if model == "<synthetic>":  # a notice made locally; as a failed turn it is shown but never replayed
        reason = "error" if record.get("isApiErrorMessage") else "aborted"
        notice = parts.reply([], "anthropic-messages", "anthropic", "")
        return notice | {"stopReason": reason, "errorMessage": text_of(message)}
    reply = parts.reply(list(_reply_blocks(message, losses)), "anthropic-messages", "anthropic", model)
    usage = as_object(message.get("usage"))
    reply["usage"] = usage_field(
        input=int(as_number(usage.get("input_tokens"))),
        output=int(as_number(usage.get("output_tokens"))),
        cache_read=int(as_number(usage.get("cache_read_input_tokens"))),
        cache_write=int(as_number(usage.get("cache_creation_input_tokens"))),
    )
    if message.get("stop_reason") == "max_tokens":
        reply["stopReason"] = "length"
    return reply


def _reply_blocks(message: Json, losses: Losses) -> Iterator[Json]:
    for block in blocks(message):
        match block.get("type"):
            case "text":
                yield text_block(as_text(block.get("text")))
            case "thinking":
                signature = as_text(block.get("signature"))
                signed = {"thinkingSignature": signature} if signature else {}
                yield {"type": "thinking", "thinking": as_text(block.get("thinking")), **signed}
            case "redacted_thinking":
                yield {"type": "redactedThinking", "data": as_text(block.get("data"))}
            case "tool_use":
                yield parts.call_block(block.get("id"), block.get("name"), block.get("input"))
            case _:
                parts.lose(losses, "content", block)


def _text_and_images(content: list[Json], losses: Losses) -> Iterator[Json]:
    for block in content:
        match block:
            case {"type": "text"}:
                yield text_block(as_text(block.get("text")))
            case {"type": "image", "source": {"data": str(data), "media_type": str(mime_type)}}:
                yield image_block(data, mime_type)
            case {"type": "tool_reference", "tool_name": str(name)}:
                yield text_block(name)
            case _:
                parts.lose(losses, "content", block)


def _from_user(message: Json, losses: Losses, *, is_meta: bool = False) -> list[Json]:
    """Results, then injected text and commands, then what the user typed: one record can hold them all."""
    messages, said = [], []
    for block in blocks(message):
        if block.get("type") == "tool_result":
            output = list(_text_and_images(blocks(block), losses))
            messages.append(
                parts.result(block.get("tool_use_id"), output, is_error=block.get("is_error") is True)
            )
        else:
            said.append(block)
    if not said:
        return messages
    content = list(_text_and_images(said, losses))
    if is_meta:
        return [*messages, parts.injected(content)] if content else messages
    typed = []
    for block in content:
        if block["type"] != "text":
            typed.append(block)
            continue
        tagged, text = split_tags(block["text"])
        messages += tagged
        if text:
            typed.append(text_block(text))
    return [*messages, {"role": "user", "content": typed}] if typed else messages


def _from_attachment(attachment: Json, losses: Losses) -> list[Json]:
    if attachment.get("type") != "queued_command":
        return attached(attachment, losses)
    return _from_user({"content": attachment.get("prompt")}, losses, is_meta=bool(attachment.get("isMeta")))
