"""What is done to a history before it is sent."""

import base64
import copy

import pytest

from resumo.agent.history import Target, as_plain_messages, prepare_history
from resumo.session.messages import text_of, tool_calls
from support.models import PNG
from support.sessions import call, text

TARGET = Target("anthropic", "anthropic-messages", "claude")
THOUGHT = {"type": "thinking", "thinking": "Hmm.", "thinkingSignature": "signed"}


def user(*content):
    return {
        "role": "user",
        "content": [text(block) if isinstance(block, str) else block for block in content],
    }


def assistant(*content, **fields):
    author = {"provider": TARGET.provider, "api": TARGET.api, "model": TARGET.model}
    return {**user(*content), "role": "assistant", "stopReason": "stop", **author, **fields}


def result(call_id, *content, **fields):
    return {**user(*content), "role": "toolResult", "toolCallId": call_id, **fields}


def prepared(*messages):
    before = copy.deepcopy(messages)
    history = prepare_history(list(messages), TARGET)
    assert messages == before
    return history.messages


def outline(*messages):
    return [(message["role"], text_of(message)) for message in prepared(*messages)]


def png_of(size):
    return PNG | {"data": base64.b64encode(base64.b64decode(PNG["data"]).ljust(size, b"\0")).decode()}


def test_a_call_that_was_cut_short_gets_an_interrupted_result():
    *_, first, second, prompt = prepared(
        user("Go"), assistant(call("a", "bash"), call("b", "read")), result("b", "text"), user("Again")
    )
    assert (first["toolCallId"], first["isError"]) == ("a", True)
    assert text_of(first).startswith("Interrupted")
    assert (second["toolCallId"], second["isError"], text_of(second)) == ("b", False, "text")
    assert text_of(prompt) == "Again"


def test_results_move_up_to_their_call_and_strays_are_dropped():
    assert outline(
        result("a", "too early"),
        user("Go"),
        assistant(call("a", "read")),
        user("typed meanwhile"),
        result("a", "first"),
        result("a", "second"),
        result("z", "stray"),
    ) == [("user", "Go"), ("assistant", ""), ("toolResult", "first"), ("user", "typed meanwhile")]


@pytest.mark.parametrize("ids", [["c", "c"], ["x" * 70 + "1", "x" * 70 + "2"], ["a.b", "a:b"], [None, ""]])
def test_calls_whose_ids_clash_keep_their_own_results(ids):
    turns = [(assistant(call(id, "read", path=str(n))), result(id, str(n))) for n, id in enumerate(ids)]
    messages = prepared(user("Go"), *turns[0], *turns[1])
    paths = {call["id"]: call["arguments"]["path"] for message in messages for call in tool_calls(message)}
    answers = {message["toolCallId"]: text_of(message) for message in messages[2::2]}
    assert paths == answers
    assert len(paths) == 2


def test_a_failed_turn_is_left_out():
    failed = assistant(THOUGHT, "Half a", call("a", "read"), stopReason="error")
    assert outline(user("Go"), failed, assistant(), assistant(" \n"), user("Again")) == [
        ("user", "Go\nAgain")
    ]


def test_an_aborted_turn_keeps_what_the_user_saw_and_the_tools_that_ran():
    aborted = assistant(THOUGHT, "I will", call("a", "read"), call("b", "read"), stopReason="aborted")
    _, reply, answer = prepared(user("Go"), aborted, result("a", "text"))
    assert reply["content"] == [text("I will"), call("a", "read")]
    assert text_of(answer) == "text"


@pytest.mark.parametrize("author", [{}, {"provider": "other"}, {"api": "other"}, {"model": "other"}])
def test_signatures_stay_only_when_provider_api_and_model_all_match(author):
    signed = [
        THOUGHT,
        text("Hi") | {"textSignature": "s"},
        call("a|fc_1", "read") | {"thoughtSignature": "s"},
    ]
    reply = prepared(user("Go"), assistant(*signed, THOUGHT, **author))[1]
    assert reply["content"] == ([text("Hi"), call("a", "read")] if author else signed)


def test_a_history_begins_and_ends_on_the_users_side():
    assert [role for role, _ in outline(assistant("One"), assistant("Two"))] == ["user", "assistant", "user"]


def test_lone_surrogates_become_replacement_characters():
    prompt, reply, _ = prepared(user("a\ud83d"), assistant(call("a", "read", **{"k\udc00": ["\ud83d"]})))
    assert text_of(prompt) == "a\ufffd"
    assert tool_calls(reply)[0]["arguments"] == {"k\ufffd": ["\ufffd"]}


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (lambda: png_of(6_000_000), "larger than 5 MB"),
        (lambda: PNG | {"data": "blob:sha256:" + "0" * 64}, "missing, damaged or of an unknown format"),
    ],
)
def test_an_image_that_cannot_be_sent_becomes_a_placeholder_with_a_notice(image, reason):
    history = prepare_history([user(image(), PNG | {"mimeType": "image/jpeg"})], TARGET)
    assert history.messages[0]["content"] == [text(f"[Image left out: {reason}]"), PNG]
    assert history.notices == [f"Left 1 image out of the request: {reason}."]


@pytest.mark.parametrize(("count", "size", "kept"), [(25, 100, 20), (6, 3_000_000, 3)])
def test_the_latest_images_are_the_ones_that_are_sent(count, size, kept):
    (prompt,) = prepared(*[user(png_of(size))] * count)
    assert [block["type"] for block in prompt["content"]] == ["text"] * (count - kept) + ["image"] * kept


def test_every_role_that_a_model_should_see_becomes_a_user_message():
    shown = [
        {"role": "developer", "content": "said"},
        {"role": "custom", "content": [text("said")], "display": False},
        {"role": "hookMessage", "content": "said"},
        {"role": "bashExecution", "command": "ls", "output": "said"},
        {"role": "pythonExecution", "code": "said"},
        {"role": "fileMention", "files": [{"path": "a", "content": "said", "image": PNG}]},
        {"role": "branchSummary", "summary": "said"},
        {"role": "compactionSummary", "summary": "said"},
    ]
    plain = as_plain_messages(shown)
    assert [(message["role"], "said" in text_of(message)) for message in plain] == [("user", True)] * len(
        shown
    )
    assert plain[5]["content"][1] == PNG


def test_what_is_not_meant_for_a_model_is_left_out():
    hidden = [
        {"role": "bashExecution", "command": "cat .env", "excludeFromContext": True},
        {"role": "system", "content": "Another agent's prompt."},
        {"role": "unheard-of", "content": "?"},
        assistant("API Error", model="<synthetic>"),
    ]
    assert as_plain_messages(hidden) == []
    assert as_plain_messages([result("a", "stub", PNG, prunedAt=1)])[0]["content"] == [text("stub")]
