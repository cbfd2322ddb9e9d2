"""Damage is bridged in memory and reported with its line."""

from pathlib import Path

import pytest

from resumo.formats.opening import open_file
from resumo.session.fork import write_fork
from support.sessions import chat
from support.transcripts import context_of

WHOLE = ["user: a", "assistant: b", "user: c", "assistant: d"]


@pytest.fixture
def script():
    return chat("a", "b", "c", "d")


def opened(lines):
    Path("session.jsonl").write_bytes(b"".join(lines))
    return open_file(Path("session.jsonl"))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b'{"type":"message","id":"e2",\n', "not valid JSON"),
        (b"\0" * 4096 + b"\n", "holds NUL bytes"),
        (b"[1, 2]\n", "not a JSON object"),
        (b'{"type":"message","id":2}\n', "not an entry"),
        (b"\xff\xfe\n", "not valid JSON"),
    ],
    ids=["torn", "NULs", "list", "no id", "binary"],
)
def test_entries_on_both_sides_of_a_broken_line_load(script, line, problem):
    lines = script.lines()
    lines[2] = line
    session = opened(lines)
    assert context_of(session) == ["user: a", "user: c", "assistant: d"]
    assert session.warnings == [
        f"line 3: {problem}, skipped",
        "line 4: its parent is missing; joined to line 2",
    ]
    assert session.entry(session.tree.by_id["e3"])["parentId"] == "e1"


@pytest.mark.parametrize("debris", [b"\0" * 100, b'{"type":"message","id":"x","parentId":"e1","mess'])
def test_a_whole_record_behind_debris_is_saved(script, debris):
    lines = script.lines()
    lines[2] = debris + lines[2]
    session = opened(lines)
    assert context_of(session) == WHOLE
    assert [damage.line for damage in session.damage] == [3]


@pytest.mark.parametrize("first", [0, 1])
def test_two_records_on_one_line_are_both_read(script, first):
    lines = script.lines()
    lines[first] = lines[first].rstrip()
    assert context_of(opened(lines)) == WHOLE


def test_bytes_that_are_not_utf8_become_replacement_characters(script):
    lines = [line.replace(b'"b"', b'"b\xff"') for line in script.lines()]
    assert context_of(opened(lines))[1] == "assistant: b\ufffd"


def test_entries_are_read_without_their_header_but_never_appended_to(script):
    lines = script.lines()
    session = opened([lines[0][:20] + b"\n", *lines[1:]])
    assert (context_of(session), session.appendable) == (WHOLE, False)
    assert "the header is missing" in session.warnings[0]


def test_an_entry_in_front_of_the_header_is_reported(script):
    header, first, *rest = script.lines()
    session = opened([first, header, *rest])
    assert session.warnings[0] == "line 1: comes before the header, skipped"
    assert not session.appendable


def test_a_parent_that_comes_later_is_no_damage(script):
    header, first, second, *rest = script.lines()
    session = opened([header, second, first, *rest])
    assert (context_of(session), session.warnings) == (WHOLE, [])


def test_a_repeated_id_means_its_last_holder(script):
    lines = script.lines()
    lines.insert(3, lines[2].replace(b'"b"', b'"again"'))
    session = opened(lines)
    assert context_of(session)[1] == "assistant: again"
    assert session.warnings == ["line 4: repeats the id e2 of line 3"]


@pytest.mark.parametrize(("entry", "parent"), [(0, "e4"), (1, "e3"), (2, "e3")])
def test_a_cycle_is_cut_and_loses_no_history(script, entry, parent):
    script.entries[entry]["parentId"] = parent
    session = opened(script.lines())
    assert context_of(session) == WHOLE
    [warning] = session.warnings
    assert warning.startswith(f"line {entry + 2}: its parents form a cycle")


def test_a_chain_100_000_deep_is_walked_forked_and_freed(tmp_path):
    script = chat("first")
    for _ in range(100_000):
        script.add("custom")
    script.entries[0]["parentId"] = script.user("last")
    session = opened(script.lines())
    fork = open_file(write_fork(session, tmp_path, at=session.tree.leaf).path)
    assert context_of(fork) == context_of(session) == ["user: first", "user: last"]


@pytest.mark.parametrize("spare", [-1, 0, 1, 300_000])
def test_a_line_of_megabytes_is_no_damage(spare):
    words = "x" * ((4 << 20) - len(chat("").lines()[1]) + spare)
    session = opened(chat(words, "b").lines())
    assert (context_of(session), session.warnings) == ([f"user: {words}", "assistant: b"], [])


def test_many_warnings_are_summed_up(script):
    assert opened([*script.lines(), *[b"junk\n"] * 25]).warnings[-1] == "and 5 more"
