import json
import re
import threading

from resumo import open_session
from support.live import conversation
from support.processes import is_running, pid_in
from support.sessions import Script, chat
from support.terminal import ALT_ENTER, DOWN, ENTER, ESCAPE, TAB, UP, control


def sent(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


def test_a_small_task_with_an_approval_a_diff_and_a_todo_list(start, server, project):
    (project / "calc.py").write_text("def add(a, b):\n    return a - b\n")
    plan = {"phases": [{"name": "Fix", "tasks": [{"content": "Fix the sum"}]}]}
    server.reply(
        calls=[("todo_write", plan), ("edit", {"path": "calc.py", "old_text": "-", "new_text": "+"})]
    )
    server.reply(calls=[("bash", {"command": "grep -c + calc.py\n# \x1b]0;hidden\x07"})])
    server.reply("Fixed.", input_tokens=64_000)
    app = start("fix add")
    app.wait_for("Let the agent run commands?")
    assert "+2|    return a + b" in app.text and "▸ Fix the sum" in app.visible
    assert r"# \x1b]0;hidden\x07" in app.text
    app.enter("y")
    app.wait_for("Fixed.")
    app.wait_for("context 50% of 128k")
    assert "│ 1" in app.text


def test_escape_aborts_and_keeps_the_reply_and_gives_queued_messages_back(start, server, store):
    server.reply("Once upon a time there was a reply.", hold=threading.Event())
    app = start("tell a story")
    app.wait_for("Once")
    app.enter("make it short")
    app.wait_for("Steering: make it short")
    app.type(ESCAPE)
    app.wait_for("Aborted")
    app.wait_until(lambda: app.visible.splitlines()[-2] == "› make it short")
    assert conversation(open_session(*store.iterdir()))[1].startswith("Once")


def test_queued_messages_are_shown_and_then_delivered_in_their_order(start, server):
    hold = threading.Event()
    server.reply("Thinking it over at length.", hold=hold)
    app = start("first")
    app.wait_for("Think")
    app.type("afterwards" + ALT_ENTER)
    app.enter("right now")
    app.wait_for("Follow-up: afterwards")
    app.wait_for("Steering: right now")
    hold.set()
    app.wait_until(lambda: len(server.requests) == 3)
    assert sent(server.requests[2]) == ["first", "right now", "afterwards"]


def test_shell_commands_reach_the_model_unless_doubled_and_escape_stops_one(start, server):
    app = start()
    app.enter("!echo shown-$((1 + 1))")
    app.enter("!!echo private-$((1 + 1))")
    app.enter("!sleep 600 & echo $! > child; wait")
    app.wait_until(lambda: pid_in("child"))
    app.type(ESCAPE)
    app.wait_until(lambda: "Aborted" in app.text and not is_running(pid_in("child")))
    app.enter("what did I run?")
    app.wait_until(lambda: server.requests)
    assert "│ shown-2" in app.text and "│ private-2" in app.text
    assert "shown-2" in json.dumps(server.requests) and "private" not in json.dumps(server.requests)


def test_an_error_is_one_line_and_retry_sends_the_kept_prompt(start, server):
    server.fail(401, "Incorrect API key")
    server.reply("Now it works.")
    app = start("hello")
    app.wait_for("/retry")
    app.enter("/retry")
    app.wait_for("Now it works.")
    assert sent(server.requests[1]) == ["hello"]


def test_escape_interrupts_the_wait_before_a_retry(start, server):
    server.fail(429, "Slow down", {"Retry-After": "50"})
    app = start("hello")
    app.wait_for("Trying again")
    app.type(ESCAPE)
    app.wait_for("Aborted")
    assert len(server.requests) == 1


def test_the_editor_has_several_lines_completion_and_a_private_history(start, server, project, agent_dir):
    (project / "src").mkdir()
    (project / "src/parser.py").write_text("the parser")
    app = start()
    app.type("one" + control("j") + "two\\" + ENTER + "\x1b[200~three\nfour\x1b[201~ @pars")
    app.wait_for("src/parser.py")
    app.type(TAB + ENTER + ENTER)
    app.wait_until(lambda: server.requests and "Working" not in app.visible)
    assert "one\ntwo\nthree\nfour @src/parser.py" in str(sent(server.requests[0])).replace("\\n", "\n")
    assert "the parser" in json.dumps(server.requests[0])
    app.type("/qu")
    app.wait_for("/quit  Quit")
    app.type(TAB + ENTER)
    assert app.wait_for_exit() == 0

    app = start()
    app.wait_until(lambda: app.type(UP) or "› one" in app.visible)
    assert (agent_dir / "resumo/history").stat().st_mode & 0o777 == 0o600


def test_model_thinking_and_compact(start, server):
    path = chat("one", "1", "two", "2").save()
    server.reply("A short summary.")
    app = start("--resume", path)
    app.enter("/model local/other")
    app.enter("/thinking")
    app.wait_for("Thinking (1 of 6)")
    app.type(DOWN + DOWN + ENTER)
    app.wait_for("local/other · thinking low")
    app.enter("/model nowhere/x")
    app.wait_for('Unknown model "nowhere/x"')
    app.enter("/compact numbers")
    app.wait_for("A short summary.")
    assert server.requests[0]["model"] == "other"
    assert conversation(open_session(path)) == ["compactionSummary", "two", "2"]


def test_a_5000_line_reply_is_drawn_whole_and_keys_work_during_it_and_after_a_resize(start, server):
    hold = threading.Event()
    kinds = ["plain {}", "- item {}", "x = {}"]
    parts = [
        "\n".join(kind.format(f"n{part}_{line}") for line in range(1667)) for part, kind in enumerate(kinds)
    ]
    server.reply(f"{parts[0]}\n\n{parts[1]}\n\n```python\n{parts[2]}\n```\n\nThe end.", hold=hold)
    app = start("go")
    app.wait_until(lambda: "n0_" in app.visible)
    app.resize(70, 20)
    app.type("still typing")
    app.wait_until(lambda: "› still typing" in app.visible)
    hold.set()
    app.wait_until(lambda: "The end." in app.visible and "Working" not in app.visible)
    assert "› still typing" in app.visible
    assert len(set(re.findall(rb"n\d_\d+", app.raw))) == 3 * 1667


def test_text_from_a_session_never_acts_on_the_terminal(start, server):
    hostile = "[bold]List<T>[/bold] \x1b]0;owned\x07\x1b[2J\x1b]52;c;eA==\x07\x9b31m &#27;[5m \ud83d"
    script = Script(title=hostile)
    script.turn(hostile, hostile)
    script.result("c", hostile, f"\x1b[32mgreen\x1b[0m {hostile}")
    app = start("--resume", script.save())
    app.enter("/session")
    app.wait_for("Damage")
    assert app.text.count("[bold]List<T>[/bold]") >= 5
    assert b"\x1b[32mgreen" in app.raw
    assert not [
        part for part in (b"]0;", b"\x1b[2J", b"]52;", "\x9b".encode(), b"\x1b[5m") if part in app.raw
    ]


def test_no_color_leaves_no_colour(start, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    script = chat("one", "`code`\n\n```python\nimport os\n```")
    script.result("c", "bash", "\x1b[32mgreen\x1b[0m")
    app = start("--resume", script.save())
    assert "import os" in app.text
    codes = {
        int(code or 0) for codes in re.findall(rb"\x1b\[([\d;]*)m", app.raw) for code in codes.split(b";")
    }
    assert max(codes) < 30


def test_tree_searches_labels_and_moves_and_branch_starts_a_session(start, server, store):
    script = chat("first", "one", "about apples", "crisp")
    script.leaf = "e2"
    script.turn("about pears", "soft")
    path = script.save()
    app = start("--resume", path)
    app.enter("/tree")
    app.wait_for("├─   you: about apples")
    app.type("crisp" + control("l"))
    app.wait_for("Label")
    app.enter("tasty")
    app.wait_for("[tasty] agent: crisp")
    app.type(ENTER)
    app.wait_for("Summarise the branch")
    app.enter("n")
    app.wait_for("Moved")
    assert conversation(open_session(path)) == ["first", "one", "about apples", "crisp"]
    assert open_session(path).labels() == {"e4": "tasty"}

    app.enter("/branch")
    app.wait_for("New session from before this prompt")
    app.type(ENTER)
    app.wait_until(lambda: "Branched" in app.text and app.visible.splitlines()[-2] == "› about apples")
    assert conversation(open_session(*store.iterdir())) == ["first", "one"]
