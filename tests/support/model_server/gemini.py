"""Google's Gemini API."""

import base64
import json

from support.model_server.script import Piece, require, require_image, require_name, sign

_STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
_UNSIGNED = (b"skip_thought_signature_validator", b"context_engineering_is_the_way_to_go")


def check(body, model):
    for tool in body.get("tools", []):
        for declaration in tool["functionDeclarations"]:
            require_name(declaration["name"])
    contents = body["contents"]
    require(
        contents[0]["role"] == contents[-1]["role"] == "user", "the first and last turn must be the user's"
    )
    waiting, previous, unsigned = [], None, False
    for content in contents:
        role, parts = content["role"], content["parts"]
        require(role in ("user", "model"), f"unknown role {role!r}")
        require(parts, "a turn may not be empty")
        answered = [part["functionResponse"]["name"] for part in parts if "functionResponse" in part]
        require(answered == waiting, "a turn of calls must be followed by one response to each, in order")
        calls = [part for part in parts if "functionCall" in part]
        require(not calls or (role, previous) == ("model", "user"), "calls must directly follow a user turn")
        for part in parts:
            _check_part(part, model)
        if role == "user" and not answered:
            unsigned = False  # only the current turn's signatures are demanded
        unsigned |= bool(calls) and "thoughtSignature" not in calls[0]
        waiting, previous = [part["functionCall"]["name"] for part in calls], role
    require(
        not (unsigned and model.startswith("gemini-3")), "a function call is missing its thought signature"
    )


def _check_part(part, model):
    if signature := part.get("thoughtSignature"):
        signed = base64.urlsafe_b64decode(signature)
        valid = signed in (base64.b64decode(sign(model, "")), *_UNSIGNED) or signature.encode() in _UNSIGNED
        require(valid, "corrupted thought signature")
    if call := part.get("functionCall"):
        require_name(call["name"])
        require(isinstance(call.get("args", {}), dict), "args must be an object")
    elif response := part.get("functionResponse"):
        require(isinstance(response["response"], dict), "a response must be an object")
        for inner in response.get("parts", []):
            _check_part(inner, model)
    elif image := part.get("inlineData") or part.get("inline_data"):
        media_type = image.get("mimeType") or image["mime_type"]
        require_image(media_type, image["data"])
    else:
        require(part["text"] or signature, "a text part may not be empty")


def events(answer, model):
    def chunk(*parts, **candidate):
        content = {"role": "model", "parts": parts}
        return {"candidates": [{"content": content, **candidate}], "modelVersion": model, "responseId": "r1"}

    parts = [{"text": piece} for piece in answer.pieces()]
    parts += [
        {"functionCall": {"name": name, "args": json.loads(arguments)}}
        for _, name, arguments in answer.numbered_calls("")
    ]
    if answer.thinking:
        yield chunk({"text": answer.thinking, "thought": True})
    if parts and (answer.thinking or model.startswith("gemini-3")):
        parts[-len(answer.calls) or -1]["thoughtSignature"] = sign(
            model, ""
        )  # the first call, or the last text
    for part in parts:
        yield Piece(chunk(part)) if "text" in part else chunk(part)
    prompt = answer.input_tokens + answer.cached_tokens
    usage = {
        "promptTokenCount": prompt,
        "cachedContentTokenCount": answer.cached_tokens,
        "candidatesTokenCount": answer.output_tokens,
        "totalTokenCount": prompt + answer.output_tokens,
    }
    yield chunk({"text": ""}, finishReason="MAX_TOKENS" if answer.too_long else "STOP") | {
        "usageMetadata": usage
    }


def error(failure):
    status = failure.code or _STATUSES.get(failure.status, "UNAVAILABLE")
    return {"error": {"code": failure.status, "message": failure.message, "status": status}}
