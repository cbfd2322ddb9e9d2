"""What goes wrong between resumo and a provider, and what the user is told."""

import asyncio
import json
import socket

import pytest

from resumo.agent.events import Notice, TextDelta
from resumo.agent.model import ContextOverflow, ModelError, Request
from resumo.session.messages import text_of, user_message
from support.models import BRIEFING, PNG, ask, events_of, made_up_key, model_at

HELLO = [user_message("Hello")]


@pytest.fixture
def waits(monkeypatch):
    """The seconds that retries would have waited."""
    asked, sleep = [], asyncio.sleep

    async def note(seconds):
        if seconds:
            asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return asked


def failure(model, messages=HELLO, kind=ModelError, **options):
    with pytest.raises(kind) as caught:
        events_of(model, messages, **options)
    assert type(caught.value) is kind
    assert str(caught.value).isprintable()
    return caught.value


def notices(events):
    return [event.text for event in events if isinstance(event, Notice)]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google", "openrouter"])
def test_a_bad_key_names_its_variable_and_is_not_repeated(server, provider):
    server.fail(401, f"Incorrect key:\n\x1b[31m{made_up_key(provider)}")
    line = str(failure(model_at(server.url, provider)))
    assert line.startswith(f"{provider} refused the key: Incorrect key: [key]. Check ")
    assert f"{provider.upper()}_API_KEY" in line
    assert len(server.requests) == 1


def test_a_rate_limit_is_waited_out_for_as_long_as_the_provider_asks(server, provider, waits):
    server.fail(429, "Slow down.", {"Retry-After": "7"})
    events = events_of(model_at(server.url, provider), HELLO)
    assert notices(events) == [
        f"{provider} is limiting the rate of requests: Slow down. Trying again in 7 s."
    ]
    assert (waits, text_of(events[-1].message)) == ([7], "ok")


def test_retries_back_off_and_end(server, provider, waits):
    for _ in range(7):
        server.fail(503, "Come back later.")
    assert str(failure(model_at(server.url, provider))) == f"{provider} answered 503: Come back later."
    assert (waits, len(server.requests)) == ([1, 2, 4, 8, 16], 6)


@pytest.mark.parametrize(
    "refusal",
    [
        {"status": 429, "headers": {"Retry-After": "3600"}},
        {"status": 429, "code": "insufficient_quota"},
        {"status": 404},
        {"status": 400},
    ],
)
def test_what_waiting_will_not_mend_fails_at_once(server, refusal, waits):
    server.fail(message="No.", **refusal)
    assert "No." in str(failure(model_at(server.url, "openai")))
    assert (waits, len(server.requests)) == ([], 1)


def test_cancelling_interrupts_the_wait_before_a_retry(server):
    server.fail(429, "Slow down.", {"Retry-After": "60"})

    async def give_up():
        events = model_at(server.url, "local").stream(Request(BRIEFING, HELLO))
        assert isinstance(await anext(events), Notice)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(events), 0.05)

    asyncio.run(give_up())
    assert len(server.requests) == 1


def test_a_server_that_is_not_there_is_named_without_its_password(provider, waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unheard.getsockname()[1]}"
        line = str(failure(model_at(f"http://me:hunter2@{host}/v1", provider)))
    assert line == f"Cannot reach {provider} at {host}. Check the network and the server's address."
    assert waits == [1, 2]


@pytest.mark.parametrize("cut", ["drop", "end"])
def test_a_cut_stream_is_an_error_and_is_not_started_again(server, provider, cut):
    server.reply("One two three", cut=cut)
    seen = []
    line = str(failure(model_at(server.url, provider), seen=seen))
    assert line == f"The connection to {provider} was cut before the reply was complete."
    assert (seen, len(server.requests)) == ([TextDelta("One ")], 1)


@pytest.mark.parametrize("event", ["not JSON", "[1]", {"error": {"message": "No."}}, {"choices": [{}]}])
def test_a_malformed_stream_is_an_error(server, provider, event, waits):
    for _ in range(6):
        server.reply(events=[event])
    assert provider in str(failure(model_at(server.url, provider)))


def test_a_reply_that_a_filter_stopped_is_an_error(server):
    choice = {"index": 0, "delta": {"content": "Half"}, "finish_reason": "content_filter"}
    server.reply(events=[{"choices": [choice]}])
    assert "stopped (content_filter)" in str(failure(model_at(server.url, "local")))


def test_an_answer_that_is_no_stream_is_an_error(server, provider, waits):
    for _ in range(6):
        server.fail(200, "This is some other service.")
    assert provider in str(failure(model_at(server.url, provider)))


@pytest.mark.parametrize(
    ("provider", "status", "message", "window"),
    [
        ("anthropic", 400, "prompt is too long: 210000 tokens > 200000 maximum", 200_000),
        ("anthropic", 413, "Request exceeds the maximum allowed number of bytes.", None),
        ("openai", 400, "Your input exceeds the context window of this model.", None),
        ("openrouter", 400, "This endpoint's maximum context length is 65536 tokens.", 65_536),
        (
            "google",
            400,
            "The input token count (9999) exceeds the maximum number of tokens allowed (8192).",
            8192,
        ),
        ("local", 400, "request (5000 tokens) exceeds the available context size (4096 tokens)", 4096),
        ("local", 500, "Context size has been exceeded.", None),
    ],
)
def test_a_history_that_does_not_fit_is_told_apart(server, provider, status, message, window):
    server.fail(status, message)
    assert failure(model_at(server.url, provider), kind=ContextOverflow).window == window


def test_a_model_that_cannot_see_goes_on_without_images(server):
    server.fail(500, "image input is not supported")
    model, history = model_at(server.url, "local"), [user_message("Look", PNG)]
    assert notices(events_of(model, history)) == [
        "local answered 500: image input is not supported. Trying without images.",
        "Left 1 image out of the request: not accepted by this model.",
    ]
    assert notices(events_of(model, history)) == []
    assert ["image_url" in json.dumps(request) for request in server.requests] == [True, False, False]


@pytest.mark.parametrize("provider", ["anthropic", "openrouter"])
def test_thinking_whose_signature_is_refused_is_left_out(server, provider):
    model = model_at(server.url, provider)
    server.reply("Hi.", "A thought.")
    reply = ask(model, HELLO)
    reply["content"][0] = json.loads(json.dumps(reply["content"][0]).replace("A thought.", "Another."))
    events = events_of(model, [*HELLO, reply, *HELLO], thinking="low")
    assert "invalid signature" in server.rejected.pop()
    assert notices(events)[0].endswith("Trying without earlier thinking.")
    assert text_of(events[-1].message) == "ok"


@pytest.mark.parametrize(
    ("provider", "message", "word"),
    [
        ("ollama", '"qwen3" does not support thinking', "reasoning_effort"),
        ("openai", "Your organization must be verified to generate reasoning summaries.", '"summary"'),
    ],
)
def test_a_thinking_option_that_is_refused_is_left_out(server, provider, message, word):
    server.fail(400, message)
    ask(model_at(server.url, provider), HELLO, thinking="high")
    assert [word in json.dumps(request) for request in server.requests] == [True, False]


def test_what_was_left_out_in_vain_is_sent_again(server):
    model, history = model_at(server.url, "local"), [user_message("Look", PNG)]
    server.fail(400, "No model called image-reader.")
    server.fail(400, "No model called image-reader.")
    failure(model, history)
    ask(model, history)
    assert "image_url" in json.dumps(server.requests[-1])


def test_a_client_that_cannot_be_set_up_names_the_cause(server, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "gopher://127.0.0.1")
    assert "proxy" in str(failure(model_at(server.url, "local")))
