"""Anthropic's Messages API."""

import json
import re

from support.model_server.script import Piece, require, require_image, require_name, sign

_ERRORS = {
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def check(body, model):
    require(body["stream"] and body["messages"], "a streamed request with messages is expected")
    require(json.dumps(body).count('"cache_control": {') <= 4, "at most 4 cache breakpoints")
    for tool in body.get("tools", []):
        require_name(tool["name"])
        require(tool["input_schema"]["type"] == "object", "a tool's schema describes an object")
    turns = _turns(body["messages"])
    require(turns[0][0] == turns[-1][0] == "user", "the first and the last message must be the user's")
    seen, waiting = set(), set()
    for role, blocks in turns:
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        require(
            sorted(answered) == sorted(waiting), "each tool_use needs one tool_result in the next message"
        )
        first = blocks[: len(answered)]
        require(all(block["type"] == "tool_result" for block in first), "tool results must come first")
        for block in blocks:
            _check_block(block, role, model, seen)
        require(blocks[-1]["type"] != "thinking", "the final block of a message cannot be thinking")
        waiting = {block["id"] for block in blocks if block["type"] == "tool_use"}
    require(json.dumps(body).count('"type": "image"') <= 100, "at most 100 images")
    thinking = body.get("thinking", {})
    if thinking.get("type") == "enabled":
        require(1024 <= thinking["budget_tokens"] < body["max_tokens"], "the budget must be below max_tokens")


def _turns(messages):
    """Neighbouring messages of one role count as one turn."""
    turns = []
    for message in messages:
        role, content = message["role"], message["content"]
        require(role in ("user", "assistant"), f"unknown role {role!r}")
        require(content, "a message may not be empty")
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if turns and turns[-1][0] == role:
            turns[-1][1].extend(blocks)
        else:
            turns.append((role, list(blocks)))
    return turns


def _check_block(block, role, model, seen):
    match block["type"], role:
        case "text", _:
            require(block["text"].strip(), "a text block may not be blank")
        case "image", "user":
            require_image(block["source"]["media_type"], block["source"]["data"], most=5 << 20)
        case "thinking", "assistant":
            require(block["signature"] == sign(model, block["thinking"]), "invalid signature in thinking")
        case "redacted_thinking", "assistant":
            require(block["data"] == sign(model, ""), "invalid data in redacted thinking")
        case "tool_use", "assistant":
            require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", block["id"]), "invalid tool_use id")
            require(block["id"] not in seen, "tool_use ids must be unique")
            seen.add(block["id"])
            require_name(block["name"])
            require(isinstance(block["input"], dict), "input must be an object")
        case "tool_result", "user":
            content = block.get("content", [])
            require(content or not block.get("is_error"), "an error result needs content")
            for part in [] if isinstance(content, str) else content:
                require(
                    part["type"] == "text" or not block.get("is_error"), "an error result holds only text"
                )
                _check_block(part, role, model, seen)
        case kind, _:
            require(False, f"a {role} message cannot hold a {kind} block")


def events(answer, model):
    usage = {"input_tokens": answer.input_tokens, "cache_read_input_tokens": answer.cached_tokens}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}}
    for index, (start, deltas) in enumerate(_blocks(answer, model)):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            event = {"type": "content_block_delta", "index": index, "delta": delta}
            yield Piece(event) if "text" in delta else event
        yield {"type": "content_block_stop", "index": index}
    reason = "max_tokens" if answer.too_long else "tool_use" if answer.calls else "end_turn"
    usage = {"output_tokens": answer.output_tokens}
    yield {"type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": None}, "usage": usage}
    yield {"type": "message_stop"}


def _blocks(answer, model):
    if answer.thinking:
        thought = {"type": "thinking_delta", "thinking": answer.thinking}
        signature = {"type": "signature_delta", "signature": sign(model, answer.thinking)}
        yield {"type": "thinking", "thinking": "", "signature": ""}, [thought, signature]
    if answer.text:
        yield (
            {"type": "text", "text": ""},
            [{"type": "text_delta", "text": piece} for piece in answer.pieces()],
        )
    for call_id, name, arguments in answer.numbered_calls("toolu_"):
        deltas = [
            {"type": "input_json_delta", "partial_json": half} for half in (arguments[:5], arguments[5:])
        ]
        yield {"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas


def error(failure):
    kind = failure.code or _ERRORS.get(
        failure.status, "invalid_request_error" if failure.status < 500 else "api_error"
    )
    return {"type": "error", "error": {"type": kind, "message": failure.message}}
