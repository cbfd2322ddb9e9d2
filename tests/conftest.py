"""Every test runs in its own home and project, with none of the real environment's keys or sessions."""

import os

import pytest

from support import REAL_ENVIRONMENT

_KEPT = ("PATH", "CI", "LD_LIBRARY_PATH", "PYTEST_CURRENT_TEST")


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in set(os.environ) - set(_KEPT):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    # The secret scanner's rules take seconds to compile, so the tests share one cache of them.
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "rules"))
    return folder


@pytest.fixture(autouse=True)
def project(home, monkeypatch):
    """The current directory."""
    folder = home / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def agent_dir(home):
    return home / ".xcsh" / "agent"


@pytest.fixture
def store(agent_dir):
    """The folder that holds the project's sessions. It does not exist yet."""
    return agent_dir / "sessions" / "-project"


@pytest.fixture
def configure(agent_dir):
    """Write `config.toml`."""

    def write(text):
        (agent_dir / "resumo").mkdir(parents=True, exist_ok=True)
        (agent_dir / "resumo" / "config.toml").write_text(text)

    return write


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI a skipped test is a failed one."""
    report = yield
    if report.skipped and REAL_ENVIRONMENT.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr[2]}"
    return report
