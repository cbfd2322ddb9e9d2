import json

import pytest

from resumo.formats import codex
from resumo.formats.opening import open_file
from resumo.session.context import build_context
from resumo.session.messages import text_of, tool_calls
from resumo.session.todos import recorded_todos
from support.transcripts import CODEX_ID, Codex, context_of, messages_of, outline, said, save_records, zstd


@pytest.fixture
def script():
    script = Codex()
    script.say("user", "go")
    return script


def test_a_run_of_items_is_one_reply_and_its_results_come_first(script):
    script.item("reasoning", summary=[{"type": "summary_text", "text": "hm"}], encrypted_content="opaque")
    script.say("assistant", "looking")
    script.call("a")
    script.call("b")
    script.say("developer", "command approved")
    script.output("a", "A")
    script.output("b", "B")
    session = open_file(script.save())
    assert context_of(session)[1:] == [
        "assistant: looking <a> <b>",
        "toolResult: A",
        "toolResult: B",
        "custom: command approved",
    ]
    context = build_context(session)
    thinking = context.messages[1]["content"][0]
    assert (thinking["thinking"], json.loads(thinking["thinkingSignature"])["encrypted_content"]) == (
        "hm",
        "opaque",
    )
    assert (context.model, context.thinking_level, session.agent) == ("openai/gpt-x", "high", "codex")


def test_rolled_back_turns_stay_as_another_branch(script):
    script.say("assistant", "first")
    script.turn("second", "2")
    script.add("turn_context", model="gpt-y", effort="low")
    script.turn("third", "3")
    script.event("thread_rolled_back", num_turns=2)
    session = open_file(script.save())
    assert context_of(session) == ["user: go", "assistant: first"]
    assert build_context(session).model == "openai/gpt-x"
    script.turn("instead", "4")
    session = open_file(script.save())
    assert context_of(session) == ["user: go", "assistant: first", "user: instead", "assistant: 4"]
    assert len(messages_of(session, "user")) == 4


def test_rolling_back_more_turns_than_there_are_empties_the_context(script):
    script.event("thread_rolled_back", num_turns=5)
    assert context_of(open_file(script.save())) == []


@pytest.mark.parametrize(
    ("history", "kept"), [(None, "go"), ([said("user", "chosen"), said("user", "summary")], "chosen")]
)
def test_after_a_compaction_the_model_sees_the_summary_and_the_prompts_that_codex_kept(script, history, kept):
    script.say("assistant", "old")
    script.add("compacted", message="summary", replacement_history=history)
    script.turn("next", "new")
    session = open_file(script.save())
    assert context_of(session) == [
        "compactionSummary: summary",
        f"custom: Kept from before the summary:\n\n{kept}",
        "user: next",
        "assistant: new",
    ]
    assert outline(messages_of(session, "user")) == ["user: go", "user: next"]


def test_an_encrypted_summary_leaves_the_history_in_the_context_and_is_reported(script):
    script.say("assistant", "old")
    script.add(
        "compacted", message="", replacement_history=[{"type": "compaction", "encrypted_content": "x"}]
    )
    session = open_file(script.save())
    mark, *history = context_of(session)
    assert mark.startswith("compactionSummary: Codex's summary is encrypted")
    assert history == ["user: go", "assistant: old"]
    assert session.warnings == ["not converted: encrypted summaries (1)"]


@pytest.mark.parametrize("order", ["count call output", "call count output", "call output count count"])
def test_usage_reaches_its_reply_once_wherever_it_is_written(script, order):
    actions = {"count": lambda: script.count(107), "call": lambda: script.call("a")}
    for step in order.split():
        actions.get(step, lambda: script.output("a"))()
    session = open_file(script.save())
    usage = messages_of(session, "assistant")[0]["usage"]
    assert (usage["input"], usage["cacheRead"], usage["output"], session.usage().tokens) == (40, 60, 7, 107)


def test_tokens_spent_outside_a_reply_are_in_the_total(script):
    script.say("assistant", "hello")
    script.count(107)
    script.count(214)
    assert open_file(script.save()).usage().tokens == 214


def test_arguments_are_kept_even_when_they_are_not_json(script):
    script.item("function_call", call_id="a", name="shell", arguments='{"command": ["ls"')
    script.item("custom_tool_call", call_id="b", name="exec", input='{"looks": "like JSON"}')
    script.item("local_shell_call", call_id="c", action={"command": ["ls"]})
    [reply] = messages_of(open_file(script.save()), "assistant")
    assert [(call["name"], call["arguments"]) for call in tool_calls(reply)] == [
        ("shell", {"input": '{"command": ["ls"'}),
        ("exec", {"input": '{"looks": "like JSON"}'}),
        ("local_shell", {"command": ["ls"]}),
    ]


def test_searches_that_the_server_ran_get_ids_and_results(script):
    for query in "ab":
        script.item("web_search_call", status="completed", action={"query": query})
    session = open_file(script.save())
    ids = [call["id"] for reply in messages_of(session, "assistant") for call in tool_calls(reply)]
    assert [result["toolCallId"] for result in messages_of(session, "toolResult")] == ids
    assert len(set(ids)) == 2


