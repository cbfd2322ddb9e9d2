import base64
import os
import re
import threading

import pytest

from resumo import open_session
from support.live import conversation
from support.needs import sample
from support.sessions import chat
from support.terminal import ENTER, ESCAPE


def test_prompt_dump_export_fork_resume_quit_and_continue(start, server, store, project):
    server.reply("Paris is the **capital**.")
    app = start()
    app.enter("/name Geography")
    app.enter("Capital of France?")
    app.wait_for("Paris is the capital.")
    app.wait_until(lambda: "Working" not in app.visible)
    (first,) = store.iterdir()

    app.enter("/dump")
    app.wait_for("sent to the terminal")
    dumped = base64.b64decode(re.search(rb"\x1b\]52;c;(.*?)\x07", app.raw)[1]).decode()
    assert re.search(r"## System Prompt.*local/m.*<tool name=\"bash\">.*France.*Paris", dumped, re.DOTALL)

    app.enter("/export 'my pages/out.html'")
    app.wait_for("Session exported to: my pages/out.html")
    assert conversation(open_session(project / "my pages/out.html")) == conversation(open_session(first))
    assert "You are resumo" in (project / "my pages/out.html").read_text()

    app.enter("/fork")
    app.enter("/name The fork")
    app.wait_for("Session name: The fork")
    (fork,) = set(store.iterdir()) - {first}
    assert open_session(fork).header["parentSession"] == open_session(first).id

    app.enter("/resume")
    app.wait_for("Resume a session")
    app.type(ESCAPE)
    app.wait_until(lambda: "Resume a session" not in app.visible and "thinking off" in app.visible)
    assert "Resumed session" not in app.text
    app.enter(f"/resume {open_session(first).id}")
    app.wait_for("Resumed session")
    app.enter("/quit")
    assert app.wait_for_exit() == 0
    assert f"To resume: resumo --resume {open_session(first).id}" in app.text

    server.reply("Berlin.")
    app = start("--continue", "And Germany?")
    app.wait_for("Berlin.")
    assert f"Continuing session {open_session(first).id}: Geography" in app.text
    assert "Paris is the capital." in app.text
    assert [message["role"] for message in server.requests[-1]["messages"]][1:] == [
        "user",
        "assistant",
        "user",
    ]


def test_a_real_session_is_resumed_and_answered(start, server, project):
    copy = project / "copy.jsonl"
    copy.write_bytes(original := sample("pi/v3-branches-compactions.jsonl").read_bytes())
    server.reply("Still here.")
    app = start("--resume", copy)
    app.enter("Are you there?")
    app.wait_for("Still here.")
    assert "earlier messages" in app.text
    assert copy.read_bytes().startswith(original)


def test_the_picker_switches_and_redraws(start, store):
    chat("about quokkas", "They smile.").save(store)
    app = start()
    app.enter("/resume")
    app.wait_for("about quokkas")
    app.type(ENTER)
    app.wait_for("Resumed session")
    assert "They smile." in app.text


def test_starting_and_quitting_leaves_no_session(start, agent_dir):
    app = start()
    app.enter("/dump")
    app.wait_for("No messages to dump yet.")
    app.enter("/fork")
    app.wait_for("Fork failed (session not persisted or cancelled)")
    app.enter("/quit")
    assert app.wait_for_exit() == 0
    assert not (agent_dir / "sessions").exists()
    assert "To resume" not in app.text


def test_without_a_model_sessions_work_and_a_prompt_is_not_lost(terminal, store):
    terminal.run("--resume", chat("one", "1").save())
    terminal.wait_for("no model")
    terminal.enter("/fork")
    terminal.wait_for("Session forked")
    terminal.enter("my careful prompt")
    terminal.wait_for("No model is set")
    terminal.wait_until(lambda: terminal.visible.splitlines()[-2] == "› my careful prompt")


def test_an_unknown_command_is_an_error_and_a_path_is_a_prompt(start, server):
    app = start()
    app.enter("/continue")
    app.wait_for("Unknown command /continue")
    app.enter("/etc/hosts looks wrong")
    app.wait_until(lambda: server.requests)
    assert [message["content"] for message in server.requests[0]["messages"][1:]] == [
        "/etc/hosts looks wrong"
    ]


