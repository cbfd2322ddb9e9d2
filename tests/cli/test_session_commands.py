import json
from pathlib import Path

import pytest

from resumo import LiveSession, open_session
from support.command import resumo
from support.live import conversation
from support.sessions import chat


def shown(ref, *flags):
    return json.loads(resumo("show", ref, "--json", *flags).stdout)


def test_show_gives_the_facts_the_usage_of_all_branches_and_the_context(store, project):
    script = chat("one", "1", "two", "2", parentSession="abc")
    script.leaf = "e2"
    script.turn("three", "3")
    path = script.save(store)
    facts = shown(script.id[:6].upper())
    assert [message["content"][0]["text"] for message in facts.pop("context")] == ["one", "1", "three", "3"]
    assert (facts["usage"]["totalTokens"], facts["usage"]["cost"]["total"]) == (45, pytest.approx(0.06))
    expected = {"id": script.id, "path": str(path), "agent": "xcsh", "cwd": str(project), "title": None}
    expected |= {
        "parentSession": "abc",
        "model": "local/m",
        "thinkingLevel": "off",
        "entryCount": 6,
        "warnings": [],
    }
    assert {name: facts[name] for name in expected} == expected
    assert facts["modified"].endswith("Z")
    assert "6 on 2 branches, 4 on this one" in resumo("show", path).stdout


def test_fork_prints_only_the_path_of_a_copy_in_this_project_with_its_artifacts(store, project, home):
    path = chat("one", "1", "two", "2", cwd="/somewhere/else").save(home / "old.jsonl")
    (home / "old").mkdir()
    (home / "old/0.bash.log").write_text("long output")
    fork = Path(resumo("fork", path, "--at", "e2").stdout.removesuffix("\n"))
    assert (fork.parent, open_session(fork).cwd) == (store, str(project))
    assert conversation(open_session(fork)) == ["one", "1"]
    assert (fork.with_suffix("") / "0.bash.log").read_text() == "long output"
    assert 'Entry "nope" not found' in resumo("fork", path, "--at", "nope", status=1).stderr


def test_a_session_dir_is_the_only_place_to_look_and_to_write(store, home):
    outside, inside = chat("one", "1"), chat("two", "2")
    outside.save(store)
    inside.save(home / "flat")
    resumo("show", outside.id, "--session-dir", home / "flat", status=1)
    fork = resumo("--session-dir", home / "flat", "fork", inside.id).stdout
    assert Path(fork.strip()).parent == home / "flat"


def test_rename_appends_a_title_and_an_empty_one_clears_it(store):
    path = chat("one", "1", title="Old").save(store)
    before = path.read_bytes()
    resumo("rename", path, "New\nname")
    assert path.read_bytes().startswith(before)
    assert shown(path)["title"] == "New name"
    resumo("rename", path, "")
    assert shown(path)["title"] is None


def test_rename_refuses_a_file_that_is_only_read(store):
    path = chat("one", "1", version=2).save(store)
    before = path.read_bytes()
    assert "resumo fork" in resumo("rename", path, "New", status=1).stderr
    assert path.read_bytes() == before
    assert list(store.iterdir()) == [path]


def test_delete_moves_the_file_and_its_artifacts_to_the_trash(store, home):
    script = chat("one", "1")
    path = script.save(store)
    path.with_suffix("").mkdir()
    (path.with_suffix("") / "0.bash.log").touch()
    resumo("delete", script.id)
    assert list(store.iterdir()) == []
    assert sorted(found.name for found in home.rglob("Trash/files/**/*.*")) == ["0.bash.log", path.name]


def test_delete_refuses_another_agents_session_and_a_file_that_is_no_session(home, project):
    theirs = chat("one", "1").save(home / ".pi/agent/sessions/--x--")
    (project / "data.jsonl").write_text('{"a": 1}\n')
    assert "another agent" in resumo("delete", theirs, status=1).stderr
    assert "not a session" in resumo("delete", "data.jsonl", status=1).stderr
    assert theirs.exists() and (project / "data.jsonl").exists()


@pytest.mark.parametrize("command", [["delete"], ["rename", "New"]])
async def test_a_session_in_use_is_not_changed(store, command):
    path = chat("one", "1").save(store)
    before = path.read_bytes()
    async with LiveSession(path):
        assert "open in another process" in resumo(command[0], path, *command[1:], status=1).stderr
    assert path.read_bytes() == before


def test_a_folder_that_only_shares_the_files_name_is_not_taken_for_its_artifacts(project):
    (project / "src").mkdir()
    (project / "src/main.py").write_text("my work")
    chat("unrelated", "1").save("src/other.jsonl")
    chat("one", "1").save("src.jsonl")
    assert not Path(resumo("fork", "src.jsonl").stdout.strip()).with_suffix("").exists()
    assert resumo("delete", "src.jsonl").stdout == f"Moved to the trash: {project / 'src.jsonl'}\n"
    assert (project / "src/main.py").read_text() == "my work"


def test_a_project_with_a_very_long_path_has_sessions_too(project):
    deep = project.joinpath(*["d" * 100] * 4)
    deep.mkdir(parents=True)
    fork = resumo("fork", chat("one", "1").save(), cwd=deep).stdout.strip()
    assert [found["path"] for found in json.loads(resumo("list", "--json", cwd=deep).stdout)] == [fork]


@pytest.mark.parametrize(
    ("variables", "root"),
    [
        (
            {"RESUMO_AGENT_DIR": "~/mine", "PI_CODING_AGENT_DIR": "~/theirs", "XDG_DATA_HOME": "{}/data"},
            "mine",
        ),
        ({"PI_CODING_AGENT_DIR": "~/theirs"}, "theirs"),
        ({"PI_CONFIG_DIR": ".other"}, ".other/agent"),
        ({"XDG_DATA_HOME": "{}/data"}, "data/xcsh"),
        ({"XDG_DATA_HOME": "{}/unused"}, ".xcsh/agent"),
    ],
)
def test_sessions_go_where_xcsh_would_look(home, monkeypatch, variables, root):
    (home / "data/xcsh").mkdir(parents=True)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(home))
    assert (
        Path(resumo("fork", chat("one", "1").save()).stdout.strip()).parent
        == home / root / "sessions/-project"
    )
