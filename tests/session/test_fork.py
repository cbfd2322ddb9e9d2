import hashlib
import stat
from pathlib import Path

import pytest

from resumo.errors import ResumoError
from resumo.formats.opening import open_file
from resumo.session.context import build_context
from resumo.session.fork import write_fork
from support.command import resumo
from support.needs import samples
from support.sessions import Script, chat, records
from support.transcripts import context_of


def test_a_fork_is_a_new_header_and_every_other_line_unchanged(store):
    script = chat("a", "b", title="Named", titleSource="auto")
    script.add("from_the_future", field=[1.50, "\ud83d"])
    source = script.save()
    fork = write_fork(open_file(source), store).path
    header = records(fork)[0]
    assert fork.read_bytes().split(b"\n", 1)[1] == source.read_bytes().split(b"\n", 1)[1]
    assert (header["parentSession"], header["title"], header["titleSource"]) == (script.id, "Named", "auto")
    assert header["id"] != script.id and fork.name.endswith(f"_{header['id']}.jsonl")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (fork, store)] == [0o600, 0o700]


@pytest.mark.parametrize("path", samples())
def test_a_fork_of_a_real_session_has_its_context_and_can_be_appended_to(path, store):
    source = open_file(path)
    fork = open_file(write_fork(source, store).path)
    assert build_context(fork) == build_context(source)
    assert (fork.title, fork.appendable, fork.warnings) == (source.title, True, [])


def test_a_fork_from_the_command_line_after_a_label_keeps_links_labels_and_artifacts():
    script = chat("a", "b")
    script.add("label", targetId="e1", label="old")
    at = script.user("c")
    script.assistant("left out")
    script.add("label", targetId="e1", label="new")
    script.add("session_info", name="Named later")
    path = script.save()
    Path("session/local").mkdir(parents=True)
    Path("session/local/0.bash.log").write_text("output")
    fork = open_file(Path(resumo("fork", path, "--at", at).stdout.strip()))
    assert context_of(fork) == ["user: a", "assistant: b", "user: c"]
    assert (fork.labels(), fork.title, fork.warnings) == ({"e1": "new"}, "Named later", [])
    assert fork.branch() == fork.tree.nodes
    assert (fork.artifacts / "local/0.bash.log").read_text() == "output"


def test_a_name_that_was_cleared_does_not_come_back_in_a_fork(store):
    script = chat("a")
    script.add("session_info", name="regretted")
    at = script.assistant("b")
    script.add("session_info", name="")
    source = open_file(script.save())
    assert open_file(write_fork(source, store, at=source.tree.by_id[at]).path).title is None


def test_a_fork_of_oh_my_pis_session_keeps_the_model_that_was_chosen(store):
    script = Script(id="019d0000-0000-7000-8000-000000000002")
    script.add("model_change", model="chosen/one")
    script.turn("a", "from a fallback model")
    fork = open_file(write_fork(open_file(script.save()), store).path)
    assert build_context(fork).model == "chosen/one"


def test_links_among_the_artifacts_are_not_followed(tmp_path, store):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/key").write_text("secret")
    source = open_file(chat("a").save())
    Path("session").mkdir()
    Path("session/file").symlink_to(tmp_path / "private/key")
    Path("session/folder").symlink_to(tmp_path / "private")
    linked = open_file(chat("a").save("linked.jsonl"))
    Path("linked").symlink_to(tmp_path / "private")
    forks = [write_fork(session, store).path for session in (source, linked)]
    assert sorted(store.rglob("*")) == sorted(forks)


def test_a_fork_outside_the_store_takes_its_images_along(tmp_path):
    name = hashlib.sha256(b"image").hexdigest()
    script = Script()
    script.user({"type": "image", "data": f"blob:sha256:{name}"})
    path = script.save(tmp_path / "omp/sessions/-project")
    (tmp_path / "omp/blobs").mkdir()
    (tmp_path / "omp/blobs" / name).write_bytes(b"image")
    fork = write_fork(open_file(path), tmp_path / "elsewhere").path
    assert records(fork)[1]["message"]["content"][0]["data"] == "aW1hZ2U="


def test_a_fork_that_cannot_be_finished_leaves_nothing(store):
    path = chat("a", "b").save()
    source = open_file(path)
    path.write_bytes(b"")
    with pytest.raises(ResumoError, match="Another program"):
        write_fork(source, store)
    assert list(store.iterdir()) == []