RUNNING = "Chunk ID: 1\nProcess running with session ID 6\nOutput:\nExit code: 3"


@pytest.mark.parametrize(
    ("output", "text", "code"),
    [
        ('{"output":"hi","metadata":{"exit_code":0}}', "hi", 0),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nno\nOutput:\nmore", "no\nOutput:\nmore", 2),
        ("Command: ls\nProcess exited with code 1\nOutput:\n", "", 1),
        (RUNNING, RUNNING, None),
    ],
)
def test_shell_output_is_unwrapped_when_it_gives_an_exit_code(script, output, text, code):
    script.call("a")
    script.output("a", output)
    [result] = messages_of(open_file(script.save()), "toolResult")
    assert (text_of(result), result.get("details", {}).get("exitCode")) == (text, code)
    assert result["isError"] == bool(code)


def test_only_a_patch_that_was_applied_has_a_diff(script):
    patch = (
        "*** Begin Patch\n*** Add File: a\n+one\n*** Update File: b\n@@\n-x\n+y\n@@ def f\n+z\n*** End Patch"
    )
    for call_id, output in (
        ("a", "Success. Updated the following files:"),
        ("b", "apply_patch verification failed"),
    ):
        script.item("custom_tool_call", call_id=call_id, name="apply_patch", input=patch)
        script.item("custom_tool_call_output", call_id=call_id, output=output)
    applied, refused = messages_of(open_file(script.save()), "toolResult")
    assert applied["details"]["perFileResults"] == [
        {"path": "a", "diff": "+1|one"},
        {"path": "b", "diff": "- |x\n+ |y\n  ...\n+ |z"},
    ]
    assert "details" not in refused
    assert (applied["isError"], refused["isError"]) == (False, True)


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": ["apply_patch", "*** Add File: a\n+one"]},
        {"command": ["bash", "-lc", "apply_patch <<'EOF'\n*** Add File: a\n+one\n*** End Patch\nEOF"]},
        {"cmd": "cd src && apply_patch <<EOF\n*** Add File: a\n+one\n*** End Patch\nEOF"},
    ],
)
def test_a_patch_given_as_a_shell_command_is_judged_like_any_other(script, arguments):
    for call_id, output in ("a", "Success. Updated:"), ("b", "patch rejected: no line has Success"):
        script.call(call_id, "shell", **arguments)
        script.output(call_id, output)
    applied, refused = messages_of(open_file(script.save()), "toolResult")
    assert (applied["details"]["diff"], applied["isError"], refused["isError"]) == ("+1|one", False, True)


def test_an_encrypted_summary_keeps_the_readable_one_before_it_unless_that_was_rolled_back(script):
    script.say("user", "second")
    script.add("compacted", message="readable", replacement_history=[said("user", "readable")])
    script.say("assistant", "later")
    script.add("compacted", message="")
    mark, *history = context_of(open_file(script.save()))
    assert ("readable" in mark, history) == (True, ["assistant: later"])
    script.event("thread_rolled_back", num_turns=1)
    script.add("compacted", message="")
    mark, *history = context_of(open_file(script.save()))
    assert ("readable" in mark, history) == (False, ["user: go"])


def test_the_plan_is_the_todo_list(script):
    script.call("a", "update_plan", plan=[{"step": "build", "status": "in_progress"}])
    script.output("a", "Plan updated")
    [phase] = recorded_todos(open_file(script.save()))
    assert phase["tasks"] == [{"id": "task-1", "content": "build", "status": "in_progress"}]


def test_injected_text_commands_and_images_are_told_from_prompts():
    script = Codex()
    script.say(
        "user", "<environment_context>\n<cwd>/x</cwd></environment_context>", "<image>", "look", "</image>"
    )
    script.records[-1]["payload"]["content"].append(
        {"type": "input_image", "image_url": "data:image/png;base64,AA"}
    )
    result = "<result>\nExit code: 1\nDuration: 1 seconds\nOutput:\nfailed\n</result>"
    script.say("user", f"<user_shell_command>\n<command>\nmake\n</command>\n{result}\n</user_shell_command>")
    hidden, prompt, ran = build_context(open_file(script.save())).messages
    assert hidden["display"] is False
    assert (text_of(prompt), prompt["content"][1]) == (
        "look",
        {"type": "image", "data": "AA", "mimeType": "image/png"},
    )
    assert (ran["command"], ran["output"], ran["exitCode"]) == ("make", "failed", 1)


def test_an_interrupted_reply_is_aborted_and_no_result_follows_one(script):
    script.say("assistant", "half")
    script.event("turn_aborted")
    script.say("user", "again")
    script.call("a")
    script.event("turn_aborted")
    script.output("a", "aborted by user")
    script.say("user", "unanswered")
    script.event("turn_aborted")
    messages = build_context(open_file(script.save())).messages
    assert [message.get("stopReason", message["role"]) for message in messages] == [
        *("user", "aborted"),
        *("user", "toolUse", "toolResult", "aborted"),
        *("user", "aborted"),
    ]


