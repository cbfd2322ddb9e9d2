"""What each type of entry does to the context, the settings and the totals."""

import pytest

from resumo.formats.opening import open_file
from resumo.session.briefing import recorded_briefing
from resumo.session.context import build_context
from resumo.session.todos import open_todos, recorded_todos
from support.sessions import Script, chat, text
from support.transcripts import context_of

OMP_ID = "019d0000-0000-7000-8000-000000000002"
SILENT_ENTRIES = {
    "service_tier_change": {"serviceTier": "flex"},
    "context_change": {"contextName": "c", "tenant": "t", "namespace": "n"},
    "custom": {"customType": "tool_execution_start", "data": {}},
    "label": {"targetId": "e1", "label": "here"},
    "ttsr_injection": {"injectedRules": ["r"]},
    "mcp_tool_selection": {"selectedToolNames": ["t"]},
    "session_init": {"systemPrompt": "p", "task": "t", "tools": []},
    "mode_change": {"mode": "plan"},
    "session_info": {"name": "n"},
    "title_change": {"title": "n", "source": "user"},
    "usage": {"provider": "p", "usage": {"input": 1}},
    "model_usage": {"purpose": "p", "provider": "a", "model": "b", "usage": {"input": 1}},
    "credential_pin": {"provider": "p", "hash": "h"},
    "branch_summary": {"fromId": "root", "summary": ""},
    "from_the_future": {"message": "not an object", "usage": 3},
}
ROLES = "user developer assistant toolResult bashExecution pythonExecution custom fileMention system unknown"


def opened(script):
    return open_file(script.save())


@pytest.mark.parametrize("kind", SILENT_ENTRIES)
def test_other_entries_stay_in_the_chain_and_out_of_the_context(kind):
    script = chat("hi")
    script.add(kind, **SILENT_ENTRIES[kind])
    script.assistant("hello")
    session = opened(script)
    assert context_of(session) == ["user: hi", "assistant: hello"]
    assert (list(session.entries(session.branch())), session.warnings) == (script.entries, [])


def test_messages_of_every_role_come_through_unchanged():
    script = Script()
    for role in ROLES.split():
        script.message(role, content="words", extra={"kept": True})
    assert build_context(opened(script)).messages == [entry["message"] for entry in script.entries]


def test_only_the_branch_of_the_last_entry_counts():
    script = chat("hi", "hello", "left", "behind")
    script.leaf = "e2"
    script.add("branch_summary", fromId="e2", summary="tried left")
    script.add("custom_message", customType="note", content="hidden", display=False)
    assert context_of(opened(script)) == [
        "user: hi",
        "assistant: hello",
        "branchSummary: tried left",
        "custom: hidden",
    ]


@pytest.mark.parametrize(
    ("first_kept", "kept"),
    [("e2", ["assistant: b", "user: c"]), ("e4", ["user: c"]), ("e5", []), ("gone", [])],
)
def test_the_latest_compaction_keeps_from_its_first_kept_entry(first_kept, kept):
    script = chat("a", "b")
    script.add("compaction", summary="first", firstKeptEntryId="e1")
    script.user("c")
    script.add("compaction", summary="second", firstKeptEntryId=first_kept)
    script.user("d")
    assert context_of(opened(script)) == ["compactionSummary: second", *kept, "user: d"]


def test_a_remote_compaction_carries_its_history_in_place_of_the_kept_entries():
    script = chat("a", "b")
    remote = {
        "openaiRemoteCompaction": {"provider": "openai", "replacementHistory": [{"type": "compaction"}]}
    }
    script.add("compaction", summary="s", firstKeptEntryId="e1", preserveData=remote)
    [summary] = build_context(opened(script)).messages
    assert summary["providerPayload"]["items"] == [{"type": "compaction"}]


def test_a_compactions_system_message_replaces_the_kept_ones():
    script = Script()
    script.message("system", content="old prompt")
    script.user("a")
    script.add("compaction", summary="s", firstKeptEntryId="e1", systemMessage={"content": "new prompt"})
    assert context_of(opened(script)) == ["system: new prompt", "compactionSummary: s", "user: a"]


