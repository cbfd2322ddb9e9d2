import gzip
import os
import random
import resource
import signal
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from resumo.errors import ResumoError, SessionBusy
from resumo.formats.opening import open_file
from resumo.session.header import new_header
from resumo.session.lock import is_in_use
from resumo.session.messages import user_message
from resumo.session.session import Session
from resumo.session.writer import SessionWriter
from support.sessions import chat, records
from support.transcripts import Claude, context_of

BEFORE = ["user: a", "assistant: b"]
APPENDER = """
import sys
from pathlib import Path
from resumo.formats.opening import open_file
from resumo.session.messages import user_message
from resumo.session.writer import SessionWriter

path = Path(sys.argv[1])
writer = SessionWriter(open_file(path), path.parent)
while True:
    print(writer.append_message(user_message("x" * 100_000)).id, flush=True)
"""


@pytest.fixture
def path(store):
    return chat("a", "b").save(store)


@pytest.fixture
def writer_of(store):
    """Opens writers, each with the `notices` that it gave, and closes them after the test."""
    writers = []

    def opened(session):
        writer = SessionWriter(session, store)
        writer.notices = []
        writer.on_new_file = writer.notices.extend
        writers.append(writer)
        return writer

    yield opened
    for writer in writers:
        writer.close()


def say(writer, words):
    return writer.append_message(user_message(words))


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_new_session_reaches_disk_with_its_first_message(writer_of, store, project):
    writer = writer_of(Session(new_header(project)))
    writer.append("session_info", {"name": "Named"})
    planned = writer.path
    assert not store.exists()
    say(writer, "a")
    say(writer, "b")
    header, *entries = records(planned)
    assert (header["version"], header["title"], planned.stat().st_mode & 0o777) == (3, "Named", 0o600)
    assert entries == list(writer.session.entries())
    assert is_in_use(planned)


def test_an_entry_below_an_earlier_one_moves_the_leaf_and_changes_no_byte(writer_of, path):
    before = path.read_bytes()
    writer = writer_of(open_file(path))
    writer.append_below(writer.session.tree.by_id["e1"], "message", {"message": user_message("\ud83d")})
    assert path.read_bytes().startswith(before)
    assert context_of(open_file(path)) == context_of(writer.session) == ["user: a", "user: \ud83d"]


def test_a_session_in_memory_writes_and_locks_nothing(path, home):
    before = path.read_bytes(), sorted(home.rglob("*"))
    writer = SessionWriter(open_file(path), None)
    say(writer, "c")
    assert (context_of(writer.session), writer.path, is_in_use(path)) == ([*BEFORE, "user: c"], None, False)
    assert (path.read_bytes(), sorted(home.rglob("*"))) == before


def test_a_file_cut_at_any_byte_of_its_last_records_takes_a_new_turn(store):
    script = chat("a", "ก😀", "c")
    lines, path = script.lines(), script.save(store)
    whole = b"".join(lines)
    ends = [len(b"".join(lines[: count + 1])) - 1 for count in range(len(lines))]
    for size in range(ends[0], len(whole) + 1):
        path.write_bytes(whole[:size])
        with closing(SessionWriter(open_file(path), store)) as writer:
            say(writer, "new")
        session = open_file(path)
        kept = ["user: a", "assistant: ก😀", "user: c"][: sum(end <= size for end in ends[1:])]
        assert context_of(session) == context_of(writer.session) == [*kept, "user: new"]
        assert len(session.warnings) == (size not in ends and size - 1 not in ends)
        assert path.read_bytes().startswith(whole[:size])


@pytest.mark.parametrize("room", [0, 1, 50])
def test_a_full_disk_is_reported_and_later_entries_are_whole(writer_of, path, room):
    writer = writer_of(open_file(path))
    with disk_full_at(path.stat().st_size + room), pytest.raises(ResumoError, match="Not saved"):
        say(writer, "lost")
    assert context_of(writer.session) == BEFORE
    say(writer, "saved")
    assert context_of(open_file(path)) == context_of(writer.session) == [*BEFORE, "user: saved"]


