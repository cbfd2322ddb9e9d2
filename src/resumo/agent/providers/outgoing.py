"""A briefing and a prepared history, in pydantic-ai's types."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import msgspec
from pybase64 import b64decode
from pydantic_ai import messages as ai
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from resumo.agent.providers.endpoint import Endpoint
from resumo.agent.providers.signatures import MessageItem, ReasoningDetail, ReasoningItem
from resumo.session.briefing import Briefing
from resumo.session.jsonl import Json
from resumo.terminal_text import well_formed

_Part = ai.TextPart | ai.ThinkingPart | ai.ToolCallPart


def request_parameters(briefing: Briefing) -> ModelRequestParameters:
    tools = [
        ToolDefinition(
            name=tool.name,
            description=tool.description,
            parameters_json_schema={"type": "object", "properties": {}, **tool.parameters},
            strict=False,  # strict mode would make optional arguments required
        )
        for tool in briefing.tools
    ]
    prompt = well_formed(briefing.system_prompt)
    instructions = [ai.InstructionPart(prompt)] if prompt.strip() else []
    return ModelRequestParameters(function_tools=tools, instruction_parts=instructions)


def model_messages(history: list[Json], endpoint: Endpoint) -> list[ai.ModelMessage]:
    messages: list[ai.ModelMessage] = []
    item_ids: set[str] = set()
    for is_reply, group in groupby(history, lambda message: message["role"] == "assistant"):
        if is_reply:
            parts = list(_response_parts(next(group)["content"], endpoint))
            if endpoint.api == "openai-responses":
                parts = _without_repeats(parts, item_ids)
            messages.append(ai.ModelResponse(parts, provider_name=endpoint.provider))
        else:
            messages.append(ai.ModelRequest([_request_part(message) for message in group]))
    return messages


def _without_repeats(parts: list[_Part], seen: set[str]) -> list[_Part]:
    """OpenAI refuses an item's id the second time, and a damaged file can hold a reply twice."""
    ids = [item_id for item_id, _ in groupby(part.id for part in parts) if item_id]
    is_new = seen.isdisjoint(ids) and len(set(ids)) == len(ids)
    seen.update(ids)
    return parts if is_new else [replace(part, id=None) for part in parts if part.part_kind != "thinking"]


def _request_part(message: Json) -> ai.UserPromptPart | ai.ToolReturnPart:
    content = _content(message["content"])
    if message["role"] == "user":
        return ai.UserPromptPart(content)
    call_id = message["toolCallId"].partition("|")[0]
    return ai.ToolReturnPart(
        message["toolName"], content, call_id, outcome="failed" if message["isError"] else "success"
    )


def _content(blocks: list[Json]) -> str | list[ai.UserContent]:
    """One string where there is no image: some local servers mishandle a list."""
    if all(block["type"] == "text" for block in blocks):
        return "\n\n".join(block["text"] for block in blocks)
    return [
        block.get("text") or ai.BinaryImage(b64decode(block["data"]), media_type=block["mimeType"])
        for block in blocks
    ]


def _response_parts(blocks: list[Json], endpoint: Endpoint) -> Iterator[_Part]:
    reasoned = False  # OpenAI refuses the id of an item that comes without the reasoning before it
    for block in blocks:
        part: ai.TextPart | ai.ToolCallPart
        if block["type"] == "text":
            part = ai.TextPart(block["text"], provider_name=endpoint.provider)
            signature = block.get("textSignature")
            if signature and endpoint.api == "openai-responses":
                item = _message_item(signature)
                part.id, part.provider_details = item.id if reasoned else None, {"phase": item.phase}
        elif block["type"] == "toolCall":
            call_id, _, item_id = block["id"].partition("|")
            part = ai.ToolCallPart(
                block["name"], block["arguments"], call_id, provider_name=endpoint.provider
            )
            part.id = item_id if reasoned and item_id.startswith("fc") and len(item_id) <= 64 else None
            signature = block.get("thoughtSignature")
        else:
            thoughts = _thinking_parts(block, endpoint)
            reasoned = bool(thoughts)
            yield from thoughts
            continue
        if signature and endpoint.api == "google-generative-ai":
            part.provider_details = _gemini_details(signature)
        yield part


def _message_item(signature: str) -> MessageItem:
    """Older sessions hold the bare id."""
    with suppress(msgspec.DecodeError):
        if signature.startswith("{"):
            return msgspec.json.decode(signature, type=MessageItem)
        return msgspec.convert({"id": signature}, MessageItem)
    return MessageItem()


def _gemini_details(signature: str) -> Json:
    try:
        b64decode(signature, validate=True)
    except ValueError:
        return {}
    return {"thought_signature": signature}


def _thinking_parts(block: Json, endpoint: Endpoint) -> list[ai.ThinkingPart]:
    """None where the signature is not of the kind that the API uses."""

    def part(
        text: str, id: str | None, signature: str | None, details: Json | None = None
    ) -> ai.ThinkingPart:
        return ai.ThinkingPart(
            text, id=id, signature=signature, provider_name=endpoint.provider, provider_details=details
        )

    with suppress(msgspec.DecodeError):
        match endpoint.api, block:
            case "anthropic-messages", {"data": data}:
                return [part("", "redacted_thinking", data)]
            case "anthropic-messages", {"thinking": text, "thinkingSignature": signature}:
                return [part(text, None, signature)]
            case "google-generative-ai", {"thinking": text, "thinkingSignature": signature}:
                return [part(text, None, None, _gemini_details(signature))]
            case "openai-responses", {"thinkingSignature": signature}:
                item = msgspec.json.decode(signature, type=ReasoningItem)
                texts = [summary.text for summary in item.summary] or [""]
                return [part(text, item.id, item.encrypted_content) for text in texts]
            case _, {"thinkingSignature": signature} if endpoint.provider == "openrouter":
                details = msgspec.json.decode(signature, type=list[ReasoningDetail])
                return [detail.to_part() for detail in details]
            case _, {"thinking": text, "thinkingSignature": "reasoning" | "reasoning_content" as field}:
                return [part(text, field, None)]
    return []
