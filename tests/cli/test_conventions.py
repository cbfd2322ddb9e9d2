import os
import re
import subprocess

import pytest

import resumo as library
from resumo.cli.arguments import SUBCOMMANDS
from support.command import RESUMO, resumo
from support.needs import program
from support.sessions import chat
from support.terminal import Terminal, control

HEAVY = {"prompt_toolkit", "rich", "pydantic_ai", "pydantic", "asyncio", "cryptography", "kingfisher_sdk"}


def test_version():
    assert resumo("--version").stdout == f"resumo {library.__version__}\n"


@pytest.mark.parametrize("command", [[], *([name] for name in SUBCOMMANDS)])
def test_help_has_an_example(command):
    assert "example" in resumo(*command, "--help").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["--nope"],
        ["export"],
        ["-c", "--fork", "x"],
        ["--export", "a", "b", "c"],
        ["--thinking", "lots"],
        ["--no-session", "--fork", "x"],
        ["-p"],
    ],
)
def test_wrong_usage_is_two_lines_at_most_and_exits_2(arguments):
    done = resumo(*arguments, status=2)
    assert done.stdout == ""
    assert 1 <= len(done.stderr.splitlines()) <= 2


def test_session_commands_ignore_the_model_flags_before_and_after_their_name():
    path = chat("hello", "hi").save()
    assert "hello" in resumo("--model", "no/such", "--auto-approve", "dump", path, "--base-url=x").stdout


@pytest.mark.parametrize("command", [["dump"], ["show", "--json"], ["export", "-"]])
def test_a_closed_pipe_ends_quietly(command):
    path = chat(os.urandom(200_000).hex(), "hi").save()
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([RESUMO, command[0], path, *command[1:]], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "command", [["export", "{}"], ["dump", "{}"], ["fork", "{}"], ["show", "{}"], ["list"]]
)
def test_session_commands_load_no_provider_or_terminal_library(command, store):
    path = chat("hello", "hi").save(store)
    done = resumo(
        *(part.format(path) for part in command), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "msgspec" in imported
    assert not imported & HEAVY


def test_bash_completes_subcommands_and_their_options():
    def offers(*words):
        line = f"COMP_WORDS=(resumo {' '.join(words)}); COMP_CWORD={len(words)}"
        script = f'eval "$({RESUMO} completion bash)"; {line}; _shtab_resumo; echo "${{COMPREPLY[@]}}"'
        return subprocess.run([program("bash"), "-c", script], capture_output=True, text=True).stdout.split()

    assert offers("sha") == ["share", "shares"]
    assert offers("export", "--red") == ["--redact"]


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_a_script(shell):
    assert "redact" in resumo("completion", shell).stdout


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("{} dump session.jsonl > /dev/full", 1, "No space left"),
        ("{} -p hi <&-", 1, "No model is set"),
        ("{} -p hi -e '~nobody-at-all/x'", 1, "File not found"),
        ("{} -p hi --fork ''", 2, "--fork needs a session"),
        ("{} -p hi --fork session.jsonl", 1, "No model is set"),
        ("{} export session.jsonl out.jsonl.gz", 1, "not compressed"),
        ("mkdir gone; cd gone; rmdir ../gone; {} list", 1, "directory no longer exists"),
    ],
)
def test_odd_circumstances_get_a_message_and_leave_nothing(line, status, cause, agent_dir):
    chat("hello", "hi").save()
    done = subprocess.run(["sh", "-c", line.format(RESUMO)], input="", capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (status, True)
    assert "Traceback" not in done.stderr and not agent_dir.exists()


def test_slow_work_shows_progress_on_a_terminal(agent_dir):
    agent_dir.mkdir(parents=True)
    (agent_dir / "share.py").write_text("import time\ndef share(page): time.sleep(600)")
    with Terminal() as terminal:
        terminal.run("share", chat("hello", "hi").save(), "--yes").wait_for("Sharing...")
        terminal.type(control("c"))
        assert terminal.wait_for_exit() == 130
    assert "Sharing..." not in terminal.text
