import sys

import pytest

from resumo.catalog.index import index_path
from resumo.files import make_private_folder
from resumo.session.lock import lock
from support.sessions import call, chat, records
from support.stores import aged, claude_session
from support.terminal import BACKSPACE, DOWN, ENTER, ESCAPE, TAB, UP, Terminal, control

PROGRAM = """
import asyncio, sys
from pathlib import Path
from resumo.catalog.project import Project
from resumo.tui.picker.app import pick_session

current = Path(sys.argv[1]) if sys.argv[1] else None
choice = asyncio.run(pick_session(Project.at(), current=current, traceless=bool(sys.argv[2])))
print("chose", choice and (choice.path.stem.rpartition("_")[2], choice.fork))
"""


@pytest.fixture
def terminal():
    with Terminal(columns=130, rows=30) as terminal:
        yield terminal


@pytest.fixture
def sessions(store):
    docs = chat("write the docs", id="docs", title="Manual")
    docs.assistant(call("c1", "bash", command="make xylophone"))
    docs.result("c1", "bash", "built")
    return {
        "login": aged(chat("fix the login", "It was a cookie.", id="login").save(store), 1),
        "docs": aged(docs.save(store), 2),
        "tests": aged(chat("speed up tests", "They sleep.", id="tests").save(store), 3),
    }


def open_picker(terminal, current="", traceless=""):
    terminal.run("-c", PROGRAM, current, traceless, program=sys.executable)
    terminal.wait_for("Search:")


def choice(terminal, keys):
    terminal.type(keys)
    assert terminal.wait_for_exit() == 0
    return terminal.raw.rpartition(b"chose ")[2].decode().strip()


def row(terminal, text):
    """The line of the list that holds the text, once there is one."""

    def rows():
        return [left for line in terminal.screen.display[3:-2] if text in (left := line.partition("│")[0])]

    terminal.wait_until(rows, f"{text!r} was not listed")
    return rows()[0]


def test_rows_show_title_age_size_and_agent_with_a_preview_of_the_selected_one(terminal, sessions):
    open_picker(terminal)
    size = f"{sessions['docs'].stat().st_size / 1000:.1f}"
    assert row(terminal, "Manual").split() == ["Manual", "2d", size, "kB", "xcsh"]
    terminal.wait_for("It was a cookie.")
    terminal.type(DOWN * 5)
    terminal.wait_for("They sleep.")
    assert choice(terminal, UP + ENTER) == "('docs', False)"


@pytest.mark.parametrize(
    ("keys", "chosen"), [(ESCAPE, "None"), (control("c"), "None"), (control("f"), "('login', True)")]
)
def test_the_ways_to_leave(terminal, sessions, keys, chosen):
    open_picker(terminal)
    assert choice(terminal, keys) == chosen


def test_typing_finds_a_command_and_shows_where_it_matched(terminal, sessions):
    open_picker(terminal)
    terminal.type("xylo")
    row(terminal, "make xylophone")
    assert "1 match" in terminal.visible and "login" not in terminal.visible
    terminal.type("q" + ENTER)
    terminal.wait_for("No match in this project")
    terminal.type(BACKSPACE * 5)
    terminal.wait_for("3 sessions")


def test_enter_typed_ahead_of_the_results_takes_the_match(terminal, sessions):
    open_picker(terminal)
    assert choice(terminal, "sleep" + ENTER) == "('tests', False)"


def test_tab_widens_to_all_projects(terminal, sessions, store):
    chat("far away", id="far", cwd="/no/such/place").save(store.with_name("--no-such-place--"))
    open_picker(terminal)
    terminal.wait_for("3 sessions")
    terminal.type(TAB)
    terminal.wait_for("/no/such/place (gone)")
    assert choice(terminal, ENTER) == "('far', False)"


def test_it_opens_on_all_projects_when_only_others_have_sessions(terminal, store):
    terminal.run("--resume").wait_for_exit()
    assert terminal.visible == "No sessions found"
    chat("far away", cwd="/elsewhere").save(store.with_name("--elsewhere--"))
    terminal.run("--resume")
    assert "elsewhere" in row(terminal, "far away")


def test_a_new_fork_is_selected_below_its_parent(terminal, sessions, store):
    chat("try another way", id="fork", parentSession="tests").save(store)
    open_picker(terminal)
    terminal.wait_for("4 sessions")
    first, second = terminal.screen.display[3:5]
    assert first.startswith("  speed up tests") and second.startswith("❯ └ try another way")


