"""Gists, through the real `gh` and a stand-in for GitHub."""

import asyncio
import base64
import json
import random
import re
import signal
import stat
import threading
from pathlib import Path

import pytest

from resumo.errors import ResumoError
from resumo.formats.opening import open_file
from resumo.session.header import new_header
from resumo.session.session import Session
from resumo.share.cancel import ShareCancelled
from resumo.share.fetch import fetch_share
from resumo.share.links import is_share_link
from resumo.share.pipeline import prepare_share, share_session
from resumo.share.records import list_shares
from resumo.share.withdraw import unshare
from support.command import resumo
from support.github import HOST, TOKEN
from support.secrets import github_token, unpacked_page
from support.sessions import chat, records
from support.terminal import Terminal

ENTERPRISE = "enterprise.localhost"
pytestmark = pytest.mark.usefixtures("github")


@pytest.fixture
def session():
    return open_file(chat(f"Fix the marmalade with {github_token()}", "Done", title="Marmalade").save())


def heavy(size):
    script = chat("Look")
    picture = base64.b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(size)).decode()
    script.result("c", "read", {"type": "image", "mimeType": "image/png", "data": picture})
    return open_file(script.save())


def test_a_gist_is_secret_encrypted_and_says_nothing_of_the_session(session, github):
    before = session.path.read_bytes()
    done = resumo("share", session.path, "--yes")
    ((gist_id, gist),) = github.gists.items()
    link = rf"Share URL: https://gistpreview\.github\.io/\?{gist_id}#key=([\w-]{{43}})"
    key = re.fullmatch(rf"{link}\nGist: http://gist\.{HOST}/tester/{gist_id}\n", done.stdout)[1]
    assert (gist["public"], gist.get("description", ""), list(gist["files"])) == (False, "", ["index.html"])
    assert not re.search(f"(?i)marmalade|{session.id}|{key}", unpacked_page(github.upload))
    assert f"a secret gist on {HOST}, encrypted" in done.stderr
    assert "Secrets: 1 removed (1 github-pat)" in done.stderr
    assert session.path.read_bytes() == before


def test_a_colleague_forks_the_link_into_their_own_directory(session, home):
    link = share_session(session).url
    (home / "theirs").mkdir()
    header, prompt, _ = records(resumo("fork", f"{link}&entry=e1", cwd=home / "theirs").stdout.strip())
    assert (header["cwd"], header["parentSession"]) == (str(home / "theirs"), session.id)
    assert prompt["message"]["content"][0]["text"] == "Fix the marmalade with [REDACTED-github-pat-1]"


def test_without_encryption_the_page_is_readable_but_still_redacted(session, github):
    link = share_session(session, encrypt=False).url
    assert "#" not in link
    assert "marmalade with [REDACTED" in github.upload
    fetched = fetch_share(link)
    assert (fetched.title, fetched.path, fetched.appendable, fetched.blob_folders) == (
        "Marmalade",
        None,
        False,
        [],
    )


def test_a_large_page_gets_the_other_viewer_and_is_fetched_whole():
    link = share_session(heavy(1_000_000)).url
    assert link.startswith("https://gisthost.github.io/?")
    assert (len(fetch_share(link).tree.nodes), fetch_share(link).warnings) == (2, [])


def test_a_page_that_no_viewer_opens_is_refused_before_uploading(github):
    session = heavy(8_000_000)
    with pytest.raises(ResumoError, match=r"(?s)more than 10 MB.*--no-images"):
        share_session(session)
    assert github.gists == {}
    assert share_session(session, images=False).url


def test_a_link_that_lacks_something_says_what(session, github):
    address, _, key = share_session(session).url.partition("#")
    for link, message in [
        (address, "has no key"),
        (f"{address}#{key[:-4]}", "does not open"),
        (f"{address}#key={'A' * 43}", "does not open"),
        (f"{address}0#{key}", "no such share"),
    ]:
        with pytest.raises(ResumoError, match=message):
            fetch_share(link)


@pytest.mark.parametrize("files", [{}, {"a.txt": {"content": "hello"}}])
def test_a_gist_that_is_no_share_is_refused(github, files):
    github.gists["abc"] = {"files": files}
    with pytest.raises(ResumoError, match="Cannot open the share"):
        fetch_share("https://gistpreview.github.io/?abc")


