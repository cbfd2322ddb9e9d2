"""A turn through each provider's real adapter and SDK."""

import asyncio
import json
import subprocess
import sys
import threading

import pytest

from resumo.agent.events import TextDelta, ThinkingDelta
from resumo.agent.model import UNPARSED, Request
from resumo.session.messages import text_block, text_of, tool_calls, tool_result, user_message
from resumo.settings import THINKING_LEVELS
from support.command import resumo
from support.model_server.script import sign
from support.models import BRIEFING, MODELS, PNG, ask, events_of, model_at

HELLO = [user_message("Hello")]


def after_a_call(model, server, *result):
    server.reply("Let me look.", "A private thought.", [("read", {"path": "a"}), ("read", {"path": "b"})])
    reply = ask(model, HELLO, thinking="high")
    return [*HELLO, reply, *(tool_result(call, [text_block("text"), *result]) for call in tool_calls(reply))]


def test_a_reply_streams_and_ends_as_a_portable_message(server, provider):
    server.reply("Grüße, 世界!", "Hmm.", [("read", {"path": "a.txt"})], input_tokens=7, cached_tokens=100)
    model = model_at(server.url, provider)
    *deltas, reply = events_of(model, HELLO, thinking="high")
    texts = [delta.text for delta in deltas if isinstance(delta, TextDelta)]
    assert deltas[0] == ThinkingDelta("Hmm.")
    assert len(texts) > 1
    message = json.loads(json.dumps(reply.message))
    assert "".join(texts) == text_of(message) == "Grüße, 世界!"
    assert [block["type"] for block in message["content"]] == ["thinking", "text", "toolCall"]
    assert tool_calls(message)[0]["arguments"] == {"path": "a.txt"}
    assert f"{message['provider']}/{message['model']}" == MODELS[provider]
    assert (message["api"], message["stopReason"]) == (model.api, "toolUse")
    cost = message["usage"].pop("cost")
    assert set(cost) == {"input", "output", "cacheRead", "cacheWrite", "total"}
    assert message["usage"] == {
        "input": 7,
        "output": 5,
        "cacheRead": 100,
        "cacheWrite": 0,
        "totalTokens": 112,
    }


def test_the_system_prompt_and_tools_are_sent(server, provider):
    ask(model_at(server.url, provider), HELLO)
    sent = json.dumps(server.requests[0])
    assert "Be brief." in sent
    assert "Read a file." in sent
    assert "<system" not in sent


def test_a_reply_that_runs_out_of_tokens_says_so(server, provider):
    server.reply("It goes on and", too_long=True)
    assert ask(model_at(server.url, provider), HELLO)["stopReason"] == "length"


@pytest.mark.parametrize("provider", sorted(set(MODELS) - {"google"}))  # Gemini sends arguments parsed
@pytest.mark.parametrize("arguments", ['{"path": "a', "[1]"])
def test_arguments_that_are_no_object_reach_the_loop_and_can_be_answered(server, provider, arguments):
    server.reply(calls=[("read", arguments)])
    model = model_at(server.url, provider)
    reply = ask(model, HELLO)
    (call,) = tool_calls(reply)
    assert call["arguments"] == {UNPARSED: arguments}
    assert text_of(ask(model, [*HELLO, reply, tool_result(call, [text_block("No.")], is_error=True)])) == "ok"


@pytest.mark.parametrize(
    ("provider", "mark"),
    [
        ("anthropic", sign("claude-sonnet-4-6", "A private thought.")),
        ("openai", '"encrypted_content": "'),
        ("google", sign("gemini-3.8-flash", "").replace("+", "-").replace("/", "_")),
        ("openrouter", sign("anthropic/claude-sonnet-4.6", "A private thought.")),
        ("local", '"reasoning_content": "A private thought."'),
    ],
)
def test_thinking_goes_back_only_to_the_model_that_signed_it(server, provider, mark):
    model = model_at(server.url, provider)
    history = after_a_call(model, server)
    ask(model, history, thinking="high")
    assert mark in json.dumps(server.requests[-1])
    for other in [f"{MODELS[provider]}-next", *sorted(set(MODELS) - {provider})]:
        ask(model_at(server.url, other), history, thinking="high")
        sent = json.dumps(server.requests[-1])
        assert "Let me look." in sent
        assert mark not in sent
        assert "A private thought." not in sent


def test_redacted_thinking_goes_back_in_either_spelling(server):
    model = model_at(server.url, "anthropic")
    data = sign(model.id, "")
    prompt, reply, *results = after_a_call(model, server)
    for block in (
        {"type": "redactedThinking", "data": data},
        {"type": "thinking", "thinking": "", "thinkingSignature": data, "redacted": True},
    ):
        reply["content"][0] = block
        ask(model, [prompt, reply, *results])
        assert server.requests[-1]["messages"][1]["content"][0] == {"type": "redacted_thinking", "data": data}


@pytest.mark.parametrize("provider", [*MODELS, "google/gemini-2.5-flash"])  # which takes no image in a result
def test_images_in_prompts_and_results_reach_the_model(server, provider):
    model = model_at(server.url, provider)
    ask(model, [*after_a_call(model, server, PNG), user_message("And this?", PNG)])
    assert json.dumps(server.requests[-1]).count(PNG["data"][:20]) == 3


