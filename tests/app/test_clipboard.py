import os
import signal
import subprocess

import pytest

from support.command import RESUMO
from support.needs import program
from support.processes import eventually, pid_in
from support.sessions import chat


@pytest.fixture
def install(home, monkeypatch):
    """Put stand-ins for all the clipboard programs first on the path. Those not named fail."""

    def install_programs(**scripts):
        (home / "bin").mkdir()
        for name in ("pbcopy", "wl-copy", "xclip", "xsel"):
            (home / "bin" / name).write_text(f"#!/bin/sh\n{scripts.get(name, 'exit 1')}\n")
            (home / "bin" / name).chmod(0o755)
        monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
        monkeypatch.setenv("DISPLAY", ":made-up")

    return install_programs


def dump_in(app, outcome):
    app.enter("/dump")
    app.wait_for(outcome)


def test_a_program_that_fails_is_passed_over_and_one_that_leaves_a_child_does_not_hang(
    start, install, project
):
    install(xsel="cat > copied; sleep 600 & echo $! > child")
    dump_in(start("--resume", chat("hello", "hi").save()), "Session copied to clipboard")
    os.kill(pid_in("child"), signal.SIGKILL)
    assert "## User\n\nhello" in (project / "copied").read_text()


@pytest.mark.parametrize("over_ssh", [False, True])
def test_no_copy_is_claimed_when_none_happened(start, install, monkeypatch, project, over_ssh):
    install(**{"xclip": "cat > copied"} if over_ssh else {})
    if over_ssh:
        monkeypatch.setenv("SSH_CONNECTION", "made up")
    app = start("--resume", chat("hello", "hi").save())
    dump_in(app, "sent to the terminal")
    assert "copied" not in app.text and not (project / "copied").exists()


def test_text_too_long_for_the_terminal_goes_to_a_file_but_in_memory_only_after_asking(start, agent_dir):
    app = start("--no-session")
    app.enter(f"/resume {chat('word ' * 20_000, 'hi').save()}")
    dump_in(app, "Save it to a file? [y/N]")
    assert not agent_dir.exists()
    app.enter("y")
    app.wait_for("Saved to:")
    assert next(agent_dir.rglob("*.txt")).read_text().count("word ") >= 20_000


def test_inside_tmux_the_text_reaches_the_outer_terminal(terminal, project):
    tmux = [program("tmux"), "-S", "socket", "-f", os.devnull]
    try:
        terminal.run(
            *tmux[1:], "new-session", RESUMO, "--resume", chat("hello", "hi").save(), program=tmux[0]
        )
        terminal.wait_for("no model")
        terminal.enter("/dump")
        terminal.wait_until(lambda: b"\x1b]52;" in terminal.raw)
        assert b"hello" in eventually(
            lambda: subprocess.run([*tmux, "show-buffer"], capture_output=True).stdout
        )
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)