def test_a_reset_starts_the_context_afresh():
    script = chat("a", "b")
    script.add("compaction", summary="s", firstKeptEntryId="e1")
    script.add("reset_boundary")
    script.user("c")
    assert context_of(opened(script)) == ["user: c"]


def test_the_last_edit_of_a_message_applies():
    script = chat("a", "b", "c")
    script.add("context_edit", targetId="e1", replacement=None)
    script.add("context_edit", targetId="e2", replacement=None)
    script.add("context_edit", targetId="e2", replacement={"content": [text("edited")]})
    assert context_of(opened(script)) == ["assistant: edited", "user: c"]


@pytest.mark.parametrize(
    ("change", "model"),
    [
        ({"model": "a/b/c"}, "a/b/c"),
        ({"provider": "a", "modelId": "b"}, "a/b"),
        ({"model": "a/b", "role": "smol"}, "local/m"),
    ],
)
def test_settings_come_from_the_whole_branch(change, model):
    script = chat("a", "b")
    script.add("model_change", **change)
    script.add("thinking_level_change", thinkingLevel="high")
    script.add("compaction", summary="s", firstKeptEntryId="gone")
    context = build_context(opened(script))
    assert (context.model, context.thinking_level) == (model, "high")
    script.add("thinking_level_change", thinkingLevel=None)
    assert build_context(opened(script)).thinking_level == "off"


@pytest.mark.parametrize(("header", "model"), [({}, "local/m"), ({"id": OMP_ID}, "chosen/one")])
def test_a_reply_changes_the_model_except_in_oh_my_pi(header, model):
    script = Script(**header)
    script.add("model_change", model="chosen/one")
    script.turn("a", "b")
    assert build_context(opened(script)).model == model


def test_the_last_label_and_title_win_and_an_empty_one_clears():
    script = chat("a", "b", title="from the header")
    assert opened(script).title == "from the header"
    for target, label in ("e1", "old"), ("e2", "gone"), ("e1", "new"), ("e2", ""):
        script.add("label", targetId=target, label=label)
    script.add("title_change", title="renamed")
    assert (opened(script).labels(), opened(script).title) == ({"e1": "new"}, "renamed")
    script.add("session_info")
    assert opened(script).title is None


def test_usage_covers_all_branches_side_calls_and_sub_agents():
    script = chat("a", "b")
    script.leaf = "e1"
    script.assistant("other branch")
    script.add("model_usage", usage={"input": 100})
    script.result("c", "task", details={"usage": {"input": 1000, "cost": {"total": 1}}})
    script.assistant("odd", usage={"input": "many", "output": 10**400, "cost": None})
    usage = opened(script).usage()
    assert (usage.input, usage.output, usage.cost.total) == (1120, 10, 1.04)


def test_system_messages_add_up_to_the_briefing():
    script = Script()
    script.message(
        "system", content="base", sections={"a": "A", "b": "B"}, toolsAdded=[{"name": "x"}, {"name": "y"}]
    )
    script.message("system", content="", sections={"a": None}, toolsRemoved=[{"name": "x"}])
    briefing = recorded_briefing(opened(script))
    assert (briefing.system_prompt, [tool.name for tool in briefing.tools]) == ("base\n\nB", ["y"])


def test_todos_are_the_last_state_written_even_before_a_compaction():
    def state(*statuses):
        return {"phases": [{"name": status, "tasks": [{"status": status}]} for status in statuses]}

    script = Script()
    script.result("a", "todo_write", details=state("completed", "pending", "abandoned"))
    script.result("b", "todo_write", details=state(), isError=True)
    script.result("c", "todo", details=state() | {"op": "view"})
    script.add("compaction", summary="s")
    assert open_todos(recorded_todos(opened(script))) == state("pending")["phases"]
    script.add("custom", customType="user_todo_edit", data=state("blocked"))
    assert recorded_todos(opened(script)) == state("blocked")["phases"]
