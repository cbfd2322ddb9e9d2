import pytest

from resumo import LiveSession, ResumoError, TextDelta, Tool, open_session
from resumo.errors import SessionBusy
from resumo.runtime.hooks import EVENT_TYPES
from support.live import ask, conversation, notices, scripted
from support.sessions import Script, chat, records

SWITCHES = {
    "new": lambda live, other: live.new(),
    "fork": lambda live, other: live.fork(),
    "resume": lambda live, other: live.resume(other),
}


def listen(live):
    heard = []
    for event in EVENT_TYPES:
        live.api("test").on(event, heard.append)
    return heard


@pytest.mark.parametrize("reason", SWITCHES)
async def test_a_switch_emits_its_two_events(reason):
    first, other = chat("one", "1").save("first.jsonl"), chat("two", "2").save("other.jsonl")
    async with scripted(ref=first) as live:
        heard = listen(live)
        assert await SWITCHES[reason](live, other)
        before, after = heard
    assert (before.type, before.reason) == ("session_before_switch", reason)
    assert before.target_session_file == (other if reason == "resume" else None)
    assert (after.type, after.reason, after.previous_session_file) == ("session_switch", reason, first)
    assert conversation(live.session) == {"new": [], "fork": ["one", "1"], "resume": ["two", "2"]}[reason]


@pytest.mark.parametrize("reason", SWITCHES)
async def test_a_hook_cancels_and_later_handlers_are_not_called(reason, store):
    first, other = chat("one", "1").save("first.jsonl"), chat("two", "2").save("other.jsonl")
    async with scripted(ref=first) as live:
        live.api("test").on("session_before_switch", lambda event: {"cancel": True})
        live.api("test").send_message("queued")
        heard = listen(live)
        assert not await SWITCHES[reason](live, other)
        assert (heard, live.session.path, [*live.agent.queues.next_turn]) == ([], first, ["queued"])
    assert not store.exists()


async def test_a_handler_that_raises_is_named_and_the_switch_goes_on():
    def broken(event):
        raise KeyError("oops")

    async with scripted(ref=chat("one", "1").save()) as live:
        live.api("mine.py").on("session_before_switch", broken)
        assert await live.new()
    assert "mine.py: broken failed on session_before_switch. KeyError: 'oops'" in notices(live)


