import tempfile

import pytest

from support.browser import browser, visit  # noqa: F401
from support.github import github  # noqa: F401


@pytest.fixture(autouse=True)
def temporary_folder(home, monkeypatch):
    """Every test checks that no temporary file stays."""
    folder = home.parent / "tmp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert list(folder.glob("resumo*")) + list(folder.glob("tmp*")) == []


@pytest.fixture
def handler(agent_dir, github):  # noqa: F811
    """Writes a share handler. `gh` works too, so that falling back to a gist would show."""

    def write(name, source):
        agent_dir.mkdir(parents=True, exist_ok=True)
        (agent_dir / name).write_text(source)
        return agent_dir / name

    yield write
    assert github.requests == []
