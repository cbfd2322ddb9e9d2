"""The stand-ins refuse bad requests, so their acceptance means something."""

import json

import httpx2
import pytest

from support.model_server import ModelServer
from support.models import PNG

HI = {"role": "user", "content": "Hi"}


def says(role, *content):
    return {"role": role, "content": list(content)}


def anthropic_cases():
    use = {"type": "tool_use", "id": "a", "name": "read", "input": {}}
    done = {"type": "tool_result", "tool_use_id": "a", "content": "text"}
    words = {"type": "text", "text": "Hi"}
    image = {"type": "image", "source": {"media_type": "image/png", "data": PNG["data"]}}
    jpeg = {"type": "image", "source": {"media_type": "image/jpeg", "data": PNG["data"]}}
    forged = {"type": "thinking", "thinking": "Hmm", "signature": "forged"}
    turn = [says("assistant", use), says("user", done)]
    yield None, [HI, *turn]
    yield "needs one tool_result", [HI, turn[0], HI]
    yield "needs one tool_result", [turn[1]]
    yield "come first", [HI, turn[0], says("user", words, done)]
    yield "unique", [HI, *turn, *turn]
    yield "tool_use id", [HI, says("assistant", use | {"id": "a|b"}), turn[1]]
    yield "signature", [HI, says("assistant", forged, words), HI]
    yield "blank", [says("user", words | {"text": " "})]
    yield "empty", [HI, says("assistant"), HI]
    yield "only text", [HI, turn[0], says("user", done | {"is_error": True, "content": [image]})]
    yield "media type", [says("user", jpeg)]
    yield "last message", [HI, says("assistant", words)]


def chat_cases():
    def calls(call_id):
        function = {"name": "read", "arguments": "{}"}
        return {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]}

    done = {"role": "tool", "tool_call_id": "a", "content": "text"}
    yield None, [HI, calls("a"), done]
    yield "followed by", [HI, calls("a"), HI, done]
    yield "preceding call", [HI, done]
    yield "40 characters", [HI, calls("a" * 41)]
    yield "distinct", [HI, calls("a"), done, calls("a"), done]
    yield "content or calls", [HI, {"role": "assistant", "content": None}, HI]
    yield "image", [HI, calls("a"), done | {"content": [{"type": "image_url"}]}]
    yield "surrogates", [HI | {"content": "\ud83d"}]


def responses_cases():
    use = {"type": "function_call", "call_id": "a", "name": "read", "arguments": "{}"}
    done = {"type": "function_call_output", "call_id": "a", "output": "text"}
    yield None, [HI, use, done]
    yield "no tool output", [HI, use, HI]
    yield "no tool call", [HI, done]
    yield "64 characters", [HI, use | {"call_id": "a" * 65}]
    yield "item id", [HI, use | {"id": "toolu_1"}, done]
    yield "without its reasoning", [HI, use | {"id": "fc_paired_1"}, done]
    yield "encrypted", [HI, {"type": "reasoning", "id": "rs_1", "encrypted_content": "forged"}, use, done]


def gemini_cases():
    def turn(role, **part):
        return {"role": role, "parts": [part]}

    hi, use = turn("user", text="Hi"), {"name": "read", "args": {}}
    signed = turn("model", functionCall=use, thoughtSignature="skip_thought_signature_validator")
    done = turn("user", functionResponse={"name": "read", "response": {}})
    yield None, [hi, signed, done]
    yield "one response to each", [hi, signed, hi]
    yield "one response to each", [hi, done]
    yield "follow a user turn", [hi, turn("model", text="Hi"), signed, done]
    yield "missing its thought signature", [hi, turn("model", functionCall=use), done]
    yield "corrupted", [hi, turn("model", functionCall=use, thoughtSignature="AAAA"), done]
    yield "empty", [turn("user", text="")]


CASES = [
    pytest.param(path, {"stream": True, "model": "gemini-3", field: history}, rule, id=f"{path} {rule}")
    for path, field, cases in (
        ("messages", "messages", anthropic_cases),
        ("chat/completions", "messages", chat_cases),
        ("responses", "input", responses_cases),
        ("m:streamGenerateContent", "contents", gemini_cases),
    )
    for rule, history in cases()
]


def post(server, path, body):
    return httpx2.post(f"{server.url}/{path}", content=json.dumps(body))


@pytest.mark.parametrize(("path", "body", "rule"), CASES)
def test_a_request_is_refused_for_the_rule_that_it_breaks(server, path, body, rule):
    assert post(server, path, body).status_code == (400 if rule else 200)
    assert not rule or rule in server.rejected.pop()


def test_a_refused_request_fails_the_test_that_made_it():
    with pytest.raises(AssertionError, match="invalid requests"), ModelServer() as server:
        post(server, "messages", {})
