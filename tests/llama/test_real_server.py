"""resumo against llama.cpp's own server. This proves the wire protocols, not the quality of the answers."""

import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from resumo.agent.events import Notice
from resumo.agent.model import ContextOverflow
from resumo.session.messages import text_of, tool_calls, user_message
from support.command import resumo
from support.models import PNG, ask, events_of, model_at
from support.sessions import records

pytestmark = pytest.mark.llama

HERE = Path(__file__).parent
CACHE = HERE.parents[1] / ".cache" / "llama"
WINDOW = 4096


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not (CACHE / "model.gguf").exists():
        pytest.skip("run `make test-llama`, which fetches the server and the model")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size {WINDOW} --parallel 1 --temp 0 --predict 60 --jinja"
    files = ["--model", CACHE / "model.gguf", "--chat-template-file", HERE / "chat.jinja"]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    command = [CACHE / "env" / "bin" / "llama-server", *options.split(), *files]
    with log.open("w") as output, subprocess.Popen(command, env={}, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def is_ready(health_url):
    with suppress(httpx2.TransportError):
        return httpx2.get(health_url, trust_env=False).is_success
    return False


@pytest.mark.parametrize(("model", "path"), [("local/smol", "/v1"), ("anthropic/smol", "")])
def test_a_tool_round_trip_and_then_a_continued_turn(
    url, model, path, project, store, configure, monkeypatch
):
    configure(f"context_window = {WINDOW}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    (project / "notes.txt").write_text("The gate is green.")
    (project / "more.txt").write_text("The roof is red.")
    flags = ["--model", model, "--base-url", url + path]

    first = resumo("-p", "Use the read tool to read the file notes.txt", *flags)
    second = resumo("--continue", "-p", "Use the read tool to read the file more.txt", *flags)

    assert "green" in first.stdout
    assert "red" in second.stdout
    (session,) = store.glob("*.jsonl")
    messages = [record["message"] for record in records(session) if record["type"] == "message"]
    assert [message["role"] for message in messages] == ["user", "assistant", "toolResult", "assistant"] * 2
    assert tool_calls(messages[1])[0]["arguments"] == {"path": "notes.txt"}
    assert text_of(messages[2]) == "The gate is green."
    sizes = [message["usage"]["totalTokens"] for message in messages[1::2]]
    assert sizes == sorted(set(sizes)), "each request holds all that came before"


def test_a_history_beyond_the_window_is_recognised_with_the_real_window(url):
    with pytest.raises(ContextOverflow) as overflow:
        ask(model_at(f"{url}/v1", "local/smol"), [user_message("word " * WINDOW * 2)])
    assert overflow.value.window == WINDOW


def test_an_image_does_not_stop_a_model_that_cannot_see(url):
    *events, reply = events_of(model_at(f"{url}/v1", "local/smol"), [user_message("Say hello.", PNG)])
    assert any(isinstance(event, Notice) and "without images" in event.text for event in events)
    assert reply.message["content"]
