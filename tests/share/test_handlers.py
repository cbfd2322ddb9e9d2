"""Custom handlers, run by the real bun, node and Python."""

import asyncio
import os
import signal
import subprocess
from pathlib import Path

import pytest

from resumo.errors import ResumoError
from resumo.formats.opening import open_file
from resumo.share import process
from resumo.share.pipeline import prepare_share, share_session
from resumo.share.records import list_shares
from support.command import RESUMO, resumo
from support.needs import program
from support.processes import eventually
from support.secrets import github_token
from support.sessions import chat

URL = "https://example.com/s/1"
BUN = Path(__file__).resolve().parents[2] / "node_modules" / ".bin" / "bun"
HANGS = """
import subprocess, os, tempfile
def share(path):
    tempfile.mkdtemp()
    child = subprocess.Popen(["sleep", "600"], process_group=0)  # as `timeout` does
    open("pids.tmp", "w").write(f"{os.getpid()} {child.pid}")
    os.rename("pids.tmp", "pids")
    child.wait()
"""


@pytest.fixture
def session():
    return open_file(chat(f"my token is {github_token()}", "noted").save())


@pytest.fixture
def only(home, monkeypatch):
    """Leave `gh` and one JavaScript runtime, or none, on PATH."""

    def use(runtime):
        folder = home / "bin"
        folder.mkdir()
        for path in map(
            Path, [program("gh"), *([program(BUN if runtime == "bun" else runtime)] if runtime else [])]
        ):
            (folder / path.name).symlink_to(path)
        monkeypatch.setenv("PATH", str(folder))

    return use


def all_stopped():
    states = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(Path("pids").read_text().split())], capture_output=True
    )
    return all(state.startswith(b"Z") for state in states.stdout.split())


@pytest.mark.parametrize(
    ("runtime", "name"), [("bun", "share.ts"), ("node", "share.mjs"), (None, "share.py")]
)
@pytest.mark.parametrize(
    ("result", "url", "lines"),
    [
        (f'"{URL}"', URL, [f"Share URL: {URL}"]),
        (f'{{"url": "{URL}", "message": "For a week"}}', URL, [f"Share URL: {URL}", "For a week"]),
        ('{"message": "Sent\\x1b[2J"}', None, ["Sent"]),
        ('"file:///srv/a.html"', None, ["Share URL: file:///srv/a.html"]),
        ('""', None, ["Session shared"]),
        ("0", None, ["Session shared"]),
    ],
)
def test_each_form_of_result_is_shown_and_noise_is_not(
    session, handler, only, runtime, name, result, url, lines
):
    only(runtime)
    noise = 'console.log("https://noise"); setInterval(() => 1, 9)'
    javascript = f"export default async () => {{ {noise}; return {result} }}"
    handler(
        name, javascript if runtime else f"def share(path):\n    print('https://noise')\n    return {result}"
    )
    shared = share_session(session)
    assert (shared.url, shared.lines, len(list_shares())) == (url, lines, 1)


@pytest.mark.parametrize(
    ("runtime", "name", "source"),
    [
        (
            "bun",
            "share.ts",
            'export default async (page: string) => { await Bun.write("got.html", Bun.file(page)) }',
        ),
        ("node", "share.js", 'module.exports = (page) => require("fs").copyFileSync(page, "got.html")'),
        (None, "share.py", "import shutil\nasync def share(page):\n    shutil.copy(page, 'got.html')"),
    ],
)
def test_a_handler_gets_the_redacted_page_and_runs_in_the_project(
    session, handler, only, runtime, name, source
):
    only(runtime)
    handler(name, source)
    assert resumo("share", session.path, "--yes").stdout == "Session shared\n"
    assert "my token is [REDACTED-github-pat-1]" in resumo("dump", "got.html").stdout


def test_the_first_handler_wins_and_the_projects_bun_settings_are_not_loaded(session, handler, only):
    only("bun")
    for name in ("share.ts", "share.js", "share.mjs", "share.py"):
        handler(name, f'export default () => ({{ message: "{name}" }})')
    Path("bunfig.toml").write_text('preload = ["./preload.js"]')
    Path("preload.js").write_text("process.exit(3)")
    assert share_session(session).lines == ["share.ts"]


