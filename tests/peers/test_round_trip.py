"""Sessions pass from resumo to the real pi and oh-my-pi, and back."""

import json
import os
import subprocess

import pytest

from resumo import LiveSession, open_session
from support import peers
from support.command import resumo
from support.live import ask, conversation
from support.model_server import ModelServer
from support.needs import sample

pytestmark = [pytest.mark.peers, pytest.mark.parametrize("peer", peers.COMMANDS)]


@pytest.fixture
def server(home):
    if not peers.are_installed():
        pytest.skip("run `make test-peers`, which installs pi and oh-my-pi")
    with ModelServer() as running:
        peers.set_up(home, running.url)
        yield running


def continue_in(peer, path, server):
    """Have the peer take a turn in the session, and return the messages that it sent."""
    server.reply("the peer's reply")
    command = [
        *peers.COMMANDS[peer],
        "--model",
        "local/m",
        peers.RESUME[peer],
        path,
        "-p",
        "the peer's prompt",
    ]
    environment = {**os.environ, "PATH": peers.PATH}
    done = subprocess.run(command, env=environment, input="", capture_output=True, text=True, timeout=180)
    assert "the peer's reply" in done.stdout, done.stderr
    return next(
        json.dumps(body["messages"]) for body in server.requests if "peer's prompt" in json.dumps(body)
    )


async def test_the_peer_sees_the_same_conversation_and_resumo_sees_what_it_adds(peer, server, project):
    (project / "notes.txt").write_text("inside the notes")
    for reply in ("forgotten reply", "kept reply", "the summary", "abandoned reply"):
        server.reply(reply)
    server.reply(calls=[("bash", {"command": "echo from-the-tool"})])
    server.reply("last reply")
    async with LiveSession(model="local/m", base_url=server.url, auto_approve=True) as live:
        live.rename("Round trip")
        await ask(live, "forgotten prompt")
        await ask(live, "kept prompt")
        [event async for event in live.compact()]
        compacted = live.session.tree.leaf
        await ask(live, "abandoned prompt")
        await live.move(compacted)
        [event async for event in live.run_command("echo from-the-$((1 + 1))nd-shell")]
        await ask(live, "last prompt @notes.txt")
        await live.fork()
    ours = conversation(live.session)

    sent = continue_in(peer, live.session.path, server)
    said = [
        "the summary",
        "kept prompt",
        "kept reply",
        "from-the-2nd-shell",
        "last prompt",
        "inside the notes",
    ]
    places = [sent.index(words) for words in [*said, "from-the-tool", "last reply", "the peer's prompt"]]
    assert places == sorted(places)
    assert "forgotten" not in sent and "abandoned" not in sent

    back = open_session(live.session.path)
    assert (back.title, back.warnings) == ("Round trip", [])
    assert conversation(back)[: len(ours)] == ours
    assert conversation(back)[-1] == "the peer's reply"
    resumo("-p", "-r", back.path, "--model", "local/m", "--base-url", server.url, "once more")
    assert "the peer's reply" in json.dumps(server.requests[-1])


@pytest.mark.parametrize("name", ["claude-code/2.1.42-rewind.jsonl", "codex/0.66-apply-patch.jsonl"])
def test_a_fork_of_another_agents_session_opens_in_the_peer(peer, server, name):
    fork = resumo("fork", sample(name)).stdout.strip()
    last_reply = conversation(open_session(fork))[-1]
    assert json.dumps(last_reply[:40])[1:-1] in continue_in(peer, fork, server)
