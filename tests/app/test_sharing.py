import os
import re
import signal

import pytest

from resumo import open_session
from support.command import resumo
from support.github import github  # noqa: F401
from support.live import conversation
from support.processes import is_running, pid_in
from support.sessions import chat
from support.terminal import ESCAPE


@pytest.fixture
def sharing(start, github, home, monkeypatch):  # noqa: F811
    """The app at the question of `/share`. Afterwards no temporary file may be left."""
    (temporary := home.parent / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))

    def ask_to_share():
        app = start("--resume", chat(f"my token is ghp_{os.urandom(18).hex()}", "Noted.").save())
        app.enter("/share")
        app.wait_for("Share it? [y/N]")
        app.github = github
        return app

    yield ask_to_share
    assert list(temporary.iterdir()) == []


def test_a_share_is_summarised_previewed_and_handed_over(sharing, store):
    app = sharing()
    assert "Secrets: 1 removed" in app.text and app.github.gists == {}
    assert "ghp_" not in conversation(open_session(re.search(r"Preview: (\S+)", app.text)[1]))[0]
    app.enter("y")
    app.wait_for("Gist: ")
    link = re.search(r"Share URL: (https://gistpreview\S+#key=\S+)", app.text)[1]
    assert conversation(open_session(resumo("fork", link).stdout.strip()))[1] == "Noted."


@pytest.mark.parametrize("keys", ["\r", ESCAPE])
def test_no_or_escape_at_the_question_sends_nothing(sharing, keys):
    app = sharing()
    app.type(keys)
    app.wait_for("Share cancelled")
    assert app.github.gists == {}


def test_escape_during_the_upload_returns_to_the_editor(sharing):
    app = sharing()
    app.github.may_answer.clear()
    app.enter("y")
    app.wait_until(lambda: "Creating gist..." in app.visible and app.github.upload_started.is_set())
    app.type(ESCAPE)
    app.wait_for("Share cancelled")
    assert "Share URL" not in app.text


@pytest.mark.parametrize("ending", ["escape", "hangup"])
def test_a_handler_that_hangs_is_stopped_with_its_children(sharing, agent_dir, project, ending):
    agent_dir.mkdir(parents=True)
    command = f"sleep 600 & echo $! > {project}/child; wait"
    (agent_dir / "share.py").write_text(f"import os\ndef share(page): os.system({command!r})")
    app = sharing()
    app.enter("y")
    app.wait_until(lambda: "Sharing..." in app.visible and pid_in("child"))
    if ending == "escape":
        app.type(ESCAPE)
    else:
        app.process.send_signal(signal.SIGHUP)
        app.wait_for_exit()
    app.wait_until(lambda: "Share cancelled" in app.text and not is_running(pid_in("child")))
    assert app.github.requests == []