def test_a_full_disk_leaves_no_half_made_first_file(writer_of, store, project):
    writer = writer_of(Session(new_header(project)))
    with disk_full_at(50), pytest.raises(ResumoError, match="Cannot write"):
        say(writer, "lost")
    assert list(store.iterdir()) == []
    say(writer, "saved")
    assert context_of(open_file(writer.path)) == ["user: saved"]


@pytest.mark.parametrize("kind", ["read-only", "version 2", "archive", "claude"])
def test_what_cannot_be_appended_to_goes_on_in_a_fork_at_the_first_write(writer_of, store, kind):
    script = Claude() if kind == "claude" else chat(version=2 if kind == "version 2" else 3)
    script.turn("a", "b")
    path = script.save()
    if kind == "archive":
        path.write_bytes(gzip.compress(path.read_bytes()))
    elif kind == "read-only":
        path.chmod(0o400)
    before = path.read_bytes()
    writer = writer_of(open_file(path))
    assert not store.exists()
    say(writer, "c")
    assert context_of(open_file(writer.path)) == [*BEFORE, "user: c"]
    assert writer.notices == [f"The original stays as it is. Continuing in a fork: {writer.path}"]
    assert (writer.path.parent, path.read_bytes()) == (store, before)


def test_a_folder_that_cannot_be_written_is_an_error_and_the_session_is_as_it_was(writer_of, store):
    writer = writer_of(open_file(chat("a", "b", version=2).save()))
    store.parent.mkdir(parents=True)
    if os.geteuid():
        store.mkdir(mode=0o500)
    else:  # no mode stops root
        store.touch()
    with pytest.raises(ResumoError, match="Cannot write"):
        say(writer, "c")
    assert context_of(writer.session) == BEFORE


def append_as_another_program(path):
    with path.open("ab") as file:
        file.write(chat("a", "b", "theirs").lines()[-1])


def replace_as_another_program(path):
    chat("x", "y").save("draft.jsonl").replace(path)


@pytest.mark.parametrize("interfere", [append_as_another_program, replace_as_another_program, os.unlink])
def test_when_another_program_changes_the_file_we_go_on_in_a_fork(writer_of, path, interfere):
    writer = writer_of(open_file(path))
    interfere(path)
    theirs = path.exists() and path.read_bytes()
    say(writer, "ours")
    assert context_of(open_file(writer.path)) == [*BEFORE, "user: ours"]
    assert writer.notices[0].startswith("Another program changed the session file")
    assert (path.exists() and path.read_bytes()) == theirs
    assert not is_in_use(path)


def test_a_file_emptied_in_place_is_an_error_and_never_a_wrong_history(writer_of, path, store):
    writer = writer_of(open_file(path))
    path.write_bytes(b"".join(chat().lines()))
    with pytest.raises(ResumoError, match="Another program"):
        say(writer, "ours")
    with pytest.raises(ResumoError, match="Another program"):
        context_of(writer.session)
    assert list(store.iterdir()) == [path]


def test_what_was_written_between_reading_and_locking_is_taken_up(writer_of, path):
    session = open_file(path)
    append_as_another_program(path)
    say(writer_of(session), "ours")
    assert context_of(open_file(path)) == [*BEFORE, "user: theirs", "user: ours"]


def test_a_second_writer_is_refused_until_the_first_closes(writer_of, path):
    first = writer_of(open_file(path))
    with pytest.raises(SessionBusy):
        writer_of(open_file(path))
    first.close()
    say(writer_of(open_file(path)), "c")
    assert context_of(open_file(path)) == [*BEFORE, "user: c"]


def test_after_kill_9_every_entry_reported_saved_is_there_and_the_lock_is_free(path):
    chance, saved = random.Random(1), []
    for _ in range(5):
        with subprocess.Popen(
            [sys.executable, "-c", APPENDER, path], stdout=subprocess.PIPE, text=True
        ) as child:
            saved += [child.stdout.readline().strip() for _ in range(chance.randint(1, 10))]
            was_locked = is_in_use(path)
            child.kill()
            saved += child.stdout.read().split()
        assert (child.returncode, was_locked, is_in_use(path)) == (-signal.SIGKILL, True, False)
        assert set(saved) <= {node.id for node in open_file(path).branch()}
