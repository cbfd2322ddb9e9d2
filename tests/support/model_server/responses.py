"""OpenAI's Responses API, with nothing stored on the server."""

import json
import os
import re

from support.model_server.chat import error
from support.model_server.script import Piece, require, require_image_url, require_name, sign

__all__ = ["check", "error", "events"]


def check(body, model):
    require(body["stream"] and body["input"], "a streamed request with input is expected")
    require(len(body.get("prompt_cache_key", "")) <= 64, "prompt_cache_key is too long")
    for tool in body.get("tools", []):
        require_name(tool["name"])
    items = body["input"]
    ids = [item["id"] for item in items if "id" in item]
    require(len(set(ids)) == len(ids), "item ids must be distinct")
    seen, waiting, reasoned = set(), set(), False
    for item, following in zip(items, [*items[1:], {}], strict=True):
        kind = item.get("type", "message")
        if "id" in item:
            prefix = {"message": "msg", "reasoning": "rs", "function_call": "fc"}[kind]
            require(re.fullmatch(rf"(?={prefix})[\w-]{{1,64}}", item["id"], re.ASCII), "invalid item id")
            require(reasoned or "_paired_" not in item["id"], "an item came without its reasoning item")
        if kind == "reasoning":
            require(item.get("encrypted_content") == sign(model, item["id"]), "invalid encrypted content")
            require(_is_output(following), "a reasoning item came without its following item")
        elif kind == "function_call":
            require(0 < len(item["call_id"]) <= 64, "a call id has 1 to 64 characters")
            require(item["call_id"] not in seen, "call ids must be distinct")
            require_name(item["name"])
            json.loads(item["arguments"])
            seen.add(item["call_id"])
            waiting.add(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in waiting, "no tool call found for a function call output")
            waiting.remove(item["call_id"])
            _check_content(item["output"], "user")
        else:
            _check_content(item["content"], item["role"])
        reasoned = kind == "reasoning" or (reasoned and _is_output(item))
    require(not waiting, "no tool output found for a function call")


def _is_output(item):
    return item.get("type") in ("function_call", "reasoning") or item.get("role") == "assistant"


def _check_content(content, role):
    require(role in ("user", "assistant", "system", "developer"), f"unknown role {role!r}")
    allowed = ("output_text",) if role == "assistant" else ("input_text", "input_image")
    for part in [] if isinstance(content, str) else content:
        require(part["type"] in allowed, f"a {role} message cannot hold {part['type']}")
        if part["type"] == "input_image":
            require_image_url(part["image_url"])


def events(answer, model):
    for number, event in enumerate(_events(answer, model)):
        event["sequence_number"] = number
        yield event


def _events(answer, model):
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "output": []}
    yield {"type": "response.created", "response": {**response, "status": "in_progress"}}
    output = []
    for index, (start, deltas, end) in enumerate(_items(answer, model)):
        yield {"type": "response.output_item.added", "output_index": index, "item": start}
        for delta in deltas:
            delta.update(output_index=index, item_id=start["id"])
            yield delta
        output.append(start | end)
        yield {"type": "response.output_item.done", "output_index": index, "item": output[-1]}
    prompt = answer.input_tokens + answer.cached_tokens
    usage = {
        "input_tokens": prompt,
        "input_tokens_details": {"cached_tokens": answer.cached_tokens},
        "output_tokens": answer.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": prompt + answer.output_tokens,
    }
    status = "incomplete" if answer.too_long else "completed"
    details = {"reason": "max_output_tokens"} if answer.too_long else None
    ending = {"status": status, "incomplete_details": details, "output": output, "usage": usage}
    yield {"type": f"response.{status}", "response": response | ending}


def _items(answer, model):
    """Each output item as it starts, its deltas, and the fields that it has gained when it is done."""

    def new_id(prefix):
        return f"{prefix}_{'paired_' if answer.thinking else ''}{os.urandom(8).hex()}"

    if answer.thinking:
        start = {"type": "reasoning", "id": f"rs_{os.urandom(8).hex()}", "summary": []}
        part = {"type": "summary_text", "text": ""}
        deltas = [
            {"type": "response.reasoning_summary_part.added", "summary_index": 0, "part": part},
            {"type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": answer.thinking},
        ]
        summary = [part | {"text": answer.thinking}]
        yield start, deltas, {"summary": summary, "encrypted_content": sign(model, start["id"])}
    if answer.text:
        start = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": []}
        delta = {"type": "response.output_text.delta", "content_index": 0, "logprobs": []}
        content = [{"type": "output_text", "text": answer.text, "annotations": []}]
        deltas = [Piece(delta, delta=piece) for piece in answer.pieces()]
        yield start | {"status": "in_progress"}, deltas, {"content": content, "status": "completed"}
    for call_id, name, arguments in answer.numbered_calls("call_"):
        start = {
            "type": "function_call",
            "id": new_id("fc"),
            "call_id": call_id,
            "name": name,
            "arguments": "",
        }
        delta = {"type": "response.function_call_arguments.delta", "delta": arguments}
        yield start, [delta], {"arguments": arguments, "status": "completed"}