@pytest.mark.parametrize(
    ("name", "field", "low"),
    [
        ("anthropic", "output_config", {"effort": "low"}),
        ("anthropic/claude-haiku-4-5", "thinking", {"type": "enabled", "budget_tokens": 2048}),
        ("openai", "reasoning", {"effort": "low", "summary": "auto"}),
        (
            "google",
            "generationConfig",
            {"thinkingConfig": {"include_thoughts": True, "thinking_level": "LOW"}},
        ),
        ("openrouter", "reasoning", {"effort": "low"}),
    ],
)
def test_the_thinking_level_is_sent_in_the_providers_terms(server, name, field, low):
    model = model_at(server.url, name)
    for level in THINKING_LEVELS:
        ask(model, HELLO, thinking=level)
    sent = dict(zip(THINKING_LEVELS, (request.get(field) for request in server.requests), strict=True))
    assert sent["low"].items() >= low.items()
    assert sent["off"] != sent["low"] != sent["high"] != sent["off"]


@pytest.mark.parametrize("provider", ["local", "ollama"])
def test_a_local_server_gets_a_thinking_level_only_when_one_is_set(server, provider):
    for level in ("off", "high"):
        ask(model_at(server.url, provider), HELLO, thinking=level)
    assert [request.get("reasoning_effort") for request in server.requests] == [None, "high"]


@pytest.mark.parametrize(
    ("provider", "mark"),
    [("anthropic", '"cache_control"'), ("openrouter", '"cache_control"'), ("openai", '_cache_key": "s1"')],
)
def test_prompts_are_cached(server, provider, mark):
    ask(model_at(server.url, provider), HELLO, session_id="s1")
    assert mark in json.dumps(server.requests[0])


def test_openai_is_told_to_store_nothing(server):
    ask(model_at(server.url, "openai"), HELLO)
    assert server.requests[0]["store"] is False


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("anthropic/claude-haiku-4-5", 0.01 + 0.01 + 0.005),  # $1, $0.10 cached and $5 for a million
        ("anthropic/claude-unheard-of", 0),
        ("local/gpt-4o", 0),
        ("ollama/mistral-small", 0),
    ],
)
def test_cost_follows_the_providers_prices(server, name, dollars):
    server.reply("Hi.", input_tokens=10_000, cached_tokens=100_000, output_tokens=1000)
    assert ask(model_at(server.url, name), HELLO)["usage"]["cost"]["total"] == pytest.approx(dollars)


def test_cancelling_stops_a_stream_and_the_model_can_be_used_again(server, provider):
    model = model_at(server.url, provider)
    server.reply("A long reply", hold=threading.Event())

    async def cancel_after_the_first_piece():
        begun = asyncio.Event()

        async def read():
            async for _ in model.stream(Request(BRIEFING, HELLO)):
                begun.set()

        task = asyncio.create_task(read())
        await begun.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel_after_the_first_piece())
    assert text_of(ask(model, HELLO)) == "ok"


_ONE_TURN = """
import sys, threading
from support.models import ask, model_at
model = model_at(*sys.argv[1:])
assert "pydantic_ai" not in sys.modules
threading.Thread(target=model.load).start()
ask(model, [], thinking="xhigh")
print(*(sdk for sdk in ("anthropic", "openai", "google.genai") if sdk in sys.modules))
"""


@pytest.mark.parametrize(
    ("name", "sdk"),
    [
        ("anthropic/claude-sonnet-4-20250514", "anthropic"),  # a retired model, which the libraries warn of
        ("google", "google.genai"),
        ("local", "openai"),
    ],
)
def test_only_the_chosen_sdk_is_loaded_and_it_prints_nothing(server, name, sdk, pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath / "tests"))
    done = subprocess.run([sys.executable, "-c", _ONE_TURN, server.url, name], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{sdk}\n", "")


@pytest.mark.parametrize("times_in_a_row", [1, 2])
def test_a_signed_reply_that_is_in_the_history_twice_is_accepted(server, provider, times_in_a_row):
    model = model_at(server.url, provider)
    server.reply("Hi.", "Hmm.")
    turn = [*HELLO, *[ask(model, HELLO)] * times_in_a_row]
    assert text_of(ask(model, [*turn, *turn, *HELLO])) == "ok"


def test_the_command_answers_broken_arguments_with_an_error_and_goes_on(server):
    server.reply(calls=[("todo_write", '{"ops": [')])
    assert resumo("-p", "Plan it.", "--model", "local/m", "--base-url", server.url).stdout == "ok\n"
    assert "not a whole JSON object" in server.requests[1]["messages"][-1]["content"]


def test_openai_gets_no_item_id_that_is_not_its_own_kind(server):
    model = model_at(server.url, "openai")
    prompt, reply, *results = after_a_call(model, server)
    reply["content"][1]["textSignature"] = "something_else"
    reply["content"][2]["id"] = results[0]["toolCallId"] = "call_1|ctc_1"
    ask(model, [prompt, reply, *results])
    assert [item["id"][:3] for item in server.requests[-1]["input"] if "id" in item] == ["rs_", "fc_"]