def test_a_link_cannot_send_gh_to_a_host_that_it_does_not_know(github, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    with pytest.raises(ResumoError, match=r"not logged in to other\.localhost"):
        fetch_share("https://other.localhost/gist/abc")
    assert {host for _, host, _ in github.requests} == {f"api.{HOST}"}


def test_only_gist_and_viewer_addresses_are_share_links():
    assert is_share_link("https://gist.github.com/tester/abc#key=a")
    assert is_share_link("https://gisthost.github.io/?abc/index.html")
    assert not any(map(is_share_link, ["14e3", "gist/abc", "https://example.com/?abc"]))


def test_a_share_is_listed_privately_until_it_is_withdrawn(session, github, agent_dir):
    link = share_session(session).url
    (gist_id,) = github.gists
    assert re.fullmatch(rf"{gist_id}  .*  Marmalade\n  {re.escape(link)}\n", resumo("shares").stdout)
    assert stat.S_IMODE((agent_dir / "resumo" / "shares" / f"{gist_id}.json").stat().st_mode) == 0o600
    assert resumo("unshare", gist_id[:6]).stdout.startswith("Deleted ")
    assert (github.gists, json.loads(resumo("shares", "--json").stdout)) == ({}, [])


def test_a_share_stays_listed_until_its_gist_is_really_gone(session, github):
    link = share_session(session).url
    github.refusal = (404, "Not Found")  # as for another account
    with pytest.raises(ResumoError, match="Cannot delete"):
        unshare(link)
    assert len(list_shares()) == 1
    github.gists.clear()
    unshare(link)
    assert list_shares() == []


def test_a_gist_that_is_not_in_the_list_is_never_deleted(github):
    github.gists["abc"] = {"files": {}}
    for ref in ("abc", ""):
        with pytest.raises(ResumoError, match="not found"):
            unshare(ref)
    assert github.requests == []


def test_records_of_other_versions_and_damaged_ones_are_listed(agent_dir):
    folder = agent_dir / "resumo" / "shares"
    folder.mkdir(parents=True)
    fields = {
        "created": "2026-07-01T10:00:00.000Z",
        "gistUrl": "https://gist.github.com/a",
        "title": 7,
        "new": 1,
    }
    (folder / "a.json").write_text(json.dumps(fields))
    (folder / "b.json").write_text("{")
    first, second = list_shares()
    assert (first.id, first.gist_url, first.title) == ("a", fields["gistUrl"], "")
    assert "cannot be read" in second.message


def test_the_link_is_shown_even_if_it_cannot_be_recorded(session, agent_dir):
    (agent_dir / "resumo").mkdir(parents=True)
    (agent_dir / "resumo" / "shares").touch()
    result = share_session(session)
    assert result.url
    assert "not in your list of shares" in result.lines[-1]


def test_a_stale_second_account_does_not_stop_the_share(session, github):
    github.log_in(**{HOST: TOKEN, ENTERPRISE: "stale"})
    assert share_session(session).url


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda github, patch: patch.setenv("PATH", "/nowhere"), "https://cli.github.com"),
        (lambda github, patch: github.log_in(), "gh auth login"),
        (
            lambda github, patch: github.log_in(**{HOST: "stale"}),
            "(?s)gist: HTTP 401(?!.*auth login.*auth login).*gh auth login",
        ),
        (lambda github, patch: setattr(github, "refusal", (403, "Too many gists")), "Too many gists"),
        (lambda github, patch: setattr(github, "gist_url", "hello"), "no gist URL"),
    ],
)
def test_each_fault_of_gh_has_its_message(session, github, monkeypatch, fault, message):
    fault(github, monkeypatch)
    with pytest.raises(ResumoError, match=message):
        share_session(session)
    assert list_shares() == []


def test_enterprise_gets_a_readable_page_only_with_consent(session, github, monkeypatch):
    monkeypatch.delenv("GH_HOST")
    github.log_in(**{ENTERPRISE: TOKEN})
    assert "--no-encrypt" in resumo("share", session.path, "--yes", status=1).stderr
    assert github.gists == {}
    with prepare_share(session) as prepared:
        assert prepared.question.endswith("Upload it unencrypted?")
        result = asyncio.run(prepared.send())
    assert result.lines == [f"Gist: https://{ENTERPRISE}/gist/{next(iter(github.gists))}"]
    assert fetch_share(result.url).title == "Marmalade"
    unshare(result.url)
    assert github.gists == {}


def test_nothing_goes_without_a_yes_or_a_terminal(session, github):
    assert "--yes" in resumo("share", session.path, stdin="y\n", status=1).stderr
    assert github.gists == {}


def test_nothing_goes_if_redaction_cannot_run(session, github, configure):
    configure("[redact]\npatterns = ['(']")
    assert "patterns" in resumo("share", session.path, "--yes", status=1).stderr
    assert github.gists == {}


def test_an_in_memory_session_cannot_be_shared():
    with pytest.raises(ResumoError, match=r"^Cannot export in-memory session to HTML$"):
        share_session(Session(new_header("/")))


@pytest.mark.parametrize(
    ("answer", "status"), [("y", 0), ("", 1), (signal.SIGTERM, 143), (signal.SIGINT, 130)]
)
def test_the_question_comes_with_a_private_preview(session, github, answer, status):
    with Terminal(columns=200) as terminal:
        terminal.run("share", session.path).wait_for("Share it? [y/N]")
        preview = Path(re.search(r"Preview: (\S+)", terminal.text)[1])
        assert "marmalade with [REDACTED" in preview.read_text()
        assert {stat.S_IMODE(path.stat().st_mode) for path in preview.parent.iterdir()} == {0o600}
        terminal.enter(answer) if isinstance(answer, str) else terminal.process.send_signal(answer)
        assert terminal.wait_for_exit() == status
    assert len(github.gists) == (status == 0)


def test_preparing_can_be_stopped(session):
    stop = threading.Event()
    stop.set()
    with pytest.raises(ShareCancelled), prepare_share(session, stop=stop):
        pass


def test_cancelling_stops_an_upload_that_hangs(session, github):
    async def cancel(prepared):
        task = asyncio.create_task(prepared.send())
        await asyncio.to_thread(github.upload_started.wait, 60)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    github.may_answer.clear()
    with prepare_share(session) as prepared:
        asyncio.run(cancel(prepared))
    assert ("gh gist list" in prepared.after_cancel[0], list_shares()) == (True, [])


def test_cancelling_too_late_says_how_to_withdraw(session, github):
    async def cancel(prepared):
        task = asyncio.create_task(prepared.send())
        await asyncio.sleep(0)
        while not list_shares():  # holds the loop, as a busy app would, while the upload finishes
            threading.Event().wait(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    with prepare_share(session) as prepared:
        asyncio.run(cancel(prepared))
    assert prepared.after_cancel[0] == "The upload had already finished."
    assert prepared.after_cancel[-1] == f"Withdraw it with: resumo unshare {next(iter(github.gists))}"