async def test_resume_runs_in_order_and_creates_no_file(store, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    other = Script()
    other.add("thinking_level_change", thinkingLevel="high")
    other.user("two")
    other.assistant("2", provider="anthropic", model="claude-x")
    seen = []
    async with scripted("a long reply") as live:

        def observe(event):
            state = live.work.is_running, len(live.agent.queues.steering), live.session.id == other.id
            seen.append((*state, live.agent.model.provider, live.agent.thinking))

        for event in ("session_before_switch", "session_switch"):
            live.api("test").on(event, observe)
        async for event in live.prompt("one"):
            if isinstance(event, TextDelta):
                first = live.session.path
                live.api("test").send_message("queued", deliver="steering")
                await live.resume(other.save())
    assert seen == [(True, 1, False, "resumo", "off"), (False, 0, True, "resumo", "off")]
    assert (live.agent.model.id, live.agent.thinking) == ("claude-x", "high")
    assert conversation(open_session(first)) == ["one", "a "]
    assert list(store.iterdir()) == [first]


async def test_a_model_that_is_not_available_is_replaced_aloud(configure):
    configure('thinking = "low"')
    async with scripted(thinking="high") as live:
        await live.resume(chat("two", "2").save())
    assert "The session's model local/m is not available. Using resumo/scripted." in notices(live)
    assert live.agent.thinking == "low"


async def test_a_target_that_cannot_be_taken_up_leaves_the_turn_running(project):
    (project / "notes.jsonl").write_text("plain text")
    busy = chat("two", "2").save("busy.jsonl")
    async with scripted("one two") as live, LiveSession(busy):
        async for event in live.prompt("count"):
            if event == TextDelta("one "):
                with pytest.raises(ResumoError, match="not a session"):
                    await live.resume("notes.jsonl")
                with pytest.raises(SessionBusy):
                    await live.resume(busy)
    assert conversation(live.session) == ["count", "one two"]


async def test_the_session_that_is_left_is_released_and_the_open_one_can_be_resumed():
    path = chat("one", "1").save()
    async with scripted(ref=path) as live:
        assert await live.resume(path)
        await live.new()
        async with LiveSession(path) as second:
            assert second.agent.writer.holds_file


async def test_a_fork_is_a_new_header_and_the_same_lines_and_takes_the_next_prompt():
    script = chat("one", "1", title="Named", cwd="/somewhere/else")
    path = script.save()
    async with scripted("2", ref=path) as live:
        await live.fork()
        header, *rest = live.session.path.read_bytes().splitlines(keepends=True)
        await ask(live, "two")
    header = records(live.session.path)[0]
    assert rest == script.lines()[1:]
    assert (header["parentSession"], header["title"], header["cwd"]) == (
        script.id,
        "Named",
        "/somewhere/else",
    )
    assert live.agent.model.requests[0].session_id == header["id"] != script.id
    assert path.read_bytes() == b"".join(script.lines())


@pytest.mark.parametrize("in_memory", [False, True])
async def test_a_session_without_a_file_cannot_fork(in_memory, agent_dir):
    async with scripted("hi", in_memory=in_memory) as live:
        if in_memory:
            await ask(live, "hello")
        assert not await live.fork()
    assert not agent_dir.exists()


async def test_in_memory_a_resumed_session_is_not_written_or_locked(agent_dir):
    path = chat("one", "1").save()
    before = path.read_bytes()
    async with scripted("2", in_memory=True) as live:
        await live.resume(path)
        async with LiveSession(path):
            await ask(live, "two")
    assert conversation(live.session) == ["one", "1", "two", "2"]
    assert path.read_bytes() == before
    assert not agent_dir.exists()


async def test_a_session_that_is_only_read_continues_as_a_fork_made_at_the_first_write(store, project):
    path = chat("one", "1", version=2, cwd="/somewhere/else").save()
    before = path.read_bytes()
    async with scripted("2", ref=path) as live:
        assert not store.exists()
        await ask(live, "two")
    assert path.read_bytes() == before
    assert (live.session.path.parent, live.session.cwd) == (store, str(project))
    assert conversation(open_session(live.session.path)) == ["one", "1", "two", "2"]
    assert f"Continuing in a fork: {live.session.path}" in notices(live)


async def test_branch_starts_a_session_before_a_prompt_and_gives_its_text_back():
    script = chat("one", "1", "two", "2")
    async with scripted(ref=script.save()) as live:
        assert await live.branch(live.session.tree.by_id["e3"]) == "two"
        assert (conversation(live.session), live.session.header["parentSession"]) == (["one", "1"], script.id)
        assert await live.branch(live.session.tree.by_id["e1"]) == "one"
        assert conversation(live.session) == []


async def test_a_move_in_the_tree_is_saved_and_can_summarise_what_it_leaves():
    async with scripted("tried two", ref=chat("one", "1", "two", "2").save()) as live:
        await live.move(live.session.tree.by_id["e2"], summarise=True)
        assert conversation(open_session(live.session.path)) == ["one", "1", "branchSummary"]
        await live.move(live.session.tree.by_id["e4"])
    request = live.agent.model.requests[0].messages[0]["content"][0]["text"]
    assert "[user]\ntwo" in request and "[user]\none" not in request
    assert conversation(open_session(live.session.path)) == ["one", "1", "two", "2"]


async def test_a_tool_observes_each_event_by_its_own_reason_and_cannot_cancel():
    path, seen = chat("one", "1", "two", "2").save(), []

    def on_session(event):
        seen.append((event.reason, event.previous_session_file))
        return {"cancel": True}

    live = scripted(ref=path)
    live.api("test").register_tool(Tool("mine", "", {}, lambda *_: ""), on_session=on_session)
    async with live:
        await live.fork()
        fork = live.session.path
        await live.move(live.session.tree.by_id["e4"])
        await live.branch(live.session.tree.by_id["e3"])
    assert seen == [("start", None), ("switch", path), ("tree", None), ("branch", fork), ("shutdown", None)]


async def test_a_reply_is_saved_although_another_program_rewrites_the_file_while_it_streams():
    script = chat("one", "1")
    path = script.save()
    async with scripted("the whole reply", "3", ref=path) as live:
        async for event in live.prompt("two"):
            if event == TextDelta("the "):
                path.write_bytes(
                    rewritten := path.read_bytes().replace(b'"cwd"', b'"title":"Renamed","cwd"', 1)
                )
        await ask(live, "three")
    assert conversation(open_session(live.session.path)) == [
        "one",
        "1",
        "two",
        "the whole reply",
        "three",
        "3",
    ]
    assert path.read_bytes() == rewritten


async def test_the_open_session_can_be_read_again_after_another_program_added_to_it():
    script = chat("one", "1")
    async with scripted("3", ref=script.save()) as live:
        script.turn("two", "2")
        await live.resume(path := script.save())
        await ask(live, "three")
    assert conversation(open_session(path)) == ["one", "1", "two", "2", "three", "3"]


async def test_a_branch_before_the_first_prompt_makes_no_file_and_a_closed_session_takes_no_prompt(store):
    async with scripted("1") as live:
        await ask(live, "one")
        await live.branch(next(node for node in live.session.branch() if node.role == "user"))
    with pytest.raises(ResumoError, match="closed"):
        await ask(live, "two")
    assert len(list(store.iterdir())) == 1
