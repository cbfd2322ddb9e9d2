import random

import pytest

from resumo.formats import claude
from resumo.formats.opening import open_file
from resumo.session.context import build_context
from resumo.session.todos import recorded_todos
from support.sessions import text
from support.transcripts import CLAUDE_ID, Claude, context_of, messages_of, outline, use


@pytest.fixture
def script():
    script = Claude()
    script.user("go")
    return script


def test_the_pieces_of_a_response_are_one_reply_whose_usage_counts_once(script):
    script.assistant({"type": "thinking", "thinking": "hm", "signature": "sig"}, "r1", output=1)
    script.assistant("looking", "r1", output=1)
    first = script.assistant(use("a"), "r1", output=1)
    script.result("a", "A")
    script.add("progress", data={"type": "hook_progress"})
    script.assistant(use("b"), "r1", output=40, parentUuid=first)
    script.result("b", "B")
    session = open_file(script.save())
    assert context_of(session) == ["user: go", "assistant: looking <a> <b>", "toolResult: A", "toolResult: B"]
    [reply] = messages_of(session, "assistant")
    assert reply["content"][0] == {"type": "thinking", "thinking": "hm", "thinkingSignature": "sig"}
    assert (reply["stopReason"], session.usage().output, session.usage().cache_read) == ("toolUse", 40, 100)


def test_responses_stay_apart_when_a_gateway_gives_them_one_id(script):
    script.assistant("one", "same")
    script.user("more")
    script.assistant("two", "same")
    assert context_of(open_file(script.save())) == [
        "user: go",
        "assistant: one",
        "user: more",
        "assistant: two",
    ]


def test_a_rewound_turn_is_another_branch_with_its_own_model(script):
    fork = script.assistant("first")
    script.user("abandoned")
    left = script.assistant("from another model", model="claude-y")
    script.leaf = fork
    script.user("kept")
    script.user("a late reminder on the old branch", isMeta=True, parentUuid=left)
    session = open_file(script.save())
    assert context_of(session) == ["user: go", "assistant: first", "user: kept"]
    assert build_context(session).model == "anthropic/claude-x"
    assert "user: abandoned" in outline(messages_of(session, "user"))
    assert session.title is None


def test_a_compaction_starts_the_context_and_keeps_the_history(script):
    script.assistant("old")
    script.compact("the story so far")
    script.turn("next", "new")
    session = open_file(script.save())
    assert context_of(session) == ["compactionSummary: the story so far", "user: next", "assistant: new"]
    assert build_context(session).messages[0]["tokensBefore"] == 900
    assert session.branch() == session.tree.nodes


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("continues_from_tail", [False, True])
def test_records_that_a_compaction_preserves_follow_its_summary(script, listed, continues_from_tail):
    script.assistant("old")
    head, tail = script.user("recent"), script.assistant("answer")
    segment = {"preservedSegment": {"headUuid": head, "tailUuid": tail}}
    script.compact("summary", **({"preservedMessages": {"uuids": [head, tail]}} if listed else segment))
    script.user("next", parentUuid=tail if continues_from_tail else script.leaf)
    expected = ["compactionSummary: summary", "user: recent", "assistant: answer", "user: next"]
    assert context_of(open_file(script.save())) == expected


@pytest.mark.parametrize(
    "steps", ["remove", "remove attach", "attach remove", "attach", "dequeue record", "record"]
)
def test_text_typed_while_a_tool_ran_appears_once_after_the_result(script, steps):
    script.assistant(use("a"))
    script.queue("enqueue", "<task-notification>finished</task-notification>")
    script.queue("enqueue", "also this")
    script.result("a")
    for step in steps.split():
        if step == "attach":
            script.add("attachment", attachment={"type": "queued_command", "prompt": "also this"})
        elif step == "record":
            script.user("also this")
        else:
            script.queue(step)
    assert context_of(open_file(script.save()))[1:] == [
        "assistant: <a>",
        "toolResult: done",
        "user: also this",
    ]


def test_a_removal_that_names_its_text_delivers_only_that(script):
    script.assistant(use("a"))
    script.queue("enqueue", "typed")
    script.queue("remove", "<task-notification>finished</task-notification>")
    script.result("a")
    script.assistant("done")
    script.queue("dequeue")
    script.user("typed")
    assert context_of(open_file(script.save()))[3:] == ["assistant: done", "user: typed"]


@pytest.mark.parametrize("operation", ["popAll", "popOne", "remove"])
def test_text_taken_back_from_the_queue_was_never_said(script, operation):
    script.queue("enqueue", "never mind")
    script.note("queue-operation", operation=operation, reason="pulled_back")
    assert context_of(open_file(script.save())) == ["user: go"]