def test_export_points_to_dump_for_copying_and_asks_before_replacing(start, project):
    (project / "mine.md").write_text("my notes")
    app = start("--resume", chat("one", "1").save())
    for times, word in enumerate(("--copy", "copy", "clipboard"), 1):
        app.enter(f"/export {word}")
        app.wait_for("Use /dump", times)
    for answer, outcome in ("", "Nothing was exported"), ("y", "Session exported"):
        assert (project / "mine.md").read_text() == "my notes"
        app.enter("/export mine.md")
        app.wait_for("Replace it? [y/N]")
        app.enter(answer)
        app.wait_for(outcome)
    assert "## User" in (project / "mine.md").read_text()
    assert sorted(os.listdir(project)) == ["mine.md", "session.jsonl"]


def test_a_page_is_opened_in_the_browser_where_there_is_a_display(start, home, project, monkeypatch):
    (home / "browser").write_text('#!/bin/sh\necho noise; echo "$1" > "$HOME/opened"\n')
    (home / "browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(home / "browser"))
    monkeypatch.setenv("DISPLAY", ":made-up")
    app = start("--resume", chat("one", "1").save())
    app.enter("/export")
    app.wait_until(lambda: (home / "opened").exists() and (home / "opened").read_text())
    assert (home / "opened").read_text() == f"{(project / 'resumo-session-session.html').as_uri()}\n"


def test_fork_is_refused_while_a_reply_streams_and_new_aborts_it(start, server, store):
    server.reply("Once upon a time there was a reply.", hold=threading.Event())
    app = start("tell a story")
    app.wait_for("Once")
    app.enter("/fork")
    app.wait_for("before forking")
    app.enter("/new")
    app.wait_for("New session")
    assert conversation(open_session(*store.iterdir()))[1].startswith("Once")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("/new", "New session cancelled"),
        ("/fork", "Fork failed (session not persisted or cancelled)"),
        ("/resume other.jsonl", "Resume cancelled"),
    ],
)
def test_a_hook_that_cancels_leaves_the_screen_and_the_session(start, project, store, command, message):
    (project / "no.py").write_text(
        "def setup(api): api.on('session_before_switch', lambda _: {'cancel': True})"
    )
    chat("elsewhere", "2").save("other.jsonl")
    script = chat("one", "1")
    app = start("--resume", script.save(), "-e", "no.py")
    app.enter(command)
    app.wait_for(message)
    app.enter("/session")
    app.wait_for(script.id)
    assert "elsewhere" not in app.text and "Resumed" not in app.text
    assert not store.exists()


def test_no_session_refuses_what_needs_a_file_and_leaves_no_trace(start, server, store, home):
    chat("about quokkas", "They smile.").save(store)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    server.reply("Forgotten soon.")
    app = start("--no-session", "a secret")
    app.wait_for("Forgotten soon.")
    app.wait_until(lambda: "Working" not in app.visible)
    for command in ("/export", "/share", "/fork", "/dump", "!seq 100000", "/resume"):
        app.enter(command)
    app.wait_for("about quokkas")
    app.type(ENTER)
    app.wait_for("Resumed session")
    app.enter("more")
    app.wait_until(lambda: len(server.requests) == 2)
    app.enter("/quit")
    assert app.wait_for_exit() == 0
    assert app.text.count("Cannot export in-memory session to HTML") == 2
    assert "Fork failed" in app.text and "sent to the terminal" in app.text
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_switch_redraws_the_todo_list(start):
    script = chat("plan it", "ok")
    tasks = [{"content": "Still to do", "status": "in_progress"}]
    script.result("c", "todo_write", "ok", details={"phases": [{"name": "Work", "tasks": tasks}]})
    app = start()
    app.enter(f"/resume {script.save()}")
    app.wait_until(lambda: "Still to do" in app.text.partition("Resumed session")[2])
    app.enter("/new")
    app.wait_until(
        lambda: "New session" in app.text and "Still to do" not in app.text.partition("New session")[2]
    )