def test_the_title_is_the_last_in_the_index_and_follows_a_rename(script, home):
    path = script.save(home / ".codex/sessions/2026/07/01")
    assert open_file(path).title is None
    names = [{"id": CODEX_ID, "thread_name": "first"}, {"id": "other", "thread_name": "no"}]
    save_records(names, home / ".codex/session_index.jsonl")
    assert open_file(path).title == "first"
    save_records([*names, {"id": CODEX_ID, "thread_name": "second"}], home / ".codex/session_index.jsonl")
    assert codex.glance(script.records, [], path).title == "second"


def test_a_fork_is_known_by_its_first_meta_and_a_sub_agent_by_its_source():
    script = Codex(forked_from_id="parent", source={"subagent": "review"})
    script.add("session_meta", id="parent", cwd="/elsewhere")
    glance = codex.glance(script.records, [], script.save())
    assert (glance.id, glance.cwd, glance.parent, glance.is_subagent) == (
        CODEX_ID,
        "/srv/app",
        "parent",
        True,
    )


def continuing(base, base_id, prompt):
    script = Codex(history_base={"thread_id": base_id, "end_byte_offset": base.stat().st_size})
    script.say("user", prompt)
    return script


def test_a_revert_inherits_the_start_of_earlier_rollouts(script, home):
    folder, second_id = home / ".codex/sessions/2026", CODEX_ID.replace("1", "2")
    first = script.save(home / ".codex/archived_sessions")
    second = continuing(first, CODEX_ID, "second").records
    second = save_records(second, folder / f"rollout-t-{CODEX_ID}_{second_id}.jsonl")
    third = save_records(continuing(second, second_id, "third").records, folder / "rollout-third.jsonl")
    script.say("user", "reverted")
    script.save(first.parent)
    second.with_suffix(".jsonl.zst").write_bytes(zstd.compress(second.read_bytes()))
    second.unlink()
    session = open_file(third)
    assert (context_of(session), session.warnings) == (["user: go", "user: second", "user: third"], [])
    first.write_bytes(first.read_bytes().splitlines(keepends=True)[0])
    assert "it ends before the point" in open_file(third).warnings[0]
    first.unlink()
    session = open_file(third)
    assert context_of(session) == ["user: second", "user: third"]
    assert session.warnings == [f"its earlier history is missing: no rollout {CODEX_ID} was found"]


@pytest.mark.parametrize("numbered", [False, True])
def test_a_base_that_was_saved_again_is_cut_by_ordinal_or_reported(script, home, numbered):
    folder = home / ".codex/sessions"
    for number in range(200):
        script.say("user", f"prompt {number}")
    if numbered:
        script.records = [record | {"ordinal": 2 * at} for at, record in enumerate(script.records)]
    revert = continuing(script.save(folder), CODEX_ID, "instead")
    end = script.records[-1].get("ordinal", len(script.records) - 1) + 1
    script.say("user", "reverted")
    base = script.save(folder)
    base.write_bytes(base.read_bytes().replace(b"\n", b"\r\n"))
    [warning] = open_file(save_records(revert.records, folder / "revert.jsonl")).warnings
    assert "may be cut wrongly" in warning
    revert.records[0]["payload"]["history_base"]["end_ordinal_exclusive"] = end
    session = open_file(save_records(revert.records, folder / "revert.jsonl"))
    assert (context_of(session)[-2:], session.warnings) == (["user: prompt 199", "user: instead"], [])


def test_ordinals_count_through_every_inherited_rollout(script, home):
    folder, second_id = home / ".codex/sessions", CODEX_ID.replace("1", "2")
    script.save(folder)
    second = Codex(history_base={"thread_id": CODEX_ID, "end_ordinal_exclusive": 3})
    second.say("user", "second")
    second.say("user", "reverted")
    save_records(second.records, folder / f"rollout-t-{CODEX_ID}_{second_id}.jsonl")
    third = Codex(history_base={"thread_id": second_id, "end_ordinal_exclusive": 6})
    session = open_file(save_records(third.records, folder / "third.jsonl"))
    assert (context_of(session), session.warnings) == (["user: go", "user: second"], [])


def test_a_rollout_that_inherits_from_itself_is_read_once(script, home):
    session = open_file(continuing(script.save(), CODEX_ID, "go").save(home / ".codex/sessions"))
    assert (context_of(session), len(session.warnings)) == (["user: go"], 1)


def test_unknown_items_are_counted_and_undo_points_are_not(script):
    script.item("ghost_snapshot")
    script.item("hologram")
    assert open_file(script.save()).warnings == ["not converted: items of type hologram (1)"]


def test_a_rollout_whose_first_line_is_broken_still_opens(script):
    path = script.save()
    path.write_bytes(path.read_bytes()[10:])
    session = open_file(path)
    assert (session.id, context_of(session)) == (CODEX_ID, ["user: go"])
    assert "the header is missing" in session.warnings[0]
