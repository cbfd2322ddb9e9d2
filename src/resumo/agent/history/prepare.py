"""Mends a history so that every provider's rules hold."""

import math
import re
from collections import deque

from msgspec import Struct

from resumo.agent.history.images import IMAGE_TYPES, fit_images
from resumo.agent.history.plain import as_plain_messages
from resumo.session.jsonl import Json
from resumo.session.messages import text_block
from resumo.session.values import as_object, as_text
from resumo.terminal_text import well_formed

_INTERRUPTED = "Interrupted: no result was recorded. The tool may have run in full, in part or not at all."
_MAX_ID_LENGTH = 40  # of Chat Completions; the other APIs allow 64
_MAX_ARGUMENT_DEPTH = 30

_Step = tuple[Json, dict[int, Json]]
"""A user's or assistant's message, and the results of its calls by their place in its content."""


class Target(Struct, frozen=True):
    """The model that a history is prepared for."""

    provider: str
    api: str
    model: str
    image_types: frozenset[str] = IMAGE_TYPES
    takes_signatures: bool = True
    """Whether it gets its own signed thinking back."""


class History(Struct, frozen=True):
    messages: list[Json]
    notices: list[str]
    """What the user should know was left out."""


def prepare_history(messages: list[Json], target: Target) -> History:
    """Messages that `target` accepts, whatever state `messages` is in.

    They begin and end on the user's side, and no two neighbours are both the user's or both the assistant's.
    Each call has a distinct id and is directly followed by one result. Nothing is blank, every field has its
    proper type, and only what `target` itself signed keeps its signatures.
    """
    prepared: list[Json] = []
    call_ids: set[str] = set()
    for message, results in _pair_results(as_plain_messages(messages)):
        if message["role"] == "user":
            _append(prepared, "user", _input_blocks(message))
        else:
            content, answers = _turn(message, results, target, call_ids)
            _append(prepared, "assistant", content)
            prepared += answers
    if not prepared or prepared[-1]["role"] == "assistant":
        _append(prepared, "user", [text_block("Continue.")])
    if prepared[0]["role"] == "assistant":
        prepared.insert(0, {"role": "user", "content": [text_block("(The start is not on record.)")]})
    return History(prepared, fit_images(prepared, target.image_types))


def _pair_results(messages: list[Json]) -> list[_Step]:
    """A result belongs to the latest call with its id: some servers count ids from zero in each reply."""
    steps: list[_Step] = []
    waiting: dict[str, deque[tuple[dict[int, Json], int]]] = {}
    for message in messages:
        if message["role"] == "toolResult":
            if calls := waiting.get(as_text(message.get("toolCallId"))):
                results, place = calls.popleft()
                results[place] = message
            continue
        results = {}
        steps.append((message, results))
        made: dict[str, deque[tuple[dict[int, Json], int]]] = {}
        for place, block in enumerate(message["content"]):
            if block.get("type") == "toolCall":
                made.setdefault(as_text(block.get("id")), deque()).append((results, place))
        waiting |= made
    return steps


def _append(prepared: list[Json], role: str, content: list[Json]) -> None:
    if prepared and prepared[-1]["role"] == role:
        prepared[-1]["content"] += content
    elif content:
        prepared.append({"role": role, "content": content})


def _input_blocks(message: Json) -> list[Json]:
    content = []
    for block in message["content"]:
        if block.get("type") == "image":
            content.append(block)
        elif block.get("type") == "text" and (text := _text(block)):
            content.append(text_block(text))
    return content


def _turn(
    message: Json, results: dict[int, Json], target: Target, call_ids: set[str]
) -> tuple[list[Json], list[Json]]:
    """An assistant message's blocks, and a result for each call among them."""
    stop_reason = message.get("stopReason")
    finished = stop_reason not in ("error", "aborted")
    author = (message.get("provider"), message.get("api"), message.get("model"))
    signed = finished and target.takes_signatures and author == (target.provider, target.api, target.model)
    content, answers = [], []
    for place, block in enumerate(message["content"]):
        match block.get("type"):
            case "thinking" | "redactedThinking" if signed and (thinking := _signed_thinking(block)):
                content.append(thinking)
            case "text" if stop_reason != "error" and (text := _text(block)):
                content.append(text_block(text) | _signature(block, "textSignature", signed))
            case "toolCall" if finished or place in results:  # an unfinished turn may hold half a call
                call = _call(block, signed, call_ids)
                content.append(call)
                answers.append(_result(call, results.get(place)))
    while content and content[-1]["type"] not in ("text", "toolCall"):
        content.pop()  # thinking that leads to nothing is refused
    return content, answers


def _text(block: Json) -> str:
    text = as_text(block.get("text"))
    return well_formed(text) if text.strip() else ""


def _signature(block: Json, field: str, signed: bool) -> Json:
    signature = as_text(block.get(field))
    return {field: well_formed(signature)} if signed and signature else {}


def _signed_thinking(block: Json) -> Json | None:
    signature = well_formed(as_text(block.get("thinkingSignature")) or as_text(block.get("data")))
    thinking = as_text(block.get("thinking"))
    if not signature or well_formed(thinking) != thinking:  # mended text would not match its signature
        return None
    if block["type"] == "redactedThinking" or block.get("redacted"):
        return {"type": "redactedThinking", "data": signature}
    return {"type": "thinking", "thinking": thinking, "thinkingSignature": signature}


def _call(block: Json, signed: bool, taken: set[str]) -> Json:
    call_id, _, item_id = as_text(block.get("id")).partition("|")  # OpenAI's Responses API has both
    call_id = _word(call_id)[:_MAX_ID_LENGTH]
    number = len(taken)
    while not call_id or call_id in taken:
        call_id, number = f"call_renamed_{number}", number + 1
    taken.add(call_id)
    name = _word(as_text(block.get("name")))
    return {
        "type": "toolCall",
        "id": f"{call_id}|{_word(item_id)}" if signed and item_id else call_id,
        "name": (name if re.match("[A-Za-z_]", name) else f"_{name}")[:64],
        "arguments": _sendable(as_object(block.get("arguments")), _MAX_ARGUMENT_DEPTH),
        **_signature(block, "thoughtSignature", signed),
    }


def _word(text: str) -> str:
    return re.sub("[^A-Za-z0-9_-]", "_", text)


def _sendable(value: object, depth: int) -> object:
    """A copy without what JSON encoders refuse: lone surrogates, NaN and very deep nesting."""
    match value:
        case str():
            return well_formed(value)
        case float() if not math.isfinite(value):
            return None
        case dict() | list() if depth == 0:
            return "…"
        case dict():
            return {well_formed(key): _sendable(item, depth - 1) for key, item in value.items()}
        case list():
            return [_sendable(item, depth - 1) for item in value]
    return value


def _result(call: Json, recorded: Json | None) -> Json:
    result = recorded or {"content": [text_block(_INTERRUPTED)], "isError": True}
    return {
        "role": "toolResult",
        "toolCallId": call["id"],
        "toolName": call["name"],
        "content": _input_blocks(result) or [text_block("(no output)")],
        "isError": bool(result.get("isError")),
    }
