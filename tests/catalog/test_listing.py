import gzip
import json
import os
import shutil

import pytest

from resumo.catalog.listing import describe_file, latest_session, list_sessions
from resumo.catalog.project import Project, absolute_folder_name, folder_name
from resumo.catalog.stores import store_of
from resumo.formats.opening import open_file
from support.command import resumo
from support.needs import samples
from support.sessions import Script, chat
from support.stores import aged, claude_session, codex_session, write_records
from support.terminal import Terminal

CLAUDE_ID, CODEX_ID = "c1a0de00-0000-4000-8000-000000000001", "c0de0000-0000-4000-8000-000000000002"


def labels(project=None, **options):
    return [listing.label for listing in list_sessions(project or Project.at(), **options)]


@pytest.fixture
def five_agents(home, store, project):
    return [
        aged(chat("ours").save(store), 1),
        aged(chat("from pi").save(home / ".pi/agent/sessions" / absolute_folder_name(project)), 2),
        aged(chat("from omp").save(home / ".omp/agent/sessions/-project"), 3),
        aged(claude_session(home / ".claude", CLAUDE_ID, "from claude"), 4),
        aged(codex_session(home / ".codex", CODEX_ID, "from codex"), 5),
    ]


def test_every_agents_sessions_are_listed_newest_first(five_agents):
    agents = ["xcsh", "pi", "omp", "claude", "codex"]
    listed = json.loads(resumo("list", "--json").stdout)
    assert [item["path"] for item in listed] == [str(path) for path in five_agents]
    assert [item["agent"] for item in listed] == [store_of(path) for path in five_agents] == agents
    assert {"id", "path", "agent", "cwd", "title", "modified"} <= listed[0].keys()
    assert labels(agent="claude") == ["from claude"]
    assert store_of(chat("loose").save()) is None


def test_a_setting_turns_a_store_off(five_agents, configure):
    configure("[stores]\npi = false\ncodex = false")
    assert labels(all_projects=True) == ["ours", "from omp", "from claude"]


