import pytest

from resumo import MessageSaved, ResumoError, ScriptedReply, TextDelta, ToolStarted, open_session
from resumo.session.todos import open_todos, recorded_todos
from support.live import ask, calling, conversation, scripted
from support.sessions import records

TWO_CALLS = ScriptedReply(calls=[("bash", {"command": "echo one"}), ("bash", {"command": "echo two"})])


async def test_each_message_is_on_disk_when_it_is_reported():
    async with scripted(calling("read", path="."), "done") as live:
        saved = 0
        async for event in live.prompt("go"):
            if isinstance(event, MessageSaved):
                saved += 1
                assert records(live.session.path)[-1]["message"] == event.message
    assert saved == 4


async def test_a_new_file_is_private_and_in_the_portable_form(store):
    async with scripted("hi", thinking="high") as live:
        await ask(live, "hello")
    header, model, thinking, _, reply = records(live.session.path)
    assert live.session.path.parent == store
    assert (live.session.path.stat().st_mode & 0o777, store.stat().st_mode & 0o777) == (0o600, 0o700)
    assert header["version"] == 3
    assert (model["model"], model["provider"], model["modelId"]) == ("resumo/scripted", "resumo", "scripted")
    assert thinking["thinkingLevel"] == "high"
    assert reply["message"]["usage"]["cost"]["total"] == 0


async def test_steering_comes_after_the_current_tool_and_a_follow_up_after_the_turn():
    async with scripted(TWO_CALLS, "steered", "followed", auto_approve=True) as live:
        async for event in live.prompt("go"):
            if isinstance(event, ToolStarted):
                live.api("test").send_message("later", deliver="follow_up")
                live.api("test").send_message("stop that", deliver="steering")
    skipped = "Skipped: the user sent a new message."
    assert conversation(live.session)[2:] == ["one", skipped, "stop that", "steered", "later", "followed"]


async def test_a_next_turn_message_waits_for_the_next_prompt():
    async with scripted("first", "second") as live:
        async for event in live.prompt("one"):
            if isinstance(event, TextDelta):
                live.api("test").send_message("the build is red")
        await ask(live, "two")
    assert conversation(live.session) == ["one", "first", "two", "the build is red", "second"]


async def test_an_abort_keeps_the_part_of_the_reply_that_arrived():
    async with scripted("one two three") as live:
        async for event in live.prompt("count"):
            if event == TextDelta("two "):
                await live.work.abort()
    assert conversation(open_session(live.session.path)) == ["count", "one two "]
    assert records(live.session.path)[-1]["message"]["stopReason"] == "aborted"


async def test_a_failed_request_is_recorded_and_the_prompt_is_kept():
    async with scripted() as live:
        with pytest.raises(ResumoError, match="no more replies"):
            await ask(live, "keep me")
    assert conversation(open_session(live.session.path)) == ["keep me", "assistant"]


async def test_an_unknown_tool_gets_an_error_and_the_turn_goes_on():
    async with scripted(calling("Bash", command="ls"), "sorry") as live:
        await ask(live, "go")
    assert conversation(live.session)[2].startswith("There is no tool Bash. Use one of: read,")


async def test_mentioned_files_are_attached_but_not_those_in_attached_text(project):
    for name in ("a.py", "my notes.md", "private"):
        (project / name).write_text(f"inside {name}")
    async with scripted("ok") as live:
        prompt = live.prompt('See @a.py, @"my notes.md", @nothing and me@a.py', attached="piped @private")
        [event async for event in prompt]
    assert conversation(live.session)[1:-1] == [
        '<file path="a.py">\ninside a.py\n</file>',
        '<file path="my notes.md">\ninside my notes.md\n</file>',
    ]


async def test_the_system_prompt_holds_the_repositorys_instructions_but_no_file_they_link_to(home, project):
    (project / ".git").mkdir()
    (project / "a/b").mkdir(parents=True)
    (project / "AGENTS.md").write_text("\ufeffUse tabs.")
    (project / "a/b/AGENTS.md").write_text("Not here.")
    (home / "key").write_text("hidden")
    (project / "a/AGENTS.md").symlink_to(home / "key")
    async with scripted("ok", cwd=project / "a/b") as live:
        await ask(live, "hi")
    prompt = live.agent.model.requests[0].briefing.system_prompt
    assert prompt.index("\nUse tabs.") < prompt.index("Not here.")
    assert "hidden" not in prompt


async def test_the_todo_list_follows_forks_and_moves_in_the_tree():
    def plan(*statuses):
        tasks = [{"content": f"step {number}", "status": status} for number, status in enumerate(statuses)]
        return calling("todo_write", phases=[{"name": "Work", "tasks": tasks}])

    def restored(session):
        phases = open_todos(recorded_todos(session))
        return [(task["content"], task["status"]) for phase in phases for task in phase["tasks"]]

    async with scripted(plan("pending", "pending"), "planned", plan("completed", "pending"), "begun") as live:
        await ask(live, "plan")
        planned = live.session.tree.leaf.id
        await ask(live, "begin")
        await live.fork()
        assert restored(live.session) == [("step 1", "in_progress")]
        await live.move(live.session.tree.by_id[planned])
    assert restored(open_session(live.session.path)) == [("step 0", "in_progress"), ("step 1", "pending")]
