import pytest

from support.model_server import ModelServer
from support.terminal import Terminal


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def terminal():
    with Terminal(columns=200) as opened:
        yield opened


@pytest.fixture
def start(terminal, server):
    """Start the app on the scripted server, and wait for its status line."""

    def start_app(*flags, on=terminal):
        on.run("--model", "local/m", "--base-url", server.url, *flags)
        on.wait_for("local/m · thinking")
        return on

    return start_app