def test_injected_text_is_hidden_and_split_from_the_prompt_beside_it():
    script = Claude()
    script.user("Caveat", isMeta=True)
    script.user([text("<ide_opened_file>a.py</ide_opened_file>"), text("first")])
    script.user("<system-reminder>be brief</system-reminder>\nsecond")
    script.add(
        "attachment", attachment={"type": "file", "filename": "b", "content": {"file": {"content": "B"}}}
    )
    script.user("<command-name>/model</command-name><command-args>opus</command-args>")
    messages = build_context(open_file(script.save())).messages
    assert [line for line in outline(messages) if line.startswith("user")] == ["user: first", "user: second"]
    assert [message["content"] for message in messages if message.get("display")] == ["/model opus"]
    assert len([message for message in messages if message.get("display") is False]) == 4
    assert outline(m for record in script.records for m in claude.messages_in(record)) == [
        "user: first",
        "user: second",
    ]


def test_a_command_that_the_user_ran_is_one_execution(script):
    script.user("<bash-input>make</bash-input>")
    script.user("<bash-stdout>built</bash-stdout><bash-stderr>warning</bash-stderr>")
    [ran] = messages_of(open_file(script.save()), "bashExecution")
    assert (ran["command"], ran["output"]) == ("make", "built\nwarning")


def test_images_are_kept_in_prompts_and_results(script):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    script.user([image])
    script.assistant(use("a", "Read"))
    script.result("a", [image])
    messages = build_context(open_file(script.save())).messages
    expected = [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]
    assert messages[1]["content"] == messages[3]["content"] == expected


def test_results_carry_diffs_and_exit_codes(script):
    hunks = [
        {"oldStart": 9, "newStart": 9, "lines": [" a", "-b", "+c", "+d"]},
        {"oldStart": 20, "newStart": 21, "lines": ["+e", "\\ No newline at end of file"]},
    ]
    script.assistant(use("a", "Edit"))
    script.result("a", toolUseResult={"structuredPatch": hunks})
    script.assistant(use("b"))
    script.result("b", "Exit code 2\nno such file", is_error=True)
    script.assistant(use("c"))
    script.result("c", toolUseResult={"stdout": "ok"})
    script.assistant(use("d"))
    script.result("d", toolUseResult={"stdout": "", "backgroundTaskId": "x"})
    assert [result.get("details") for result in messages_of(open_file(script.save()), "toolResult")] == [
        {"diff": "  9|a\n-10|b\n+10|c\n+11|d\n   ...\n+21|e"},
        {"exitCode": 2},
        {"exitCode": 0},
        None,
    ]


def todo_list(script):
    phases = recorded_todos(open_file(script.save()))
    return [(task["content"], task["status"]) for phase in phases for task in phase["tasks"]]


def test_the_todo_list_is_the_last_one_that_was_accepted(script):
    script.assistant(use("a", "TodoWrite", todos=[{"content": "plan", "status": "in_progress"}]))
    script.result("a")
    script.assistant(use("b", "TodoWrite", todos=[]))
    script.result("b", is_error=True)
    assert todo_list(script) == [("plan", "in_progress")]


def test_tasks_are_followed_along_the_active_branch(script):
    for task_id, subject in ("7", "plan"), ("8", "build"):
        script.assistant(use(task_id, "TaskCreate", subject=subject))
        script.result(task_id, toolUseResult={"task": {"id": task_id}})
    fork = script.assistant("planned")
    for call_id, task_id, status in ("a", "8", "deleted"), ("b", "7", "completed"):
        script.user("go on", parentUuid=fork)
        script.assistant(use(call_id, "TaskUpdate", taskId=task_id, status=status))
        script.result(call_id)
    assert todo_list(script) == [("plan", "completed"), ("build", "pending")]


def test_a_local_error_notice_is_a_failed_turn_and_not_the_model(script):
    script.assistant("hello")
    script.user("again")
    script.assistant("API Error: 529", model="<synthetic>", isApiErrorMessage=True)
    context = build_context(open_file(script.save()))
    notice = context.messages[-1]
    assert (notice["stopReason"], notice["errorMessage"], notice["content"]) == (
        "error",
        "API Error: 529",
        [],
    )
    assert context.model == "anthropic/claude-x"


def test_the_best_title_wins_and_another_files_summary_is_ignored(script):
    script.note("summary", summary="of another file", leafUuid="elsewhere")
    assert open_file(script.save()).title is None
    script.note("summary", summary="summary", leafUuid=script.leaf)
    assert open_file(script.save()).title == "summary"
    script.note("custom-title", customTitle="old")
    script.note("custom-title", customTitle="mine")
    script.note("ai-title", aiTitle="generated")
    path = script.save()
    assert open_file(path).title == claude.glance(script.records, [], path).title == "mine"


def test_a_resumed_session_has_the_id_of_its_file():
    script = Claude(sessionId="the-parent")
    script.user("go")
    session = open_file(script.save())
    assert (session.id, session.header["parentSession"], session.agent) == (CLAUDE_ID, "the-parent", "claude")
    assert not session.appendable


