"""OpenAI's Chat Completions, as OpenRouter, Ollama and local servers speak it too."""

import json

from support.model_server.script import Piece, require, require_image_url, require_name, sign


def check(body, model):
    require(body["stream"] and body["messages"], "a streamed request with messages is expected")
    require(body.get("tools") != [], "tools may not be empty")
    for tool in body.get("tools", []):
        require_name(tool["function"]["name"])
    seen, waiting = set(), set()
    for message in body["messages"]:
        role, content = message["role"], message.get("content")
        if role == "tool":
            require(message["tool_call_id"] in waiting, "a tool message must answer a preceding call")
            waiting.remove(message["tool_call_id"])
        else:
            require(not waiting, "each tool call must be followed by its tool message")
        if role == "assistant":
            require(content or message.get("tool_calls"), "an assistant message needs content or calls")
            require(not isinstance(content, list), "some servers take only a string from the assistant")
            waiting = _check_assistant(message, model, seen)
            continue
        require(role in ("system", "developer", "user", "tool"), f"unknown role {role!r}")
        require(isinstance(content, str) or content, "content is missing")
        for part in content if isinstance(content, list) else []:
            if part["type"] != "text":
                require(role == "user", "only a user message may hold an image")
                require_image_url(part["image_url"]["url"])
    require(not waiting, "each tool call must be followed by its tool message")


def _check_assistant(message, model, seen):
    calls = message.get("tool_calls", [])
    for call in calls:
        require(0 < len(call["id"]) <= 40, "a call id has 1 to 40 characters")
        require(call["id"] not in seen, "call ids must be distinct")
        seen.add(call["id"])
        require_name(call["function"]["name"])
        require(isinstance(json.loads(call["function"]["arguments"]), dict), "arguments must be an object")
    for detail in message.get("reasoning_details", []):
        require(detail.get("signature") == sign(model, detail["text"]), "invalid signature in reasoning")
    return {call["id"] for call in calls}


def events(answer, model):
    envelope = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}

    def chunk(finish_reason=None, **delta):
        return {**envelope, "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk(role="assistant", content="")
    if answer.thinking and "/" in model:  # OpenRouter, whose names are vendor/model
        detail = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
        yield chunk(reasoning=answer.thinking, reasoning_details=[{**detail, "text": answer.thinking}])
        yield chunk(reasoning_details=[{**detail, "signature": sign(model, answer.thinking)}])
    elif answer.thinking:
        yield chunk(reasoning_content=answer.thinking)
    for piece in answer.pieces():
        yield Piece(chunk(content=piece))
    for index, (call_id, name, arguments) in enumerate(answer.numbered_calls("call_")):
        function = {"name": name, "arguments": arguments[:5]}
        yield chunk(tool_calls=[{"index": index, "id": call_id, "type": "function", "function": function}])
        yield chunk(tool_calls=[{"index": index, "function": {"arguments": arguments[5:]}}])
    yield chunk("length" if answer.too_long else "tool_calls" if answer.calls else "stop")
    prompt = answer.input_tokens + answer.cached_tokens
    usage = {
        "prompt_tokens": prompt,
        "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        "completion_tokens": answer.output_tokens,
        "total_tokens": prompt + answer.output_tokens,
    }
    yield {**envelope, "choices": [], "usage": usage}
    yield "[DONE]"


def error(failure):
    return {"error": {"message": failure.message, "type": "error", "param": None, "code": failure.code}}
