"""Keys and commands that arrive while the app is in the middle of something else."""

import threading

from resumo import open_session
from support.live import conversation
from support.sessions import chat
from support.terminal import ENTER, ESCAPE, UP, control


def test_an_approval_never_takes_keys_from_a_message_that_is_being_typed(start, server, project):
    hold = threading.Event()
    server.reply("I will run something now.", calls=[("bash", {"command": "touch ran"})], hold=hold)
    app = start("go")
    app.wait_until(lambda: server.requests)
    app.type("and update the schem")
    app.wait_for("schem")
    hold.set()
    app.wait_for("needs your approval")
    app.enter("a")
    app.wait_for("Steering: and update the schema")
    app.wait_for("[y/a/N]")
    app.enter("use rg instead")
    app.wait_until(lambda: len(server.requests) == 2)
    refusal, steering = (message["content"] for message in server.requests[1]["messages"][-2:])
    assert "Refused" in refusal and "schema" in steering and "use rg instead" in steering
    assert not (project / "ran").exists()


def test_escape_at_an_approval_stops_the_turn_and_keeps_what_was_typed(start, server):
    server.reply(calls=[("bash", {"command": "true"})])
    app = start("go")
    app.wait_for("[y/a/N]")
    app.type("wait, first")
    app.wait_for("wait, first")
    app.type(ESCAPE)
    app.wait_until(lambda: "Aborted" in app.text and app.visible.splitlines()[-2] == "› wait, first")
    assert len(server.requests) == 1


def test_a_prompt_right_behind_new_goes_to_the_new_session(start, server):
    server.reply("Once upon a time there was a reply.", hold=threading.Event())
    app = start("old prompt")
    app.wait_for("Once")
    app.enter(f"/new{ENTER}new prompt")
    app.wait_until(lambda: len(server.requests) == 2)
    assert [message["content"] for message in server.requests[1]["messages"][1:]] == ["new prompt"]
    app.wait_for("› new prompt")
    assert app.text.index("Once") < app.text.index("New session")


def test_pasted_markdown_and_comments_are_prompts(start, server):
    app = start()
    for number, text in enumerate(["![shot](a.png) shows it", "/* a comment */", " /tmp is full"], 1):
        app.enter(text)
        app.wait_for("\nok", number)
        app.wait_until(lambda: "Working" not in app.visible)
        assert server.requests[-1]["messages"][-1]["content"] == text


def test_escape_at_the_last_question_of_tree_moves_nothing(start):
    path = chat("one", "1", "two", "2").save()
    app = start("--resume", path)
    app.enter("/tree")
    app.wait_for("Search:")
    app.type(UP + UP + ENTER)
    app.wait_for("Summarise the branch")
    app.type(ESCAPE)
    app.wait_until(lambda: "Summarise" not in app.visible)
    app.enter("/quit")
    app.wait_for_exit()
    assert conversation(open_session(path)) == ["one", "1", "two", "2"]


def test_ctrl_c_at_the_first_question_ends_the_command(terminal, agent_dir, store):
    script = chat("from afar", "1", cwd="/somewhere/else")
    script.save(agent_dir / "sessions/--somewhere-else--")
    terminal.run("--resume", script.id).wait_for("[y/N]")
    terminal.type(control("c"))
    assert terminal.wait_for_exit() == 130
    assert not store.exists()


def test_quitting_does_not_wait_for_an_extension_that_hangs(start, server, project):
    (project / "slow.py").write_text(
        "import time, resumo\n"
        "def setup(api): api.register_tool(resumo.Tool('slow', '', {}, lambda *_: time.sleep(600)))\n"
    )
    (project / "stuck.py").write_text("import asyncio\nasync def setup(api): await asyncio.sleep(600)\n")
    server.reply(calls=[("slow", {})])
    for flags, sign in (["-e", "slow.py", "go"], "● slow"), (["-e", "stuck.py"], "›"):
        app = start(*flags)
        app.wait_for(sign)
        app.type(control("d"))
        assert app.wait_for_exit() == 0
