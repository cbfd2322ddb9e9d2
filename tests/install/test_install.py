"""resumo as users install it: outside the checkout, with the newest dependencies that it allows."""

import subprocess
import sys
from pathlib import Path

import pytest

from support import REAL_ENVIRONMENT
from support.model_server import ModelServer
from support.needs import program
from support.sessions import chat
from support.terminal import Terminal

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
PYTHONS = REAL_ENVIRONMENT.get("PYTHONS", sys.executable).split()


def install_step(*command, **variables):
    """Installers get the real environment, which says how to reach the package index."""
    subprocess.run(command, check=True, env={**REAL_ENVIRONMENT, **variables})


def source_of(kind, folder):
    if kind == "git":
        program("git")
        return f"git+{ROOT.as_uri()}"
    install_step(UV, "build", "--quiet", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("python", PYTHONS, ids=lambda python: Path(python).parents[1].name)
@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_export_resume_and_share_work(kind, installer, python, tmp_path, agent_dir, project):
    source, place = source_of(kind, tmp_path / "dist"), tmp_path / "installed"
    if installer == "pip":
        install_step(python, "-m", "venv", place)
        install_step(place / "bin/pip", "install", "--quiet", "--no-compile", source)
    else:
        folders = {"UV_TOOL_DIR": str(place), "UV_TOOL_BIN_DIR": str(place / "bin")}
        install_step(UV, "tool", "install", "--quiet", "--python", python, source, **folders)
    command = place / "bin/resumo"

    def run(*arguments):
        done = subprocess.run([command, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    run("--export", chat(f"my token is {secret}", "Noted.").save(), "page.html")

    agent_dir.mkdir(parents=True)
    (agent_dir / "share.py").write_text(
        f"import shutil\ndef share(page): shutil.copy(page, '{project}/shared.html')"
    )
    assert run("share", "page.html", "--yes") == "Session shared\n"
    shared = run("dump", "shared.html")
    assert "my token is" in shared and secret not in shared

    with ModelServer() as server, Terminal() as terminal:
        server.reply("Welcome back.")
        terminal.run(
            "--resume", "page.html", "--model", "local/m", "--base-url", server.url, "hi", program=command
        )
        terminal.wait_for("Welcome back.")
        terminal.enter("/quit")
        assert terminal.wait_for_exit() == 0
        assert "Warning" not in terminal.text
