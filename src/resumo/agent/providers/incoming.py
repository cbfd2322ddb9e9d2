"""pydantic-ai's response, as an assistant message that xcsh, pi and oh-my-pi can continue too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from pydantic_ai import messages as ai

from resumo.agent.events import TextDelta, ThinkingDelta
from resumo.agent.providers.endpoint import Endpoint
from resumo.agent.providers.signatures import MessageItem, ReasoningDetail, ReasoningItem, Summary
from resumo.session.clock import now_ms
from resumo.session.jsonl import Json, encode
from resumo.session.messages import text_block, untimed_reply
from resumo.session.usage import usage_field


def delta_of(event: ai.ModelResponseStreamEvent) -> TextDelta | ThinkingDelta | None:
    match event:
        case ai.PartStartEvent(part=ai.TextPart(content=text)) if text:
            return TextDelta(text)
        case ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text)) if text:
            return TextDelta(text)
        case ai.PartStartEvent(part=ai.ThinkingPart(content=text), previous_part_kind="thinking"):
            return ThinkingDelta(f"\n\n{text}")
        case ai.PartStartEvent(part=ai.ThinkingPart(content=text)) if text:
            return ThinkingDelta(text)
        case ai.PartDeltaEvent(delta=ai.ThinkingPartDelta(content_delta=str(text))) if text:
            return ThinkingDelta(text)
    return None


def reply_message(response: ai.ModelResponse, endpoint: Endpoint) -> Json:
    stop_reason = (
        "length" if response.finish_reason == "length" else "toolUse" if response.tool_calls else "stop"
    )
    content = list(_blocks(response.parts, endpoint))
    return {
        **untimed_reply(
            content, stop_reason, api=endpoint.api, provider=endpoint.provider, model=endpoint.model
        ),
        "usage": _usage(response),
        **_present(responseId=response.provider_response_id),
        "timestamp": now_ms(),
    }


def _usage(response: ai.ModelResponse) -> Json:
    counts = response.usage
    usage = usage_field(
        input=max(counts.input_tokens - counts.cache_read_tokens - counts.cache_write_tokens, 0),
        output=counts.output_tokens,
        cache_read=counts.cache_read_tokens,
        cache_write=counts.cache_write_tokens,
    )
    with suppress(LookupError, ValueError):  # no price is known, or the server counted nothing
        price = response.cost()
        usage["cost"].update(
            input=float(price.input_price), output=float(price.output_price), total=float(price.total_price)
        )
    if counts.cost is not None:  # what OpenRouter really charged
        usage["cost"]["total"] = float(counts.cost)
    return usage


def _blocks(parts: Sequence[ai.ModelResponsePart], endpoint: Endpoint) -> Iterator[Json]:
    if endpoint.provider == "openrouter":  # its thinking belongs to the whole message, and may come last
        parts = sorted(parts, key=lambda part: not isinstance(part, ai.ThinkingPart))

    def block_key(part: ai.ModelResponsePart) -> object:
        if isinstance(part, ai.ThinkingPart) and endpoint.provider in ("openai", "openrouter"):
            return part.id if endpoint.provider == "openai" else "thinking"
        return id(part)

    for _, group in groupby(parts, block_key):
        first, *rest = group
        match first:
            case ai.ThinkingPart(id="redacted_thinking"):
                yield {"type": "redactedThinking", "data": first.signature}
            case ai.ThinkingPart():
                thoughts = [first, *(part for part in rest if isinstance(part, ai.ThinkingPart))]
                text = "\n\n".join(part.content for part in thoughts if part.content)
                signature = _thinking_signature(thoughts, endpoint)
                yield {"type": "thinking", "thinking": text, **_present(thinkingSignature=signature)}
            case ai.TextPart() if first.content:
                yield text_block(first.content) | _present(textSignature=_text_signature(first, endpoint))
            case ai.ToolCallPart():
                yield {
                    "type": "toolCall",
                    "id": "|".join(filter(None, [first.tool_call_id, first.id])),
                    "name": first.tool_name,
                    "arguments": first.args_as_dict(),  # its key for bad JSON is the model contract's UNPARSED
                    **_present(thoughtSignature=_detail(first, "thought_signature")),
                }


def _thinking_signature(thoughts: list[ai.ThinkingPart], endpoint: Endpoint) -> str | None:
    first = thoughts[0]
    match endpoint.api:
        case "anthropic-messages":
            return first.signature
        case "google-generative-ai":
            return _detail(first, "thought_signature")
        case "openai-responses":
            summary = [Summary(part.content) for part in thoughts if part.content]
            if first.id and first.signature:
                return encode(ReasoningItem(first.id, first.signature, summary)).decode()
            return None
    details = [ReasoningDetail.of(part) for part in thoughts if _detail(part, "type")]
    return encode(details).decode() if details else first.id  # the id names the field that it came in


def _text_signature(part: ai.TextPart, endpoint: Endpoint) -> str | None:
    if endpoint.api == "openai-responses" and part.id:
        return encode(MessageItem(1, part.id, _detail(part, "phase"))).decode()
    return _detail(part, "thought_signature")


def _detail(part: ai.TextPart | ai.ThinkingPart | ai.ToolCallPart, name: str) -> str | None:
    return (part.provider_details or {}).get(name)


def _present(**fields: str | None) -> Json:
    return {name: value for name, value in fields.items() if value}