@pytest.mark.parametrize(
    ("runtime", "name", "source", "message"),
    [
        (None, "share.js", "", "needs bun or node"),
        ("bun", "share.ts", "export default (", "Cannot load the share handler"),
        ("bun", "share.ts", "export default () => { throw new Error('quota') }", "failed: quota"),
        ("node", "share.mjs", "export const share = () => 1", "must export a function"),
        ("node", "share.mjs", "export default () => Promise.reject('quota')", "failed: quota"),
        ("node", "share.mjs", "export default () => process.exit(0)", "ended without a result"),
        *(
            (runtime, "share.mjs", f"export default async () => {{ {body} }}", message)
            for runtime in ("bun", "node")
            for body, message in [
                ("await new Promise(() => {})", "failed: .* nothing will settle"),
                ("await new Promise(() => setTimeout(() => { throw Error('late') }))", "failed: late$"),
                ("throw { code: 5 }", "failed: { code: 5 }"),
                ("throw Error('no upload', { cause: Error('quota') })", "failed: no upload: quota"),
            ]
        ),
        (None, "share.py", "def share(path): raise OSError('no upload') from KeyError(5)", "KeyError: 5"),
        (None, "share.py", "def share(", "Cannot load .* SyntaxError"),
        (None, "share.py", "share = 1", "must define a function"),
        (None, "share.py", "def share(path): raise OSError('quota')", "failed: OSError: quota"),
        (None, "share.py", "def share(path): raise SystemExit('quota')", "failed: quota"),
    ],
)
def test_a_handler_that_fails_is_an_error_and_never_a_gist(
    session, handler, only, runtime, name, source, message
):
    only(runtime)
    handler(name, source)
    with pytest.raises(ResumoError, match=message):
        share_session(session)
    assert list_shares() == []


@pytest.mark.parametrize("result", ["b'/srv/a\\n'", "Path('/srv/a')", "{'url': b'/srv/a'}"])
def test_a_python_handler_may_give_its_link_as_bytes_or_a_path(session, handler, result):
    handler("share.py", f"from pathlib import Path\ndef share(path): return {result}")
    assert share_session(session).lines == ["Share URL: /srv/a"]


def test_node_runs_typescript_or_says_what_would(session, handler, only):
    can = (
        subprocess.check_output([program("node"), "-p", "Boolean(process.features.typescript)"]) == b"true\n"
    )
    only("node")
    handler("share.ts", "export default (page: string) => {}")
    done = resumo("share", session.path, "--yes", status=0 if can else 1)
    assert can or "cannot run TypeScript. Install bun" in done.stderr


def test_a_dangling_link_to_a_handler_is_no_reason_for_a_gist(session, handler):
    path = handler("share.py", "")
    path.unlink()
    path.symlink_to("moved.py")
    with pytest.raises(ResumoError, match="Cannot load"):
        share_session(session)


def test_a_handler_that_hangs_is_stopped_at_the_time_limit(session, handler, monkeypatch):
    handler("share.py", "import time\ndef share(path): time.sleep(600)")
    monkeypatch.setattr(process, "TIME_LIMIT_SECONDS", 0.2)
    with pytest.raises(ResumoError, match="did not finish"):
        share_session(session)


def test_cancelling_the_task_stops_the_handler_and_its_children(session, handler):
    handler("share.py", HANGS)

    async def cancel(prepared):
        task = asyncio.create_task(prepared.send())
        await asyncio.to_thread(eventually, Path("pids").exists)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    with prepare_share(session) as prepared:
        asyncio.run(cancel(prepared))
    eventually(all_stopped)
    assert ("was stopped" in prepared.after_cancel[0], list_shares()) == (True, [])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_stops_the_handler_and_leaves_no_file(session, handler, number):
    handler("share.py", HANGS)
    with subprocess.Popen(
        [RESUMO, "share", session.path, "--yes"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as command:
        eventually(Path("pids").exists)
        os.kill(command.pid, number)
        assert "Share cancelled" in command.stderr.read()
    assert command.returncode == 128 + number
    eventually(all_stopped)


def test_what_a_handler_shared_is_listed_but_cannot_be_withdrawn(session, handler):
    handler("share.py", f"def share(path): return '{URL}'")
    share_session(session)
    assert URL in resumo("shares").stdout
    assert f"where your handler put it: {URL}" in resumo("unshare", URL, status=1).stderr
    resumo("unshare", "--forget", list_shares()[0].id)
    assert list_shares() == []
