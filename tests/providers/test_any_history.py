"""Real and randomly damaged histories give requests that the strict stand-ins accept."""

import copy
import json
import random

import pytest

from resumo.agent.history import as_plain_messages
from resumo.formats.opening import open_file
from resumo.session.context import build_context
from resumo.session.messages import text_block, text_of, tool_calls, tool_result, user_message
from support.models import MODELS, PNG, ask, model_at
from support.needs import samples

ONE_FOR_EACH_API = ["anthropic", "openai", "google", "local"]
JUNK = [None, "", " \n", 0, True, 1.5, float("nan"), [], {}, [None], [{}], "\ud83d", "a b|c/d", "x" * 500]
JUNK += ["error", "aborted", "user", "assistant", "toolResult", "text", "image", "thinking", "toolCall"]


@pytest.mark.parametrize("path", samples())
@pytest.mark.parametrize("provider", ONE_FOR_EACH_API)
def test_a_real_session_can_be_continued(server, provider, path):
    messages = build_context(open_file(path)).messages
    # Not the model that wrote it: the stand-ins cannot check a real provider's signatures.
    model = model_at(server.url, f"{MODELS[provider]}-next")
    assert text_of(ask(model, [*messages, user_message("Go on.")], thinking="low")) == "ok"
    (sent,) = map(json.dumps, server.requests)
    for message in as_plain_messages(messages):
        if message["role"] == "user" and (start := text_of(message).strip().partition("\n")[0][:40]):
            assert json.dumps(start)[1:-1] in sent


def real_turns(server):
    """Signed turns of every provider, among messages of the other roles."""
    messages = []
    for provider in MODELS:
        server.reply("Looking.", "Hmm.", [("read", {"path": "a"}), ("read", {"more": [{"n": 1}]})])
        server.reply("Done.", "So.")
        model = model_at(server.url, provider)
        reply = ask(model, [])
        results = [tool_result(call, [text_block("text"), PNG]) for call in tool_calls(reply)]
        messages += [user_message("Go", PNG), reply, *results, ask(model, [])]
    return [
        *messages,
        {"role": "bashExecution", "command": "ls", "output": "a", "exitCode": 1},
        {"role": "custom", "content": "A reminder."},
        {"role": "fileMention", "files": [{"path": "a", "content": "text", "image": PNG}]},
        {"role": "compactionSummary", "summary": "Before."},
    ]


def places(value):
    """Every container inside `value`, with each of its keys."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(messages, chance):
    messages = json.loads(json.dumps(messages))
    for message in messages:
        message.pop("usage", None)  # never sent, so damage there would be wasted
    for _ in range(chance.randrange(8)):
        messages.insert(chance.randrange(len(messages)), messages.pop(chance.randrange(len(messages))))
    del messages[: chance.randrange(5)]
    for _ in range(chance.randrange(5)):
        messages.insert(chance.randrange(len(messages)), copy.deepcopy(chance.choice(messages)))
        del messages[chance.randrange(len(messages))]
    for _ in range(chance.randrange(60)):
        container, key = chance.choice([place for message in messages for place in places(message)])
        if chance.random() < 0.3:
            del container[key]
        else:
            container[key] = copy.deepcopy(chance.choice(JUNK))
    return messages


def test_a_randomly_damaged_history_can_be_continued(server, provider):
    whole = real_turns(server)
    for seed in range(25):
        messages = damaged(whole, random.Random(f"{provider} {seed}"))
        assert text_of(ask(model_at(server.url, provider), messages, thinking="low")) == "ok", seed
        # Only the provider can tell that a signature is wrong. Then the request goes again without any.
        if server.rejected:
            assert "signature" in server.rejected.pop(), seed


def test_arguments_nested_deeper_than_the_sdks_can_encode_are_cut(server, provider):
    arguments = {}
    for _ in range(900):
        arguments = {"deeper": arguments}
    call = {"type": "toolCall", "id": "a", "name": "read", "arguments": arguments}
    assert text_of(ask(model_at(server.url, provider), [{"role": "assistant", "content": [call]}])) == "ok"