def test_what_cannot_be_converted_is_counted_and_bookkeeping_is_not(script):
    script.note("file-history-snapshot", snapshot={})
    script.add("system", subtype="turn_duration")
    script.add("hologram")
    script.user([{"type": "document"}, {"type": "document"}, text("read these")])
    script.records.append(script.records[0])
    session = open_file(script.save())
    assert sorted(session.warnings) == [
        "not converted: content of type document (2)",
        "not converted: records of type hologram (1)",
        "not converted: records that repeat an earlier id (1)",
    ]
    assert context_of(session) == ["user: go", "user: read these"]


def test_a_broken_line_is_bridged_and_named_by_its_line(script):
    script.assistant("lost")
    script.turn("next \ud83d", "found")
    path = script.save()
    path.write_bytes(path.read_bytes().replace(b'"lost"', b'"lost'))
    session = open_file(path)
    assert context_of(session) == ["user: go", "user: next \ud83d", "assistant: found"]
    assert session.warnings == [
        "line 2: not valid JSON, skipped",
        "line 3: its parent is missing; joined to line 1",
    ]


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_prompt_that_was_never_sent_is_kept_out_of_the_context(script, goes_on):
    script.assistant("working")
    script.queue("enqueue", "delete it all")
    if goes_on:
        script.turn("next day", "hello")
    session = open_file(script.save())
    assert context_of(session) == [
        "user: go",
        "assistant: working",
        *["user: next day", "assistant: hello"] * goes_on,
    ]
    [(target, label)] = session.labels().items()
    assert outline([session.message(session.tree.by_id[target])]) == ["user: delete it all"]
    assert "never sent" in label


@pytest.mark.parametrize(
    ("tags", "typed"),
    [
        ("<command-name>/fix</command-name>\n<command-args>the bug</command-args>", "/fix the bug"),
        ("<command-message>init</command-message>\n<command-name>/init</command-name>", "/init"),
    ],
)
def test_a_command_that_asks_something_is_one_prompt_even_if_it_was_queued(tags, typed):
    script = Claude()
    script.queue("enqueue", typed)
    script.user(tags)
    path = script.save()
    assert outline(messages_of(open_file(path), "user")) == [f"user: {typed}"]
    assert claude.glance(script.records[1:], [], path).first_prompt == typed


@pytest.mark.parametrize(
    "tagged",
    [
        "<command-name>/clear</command-name> ",
        "<local-command-stdout>Total: $1</local-command-stdout>\n",
        "<bash-input>ls</bash-input>",
        "<task-notification>done</task-notification>\nRead the output file to retrieve the result: /x\n",
        "[Request interrupted by user] ",
        "",
    ],
)
@pytest.mark.parametrize("typed", ["fix it", "<system-reminder> is in my log", "<bash-stdout> means what?"])
def test_only_a_closed_tag_is_taken_out_of_a_prompt(script, tagged, typed):
    script.user(tagged + typed)
    assert outline(messages_of(open_file(script.save()), "user")) == ["user: go", f"user: {typed}"]


@pytest.mark.parametrize("in_one_record", [False, True])
def test_an_interruption_is_an_aborted_reply_after_the_results(script, in_one_record):
    script.assistant(use("a"))
    script.result("a", "rejected", is_error=True)
    notice = text("[Request interrupted by user for tool use]")
    if in_one_record:
        script.records[-1]["message"]["content"].append(notice)
    else:
        script.user([notice])
    context = build_context(open_file(script.save()))
    assert [message.get("stopReason", message["role"]) for message in context.messages] == [
        "user",
        "toolUse",
        "toolResult",
        "custom",
        "aborted",
    ]
    assert (context.model, context.messages[1]["usage"]["output"]) == ("anthropic/claude-x", 5)


def test_attachments_are_converted_or_counted_unless_they_are_bookkeeping(script):
    for attachment in (
        {"type": "edited_text_file", "filename": "a.py", "snippet": "edit"},
        {"type": "plan_file_reference", "planContent": "plan"},
        {"type": "invoked_skills", "skills": [{"name": "x", "content": "skill"}]},
        {"type": "hook_blocking_error", "blockingError": {"blockingError": "blocked"}},
        {"type": "deferred_tools_delta", "addedNames": ["Read"]},
        {"type": "hologram", "beam": "text"},
    ):
        script.add("attachment", attachment=attachment)
    session = open_file(script.save())
    assert context_of(session)[1:] == [
        "custom: a.py:\nedit",
        "custom: plan",
        "custom: skill",
        "custom: blocked",
    ]
    assert session.warnings == ["not converted: attachments of type hologram (1)"]


@pytest.mark.parametrize("seed", range(5))
def test_records_may_come_before_their_parents(script, seed):
    for number in range(10):
        script.assistant(use(f"c{number}"))
        script.result(f"c{number}")
        script.turn(f"prompt {number}", f"reply {number}")
    expected = context_of(open_file(script.save()))
    random.Random(seed).shuffle(script.records)
    session = open_file(script.save())
    assert (context_of(session), session.warnings) == (expected, [])


def test_records_whose_parents_form_a_cycle_are_kept(script):
    script.records[0]["parentUuid"] = script.assistant("hello")
    session = open_file(script.save())
    assert (context_of(session), len(session.warnings)) == (["user: go", "assistant: hello"], 1)