def test_rename_appends_a_title(terminal, sessions):
    open_picker(terminal)
    terminal.type(DOWN + control("r"))
    terminal.wait_for("New title: Manual")
    terminal.type(" pages" + ENTER)
    assert row(terminal, "Manual pages").startswith("❯")
    assert records(sessions["docs"])[-1]["name"] == "Manual pages"


def test_delete_needs_a_yes(terminal, sessions):
    open_picker(terminal)
    for refusal in (ENTER, "n", ESCAPE):
        terminal.type(control("d"))
        terminal.wait_for('Move "fix the login" to the trash? [y/N]')
        terminal.type(refusal)
        terminal.wait_for("Esc close")
        assert sessions["login"].exists()
    terminal.type(control("d") + "y")
    terminal.wait_for("2 sessions")
    assert not sessions["login"].exists()
    assert choice(terminal, ENTER) == "('docs', False)"


def test_sessions_that_are_open_or_another_agents_cannot_be_changed(terminal, sessions, home):
    aged(claude_session(home / ".claude", "c1", "from claude"), 4)
    with open(sessions["docs"], "rb") as file:
        lock(file, sessions["docs"])
        open_picker(terminal, current=sessions["login"])
        terminal.wait_for("4 sessions")
        assert "fix the login" in row(terminal, "● current")
        assert row(terminal, "● in use").startswith("❯ Manual")
        for move, refusal in (("", "in another process"), (UP, "current session"), (DOWN * 3, "only read")):
            for key in "dr":
                terminal.type(move + control(key))
                terminal.wait_for(refusal)
                terminal.type(control("e"))
                terminal.wait_for("Esc close")


def test_an_unreadable_file_is_shown_and_can_be_deleted_but_not_chosen(terminal, sessions, store):
    (store / "empty.jsonl").touch()
    open_picker(terminal)
    row(terminal, "[unreadable] empty.jsonl")
    terminal.type(ENTER)
    terminal.wait_for("This file is unreadable: the file is empty.")
    terminal.resize(24, 30)
    terminal.wait_until(lambda: "│" not in terminal.visible)
    terminal.type(ENTER)
    terminal.wait_until(lambda: terminal.screen.display[-2].strip() == "unreadable: the file")
    terminal.type(control("d") + "y")
    terminal.wait_for("Moved to the trash")
    assert not (store / "empty.jsonl").exists()


def test_a_reply_that_is_cut_in_the_preview_ends_with_an_ellipsis(terminal, store):
    chat("go", "the start" + " " * 2000 + "the end").save(store)
    open_picker(terminal)
    terminal.wait_for("the start …")


def test_traceless_searches_without_writing_anything(terminal, sessions, home):
    before = set(home.rglob("*"))
    open_picker(terminal, traceless="yes")
    terminal.type("xylo")
    row(terminal, "make xylophone")
    assert not any(word in terminal.visible for word in ("fork", "rename", "delete"))
    assert choice(terminal, control("d") + control("f") + ENTER) == "('docs', False)"
    assert set(home.rglob("*")) == before


def test_it_says_so_and_still_finds_while_the_index_is_being_built(terminal, sessions):
    make_private_folder(index_path().parent)
    with open(index_path().with_suffix(".lock"), "wb") as file:
        lock(file, index_path())
        open_picker(terminal)
        terminal.wait_for("indexing")
        terminal.type("xylo")
        row(terminal, "make xylophone")
    terminal.wait_until(lambda: "indexing" not in terminal.visible)


def test_text_from_a_session_cannot_act_on_the_terminal(terminal, store):
    hostile = "\x1b]0;owned\x07\x9b2J<b>[bold]needle \ud83d"
    chat(hostile, f"reply {hostile}", id="x\x1b]0;owned\x07", title=hostile, cwd=f"/{hostile}").save(store)
    open_picker(terminal)
    terminal.type("reply")
    row(terminal, "reply 2J<b>[bold]needle \ufffd")
    assert b"owned" not in terminal.raw and "\x9b".encode() not in terminal.raw


def test_it_stays_usable_at_any_size(terminal, store):
    for number in range(100):
        aged(chat(f"task {number:02} 漢字" * 9, "done " * 99, id=f"s{number}").save(store), number)
    open_picker(terminal)
    terminal.wait_for("100 sessions")
    for number, (columns, rows) in enumerate([(80, 24), (30, 8), (200, 60), (20, 6)], 1):
        terminal.resize(columns, rows)
        terminal.type(DOWN * 20)
        terminal.wait_until(lambda n=number: f"❯ task {n * 20}" in terminal.visible)
    terminal.resize(5, 3)
    assert choice(terminal, ENTER) == "('s80', False)"