def test_environment_variables_move_the_stores(tmp_path, home, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_SESSION_DIR", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    claude_session(tmp_path / "CLAUDE_CONFIG_DIR", CLAUDE_ID, "claude")
    codex_session(tmp_path / "CODEX_HOME", CODEX_ID, "codex")
    chat("flat").save(tmp_path / "PI_CODING_AGENT_SESSION_DIR")
    chat("omp xdg").save(tmp_path / "XDG_DATA_HOME/omp/sessions/-project")
    chat("omp profile").save(home / ".omp/profiles/work/agent/sessions/-project")
    assert sorted(labels()) == ["claude", "codex", "flat", "omp xdg"]
    monkeypatch.setenv("OMP_PROFILE", "work")
    assert labels(agent="omp") == ["omp profile"]


def test_a_folder_that_several_agents_share_is_listed_once(tmp_path, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(tmp_path / "shared"))
    path = chat("once").save(tmp_path / "shared/sessions/-project")
    assert labels(all_projects=True) == ["once"]
    assert store_of(path) == "xcsh"


def test_projects_whose_folder_names_are_equal_see_only_their_own(home, agent_dir):
    first, second = home / "a-b", home / "a" / "b"
    assert folder_name(first) == folder_name(second)
    paths = {}
    for cwd in (first, second):
        cwd.mkdir(parents=True)
        paths[cwd] = chat(cwd.name, cwd=str(cwd)).save(agent_dir / "sessions" / folder_name(cwd))
    for cwd in (first, second):
        assert labels(Project.at(cwd)) == [cwd.name]
        assert latest_session(Project.at(cwd)) == paths[cwd]


def test_a_project_has_the_same_sessions_through_a_symlink(home, project, store):
    link = home / "link"
    link.symlink_to(project)
    aged(chat("direct").save(store), 1)
    aged(chat("linked", cwd=str(link)).save(store.with_name("-link")), 2)
    store.with_name("-alias").symlink_to(store)
    assert labels() == labels(Project.at(link)) == labels(all_projects=True) == ["direct", "linked"]


@pytest.mark.parametrize("linked", range(4))
def test_a_symlinks_sessions_are_found_in_a_folder_that_another_project_shares(home, project, store, linked):
    link, other = home / "c-d", home / "c" / "d"
    link.symlink_to(project)
    other.mkdir(parents=True)
    for number in range(4):
        cwd = link if number == linked else other
        chat(cwd.name, cwd=str(cwd)).save(store.with_name("-c-d") / f"{number}.jsonl")
    assert (labels(), labels(Project.at(other))) == (["c-d"], ["d"] * 3)


def test_sub_agents_and_bookkeeping_are_not_listed_or_continued(home, store, five_agents):
    helper = Script()
    helper.add("session_init", systemPrompt="help", task="look", tools=[])
    helper.user("helper")
    helper.save(store)
    helper.save(five_agents[0].with_suffix("") / "0-Helper.jsonl")
    claude_session(home / ".claude", CLAUDE_ID, "helper", name="agent-1.jsonl", isSidechain=True)
    codex_session(home / ".codex", CODEX_ID[:-1] + "3", "helper", source={"subagent": "review"})
    write_records(
        five_agents[3].with_name("stub.jsonl"), {"type": "summary", "summary": "s", "leafUuid": "x"}
    )
    assert len(labels(all_projects=True)) == 5
    assert latest_session(Project.at()) == five_agents[0]


def test_the_latest_session_is_never_another_agents_or_an_unreadable_one(five_agents, store):
    aged(five_agents[0], 9)
    (store / "empty.jsonl").touch()
    assert latest_session(Project.at()) == five_agents[0]
    five_agents[0].unlink()
    assert latest_session(Project.at()) is None


def test_a_session_dir_replaces_the_stores(five_agents, tmp_path):
    mine = aged(chat("mine").save(tmp_path / "flat"), 1)
    chat("theirs", cwd="/elsewhere").save(tmp_path / "flat")
    project = Project.at(session_dir=tmp_path / "flat")
    assert labels(project) == ["mine"]
    assert labels(project, all_projects=True) == ["theirs", "mine"]
    assert latest_session(project) == mine


def test_a_title_is_found_wherever_it_lies_and_follows_renames(store):
    script = chat("first", "x" * 100_000, "second", "y", title="in the header")
    script.add("session_info", name="old")
    script.add("session_info", name="in the middle")
    script.add("custom", customType="session_info")
    script.turn("more", "z" * 1_200_000)
    path = script.save(store)
    assert labels() == labels() == [describe_file(path).title] == ["in the middle"]
    script.turn("grown", "a little")
    script.save(store)
    assert labels() == ["in the middle"]
    script.add("session_info", name="")
    script.save(store)
    assert labels() == ["first"]


def test_a_codex_rename_shows_although_the_rollout_is_unchanged(home):
    codex_session(home / ".codex", CODEX_ID, "prompt")
    assert labels() == ["prompt"]
    write_records(home / ".codex/session_index.jsonl", {"id": CODEX_ID, "thread_name": "Named"})
    assert labels() == ["Named"]


def test_an_archive_is_listed_unless_its_plain_twin_is_there(home):
    plain = chat("archived").save(home / ".omp/agent/archive/sessions/-project")
    archive = plain.with_suffix(".jsonl.gz")
    archive.write_bytes(gzip.compress(plain.read_bytes()))
    assert [listing.path for listing in list_sessions(Project.at())] == [plain]
    plain.unlink()
    assert [(one.path, one.label) for one in list_sessions(Project.at())] == [(archive, "archived")]


def test_bad_files_are_shown_as_such_and_break_nothing(store):
    chat("sound").save(store)
    torn = chat("torn", "reply").save(store)
    torn.write_bytes(torn.read_bytes()[:-20])
    (store / "empty.jsonl").touch()
    (store / "noise.jsonl").write_bytes(bytes(range(256)) * 20)
    (store / "cut.jsonl.gz").write_bytes(b"\x1f\x8b\x08")
    (store / "folder.jsonl").mkdir()
    (store / "dangling.jsonl").symlink_to("nowhere")
    os.mkfifo(store / "pipe.jsonl")
    for _ in ("read from the files", "read from the index"):
        titles = sorted(line.split("xcsh")[1].strip() for line in resumo("list").stdout.splitlines()[1:])
        unreadable = [f"[unreadable] {name}" for name in ("cut.jsonl.gz", "empty.jsonl", "noise.jsonl")]
        assert titles == ["[damaged] torn", *unreadable, "sound"]
        assert "[damaged] torn" in resumo("search", "torn").stdout


def test_a_title_cannot_act_on_the_terminal_and_the_table_fits_it(store):
    chat("p", title="\x1b]0;owned\x07\x1b[2J[bold]half \ud83d\nnext " + "漢字" * 60).save(store)
    with Terminal(columns=80) as terminal:
        assert terminal.run("list").wait_for_exit() == 0
        assert b"owned" not in terminal.raw and b"\x1b[2J" not in terminal.raw
        heading, row = terminal.visible.splitlines()
    assert heading.split() == ["ID", "AGE", "SIZE", "AGENT", "TITLE"]
    assert "[bold]half \ufffd next 漢字" in row and row.endswith("…")


def test_the_ids_in_the_table_are_enough_to_name_a_session(store):
    for ending in "12":
        chat("twin", id=f"0123456789abcd{ending}f").save(store)
    for line in resumo("list").stdout.splitlines()[1:]:
        assert "twin" in resumo("dump", line.split()[0]).stdout


def test_nothing_to_list_is_no_failure():
    assert json.loads(resumo("list", "--json").stdout) == []
    done = resumo("list")
    assert (done.stdout, done.stderr.startswith("No sessions found")) == ("", True)


@pytest.mark.parametrize("sample", samples())
def test_a_real_session_lists_as_it_opens(sample, store):
    store.mkdir(parents=True)
    path = shutil.copy(sample, store)
    [listing] = list_sessions(Project.at(), all_projects=True)
    session = open_file(listing.path)
    assert (str(listing.path), listing.problem) == (path, None)
    assert (listing.id, listing.cwd, listing.title) == (session.id, session.cwd, session.title)
    assert listing.first_prompt


def test_an_unreadable_file_can_be_deleted_only_in_our_store(store, home, tmp_path):
    ours, theirs = store / "junk.jsonl", home / ".pi/agent/sessions/--x--/junk.jsonl"
    refused = [theirs, tmp_path / "junk.jsonl", store / "notes.txt"]
    for path in (ours, *refused):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("junk")
    for path in (*refused, store):
        assert "Cannot open" in resumo("delete", path, status=1).stderr
    resumo("delete", ours)
    assert not ours.exists() and all(path.exists() for path in refused)
