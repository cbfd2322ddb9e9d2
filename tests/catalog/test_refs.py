import pytest

from resumo.catalog.project import Project
from resumo.catalog.refs import is_path, resolve
from resumo.errors import ResumoError
from support.sessions import chat
from support.stores import aged, claude_session, codex_session


def failure(ref, project=None):
    with pytest.raises(ResumoError) as raised:
        resolve(ref, project or Project.at())
    return str(raised.value)


@pytest.mark.parametrize("ref", ["a/b", "a\\b", "~/a", "a.jsonl", "a.jsonl.gz", "a.jsonl.zst", "a.html"])
def test_a_missing_path_is_named_as_typed(ref, project):
    assert is_path(ref)
    assert failure(ref) == f"File not found: {ref}"
    assert not list(project.iterdir())


def test_a_path_may_start_at_home(home):
    path = chat("hello").save(home / "kept.jsonl")
    assert resolve("~/kept.jsonl", Project.at()) == path


def test_an_id_prefix_resolves_in_any_store_and_case(home, store):
    ours = chat("a", id="abc1230000000000").save(store)
    claude = claude_session(home / ".claude", "c1a0de00-0000-4000-8000-000000000001", "b", cwd="/elsewhere")
    codex = codex_session(home / ".codex", "c0de0000-0000-4000-8000-000000000002", "c")
    assert [resolve(ref, Project.at()) for ref in ("ABC1", "c1a", "c0de")] == [ours, claude, codex]
    for ref in ("123", "2026", "", "*"):
        assert failure(ref) == f'Session "{ref}" not found.'


def test_the_id_of_a_renamed_project_resolves_from_anywhere(store):
    path = chat("a", id="abc1230000000000", cwd="/was/here").save(store.with_name("--was-here--"))
    assert resolve("abc", Project.at()) == path


def test_the_header_decides_when_the_file_has_another_name(store):
    renamed = chat("a", id="abc1").save(store / "notes.jsonl")
    misnamed = chat("b", id="def2").save(store / "x_0123456789abcdef.jsonl")
    assert [resolve(ref, Project.at()) for ref in ("abc", "def2")] == [renamed, misnamed]
    assert failure("0123") == 'Session "0123" not found.'


def test_the_project_comes_first_and_several_matches_are_listed(store):
    chat("far", id="abc0", cwd="/elsewhere").save(store.with_name("--elsewhere--"))
    near = chat("near", id="abc1").save(store)
    assert resolve("abc", Project.at()) == near
    other = chat("other", id="abc12").save(store)
    message = failure("abc")
    assert all(part in message for part in ("2 sessions", str(near), str(other))) and "far" not in message
    assert resolve("abc1", Project.at()) == near


def test_with_a_session_dir_no_store_is_looked_in(store, tmp_path):
    chat("stored", id="abc1").save(store)
    flat = chat("flat", id="def2", cwd="/elsewhere").save(tmp_path / "flat")
    project = Project.at(session_dir=tmp_path / "flat")
    assert resolve("def", project) == flat
    assert failure("abc", project) == 'Session "abc" not found.'


def test_a_reverted_codex_thread_resolves_to_its_newer_file(home):
    thread = "c0de0000-0000-4000-8000-000000000002"
    newer = codex_session(home / ".codex", thread, "after", suffix="_11111111-0000-4000-8000-000000000003")
    aged(newer, 1)
    codex_session(home / ".codex", thread, "before, and touched since")
    assert resolve(thread, Project.at()) == resolve("1111", Project.at()) == newer
