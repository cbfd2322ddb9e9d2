import json
import os
import resource
import signal
import subprocess
import threading

import pytest

from resumo import open_session
from support.command import RESUMO, resumo
from support.live import conversation
from support.model_server import ModelServer
from support.processes import eventually, is_running, pid_in
from support.sessions import chat, records


@pytest.fixture
def server():
    with ModelServer() as running:
        running.flags = ["-p", "--model", "local/m", "--base-url", running.url]
        yield running


def test_the_prompt_and_piped_input_get_the_final_reply_on_stdout(server, store, project):
    (project / "a.txt").write_text("inside")
    server.reply("Let me look.", calls=[("read", {"path": "a.txt"})])
    server.reply("It is \x1b[2Jfine.")
    done = resumo(*server.flags, "review", "this", stdin="a diff\n")
    assert (done.stdout, done.stderr) == ("It is fine.\n", "")
    assert conversation(open_session(*store.iterdir()))[:3] == [
        "review this\n\na diff",
        "Let me look.",
        "inside",
    ]


def test_a_call_that_needs_approval_is_refused_with_the_reason_unless_it_is_given(server, project):
    server.reply(calls=[("bash", {"command": "touch ran"})])
    assert "--auto-approve" in resumo(*server.flags, "go").stderr
    assert not (project / "ran").exists()
    server.reply(calls=[("bash", {"command": "touch ran"})])
    resumo(*server.flags, "--auto-approve", "go")
    assert (project / "ran").exists()


def test_without_a_model_it_says_how_to_set_one(agent_dir):
    assert "--model" in resumo("-p", "hello", status=1).stderr
    assert not agent_dir.exists()


def test_a_provider_error_is_one_line_and_the_prompt_is_kept(server, store):
    server.fail(401, "Incorrect API key")
    done = resumo(*server.flags, "keep me", status=1)
    assert done.stdout == "" and len(done.stderr.splitlines()) == 1
    assert conversation(open_session(*store.iterdir()))[0] == "keep me"


def test_no_session_bypasses_continue_with_a_notice_and_leaves_no_trace(server, store, home):
    chat("earlier", "reply").save(store)
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    server.reply(calls=[("bash", {"command": "seq 100000"})])
    done = resumo(
        *server.flags, "--no-session", "-c", "--auto-approve", "go", env={**os.environ, "TMUX_PANE": "%1"}
    )
    assert done.stderr == "--no-session: --continue is ignored.\n"
    assert "earlier" not in json.dumps(server.requests)
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_an_interrupt_exits_130_and_keeps_what_arrived(server, store):
    server.reply("the start of a long reply", hold=threading.Event())
    process = subprocess.Popen(
        [RESUMO, *server.flags, "go"], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    eventually(lambda: server.requests)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert records(*store.iterdir())[-1]["message"]["stopReason"] == "aborted"


def test_after_kill_9_in_a_tool_continue_carries_on_without_running_it_again(server, project):
    slow = "echo ran >> runs; echo $$ > shell; sleep 600"
    server.reply(calls=[("bash", {"command": "echo quick"}), ("bash", {"command": slow})])
    process = subprocess.Popen([RESUMO, *server.flags, "--auto-approve", "go"], stdin=subprocess.DEVNULL)
    shell = eventually(lambda: pid_in("shell"))
    process.kill()
    process.wait()
    eventually(lambda: not is_running(shell), "the command outlived resumo")

    assert resumo(*server.flags, "--auto-approve", "--continue", "and now?").stdout == "ok\n"
    results = [message["content"] for message in server.requests[-1]["messages"] if message["role"] == "tool"]
    assert results[0] == "quick" and "interrupted" in results[1].lower()
    assert (project / "runs").read_text() == "ran\n"


def test_a_prompt_that_cannot_be_saved_is_not_sent(server):
    path = chat("one", "1").save()
    limit = path.stat().st_size + 600

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    done = resumo(*server.flags, "-r", path, "word " * 500, status=1, preexec_fn=fill_disk, env=environment)
    assert "Not saved" in done.stderr
    assert server.requests == []
    resumo(*server.flags, "-r", path, "two")
    assert conversation(open_session(path)) == ["one", "1", "two", "ok"]


def test_without_a_terminal_another_projects_session_is_refused_and_fork_is_named(server, agent_dir, store):
    script = chat("one", "1", cwd="/somewhere/else")
    path = script.save(agent_dir / "sessions/--somewhere-else--")
    refusal = resumo("--resume", script.id[:8], status=1).stderr.splitlines()
    assert refusal[0] == f'Session "{script.id[:8]}" is in another project (/somewhere/else).'
    assert "--fork" in refusal[1]
    assert not store.exists()
    resumo(*server.flags, "--fork", script.id, "two")
    assert conversation(open_session(*store.iterdir())) == ["one", "1", "two", "ok"]
    assert "recorded in /somewhere/else" in resumo(*server.flags, "--session", path, "by path").stderr


def test_continue_takes_the_newest_of_this_projects_own_sessions(server, store, home):
    older, newest, colliding = chat("old", "1"), chat("new", "1"), chat("other", "1", cwd=str(home / "other"))
    for age, script in enumerate([older, newest, colliding]):
        os.utime(script.save(store), (age, age))
    chat("sub-agent", "1").save(next(store.glob(f"*{newest.id}*")).with_suffix("") / "0-Task.jsonl")
    os.utime(next(store.glob(f"*{newest.id}.jsonl")), (1, 1))
    chat("pi's", "1").save(home / ".pi/agent/sessions" / f"-{str(home / 'project').replace('/', '-')}--")
    assert f"Continuing session {newest.id}" in resumo(*server.flags, "-c", "go").stderr
