import json
import os
import random
import signal
import stat
import subprocess
import sys
import time

import pytest

from resumo.catalog.delete import delete_session
from resumo.catalog.index import connect, index_path, look_up
from resumo.catalog.listing import Scope
from resumo.catalog.project import Project
from resumo.catalog.search import search_sessions
from support.command import RESUMO, resumo
from support.sessions import chat
from support.stores import claude_session, index_bytes, wait_for_builder


def found(query):
    return sorted(listing.id for listing in search_sessions(query, Project.at()))


def everything_is_indexed():
    files = Scope(Project.at()).files
    return look_up(files, [])[0] == {file.path for file in files}


def parts():
    with connect() as database:
        return database.execute("SELECT id, start, stop FROM parts").fetchall()


@pytest.fixture
def large_store(store):
    """More than is indexed while a command waits."""
    for number in range(40):
        filler = " ".join(f"w{number}x{count}" for count in range(15_000))
        chat("go", f"{filler} mark{number % 2}", id=f"s{number:02}").save(store)
    yield [f"s{number:02}" for number in range(0, 40, 2)]
    wait_for_builder()


def test_the_index_is_private(store, home):
    chat("needle").save(store)
    resumo("search", "needle", umask=0)
    assert index_path().parent == home / ".cache/resumo" or sys.platform == "darwin"
    with connect():
        assert {stat.S_IMODE(path.stat().st_mode) for path in index_path().parent.iterdir()} == {0o600}
    assert stat.S_IMODE(index_path().parent.stat().st_mode) == 0o700


def test_only_the_new_part_of_a_grown_file_is_indexed(store):
    script = chat("first", "reply", id="it")
    size = script.save(store).stat().st_size
    assert found("first") == ["it"]
    before = parts()
    script.user("second")
    grown = script.save(store).stat().st_size
    assert found("first second") == ["it"]
    assert parts() == [*before, (len(before) + 1, size, grown)]


def test_a_half_written_line_is_found_once_it_is_whole(store):
    path = chat("first", "reply", "latecomer", id="it").save(store)
    whole = path.read_bytes()
    for missing, expected in ((30, []), (1, ["it"]), (0, ["it"])):
        path.write_bytes(whole[: len(whole) - missing])
        assert found("first latecomer") == expected
        assert everything_is_indexed()


@pytest.mark.parametrize("replacement", ["short", "samelength", "a much longer replacement"])
def test_a_rewritten_file_is_indexed_anew_even_with_its_old_time(replacement, store):
    path = chat("go", "zzsecretzz", id="it").save(store)
    assert found("zzsecretzz") == ["it"]
    old = path.stat()
    time.sleep(0.02)  # the file system's clock moves in steps
    chat("go", replacement, id="it").save(store)
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert (found("zzsecretzz"), found(replacement)) == ([], ["it"])
    assert b"secretzz" not in index_bytes()


@pytest.mark.parametrize("by_resumo", [False, True])
def test_a_deleted_session_leaves_nothing_in_the_index(by_resumo, store):
    chat("kept", "shared", id="kept").save(store)
    path = chat("qqpromptqq", "shared zzreplyzz", id="gone").save(store)
    assert found("shared") == ["gone", "kept"]
    traces = [b"promptqq", b"replyzz", path.name.encode()]
    assert all(trace in index_bytes() for trace in traces)
    if by_resumo:
        delete_session(path)
    else:
        path.unlink()
        assert found("zzreplyzz") == []
    assert [trace for trace in traces if trace in index_bytes()] == []
    assert found("shared") == ["kept"]


def test_a_store_that_is_turned_off_is_forgotten(home, configure):
    claude_session(home / ".claude", "c1", "zzprivatezz")
    assert found("zzprivatezz") == ["c1"]
    configure("[stores]\nclaude = false")
    assert found("zzprivatezz") == []
    assert b"privatezz" not in index_bytes()


def test_a_damaged_index_gives_right_answers_and_is_made_again(store):
    for number in range(20):
        chat("go", f"mark{number % 2} word{number}", id=f"s{number:02}").save(store)
    expected = found("mark1")
    sound = index_path().read_bytes()
    rng = random.Random(1)
    places = rng.sample([at for at, byte in enumerate(sound) if byte], 40)
    garbled = [sound[:at] + bytes(size := rng.choice([1, 64, 1024])) + sound[at + size :] for at in places]
    for damaged in (b"", b"not a database" * 100, sound[: len(sound) // 2], *garbled):
        index_path().write_bytes(damaged)
        assert found("mark1") == expected
        assert everything_is_indexed()


def test_a_malformed_index_is_replaced_also_after_a_killed_write(store):
    chat("needle", id="it").save(store)
    assert found("needle") == ["it"]
    index_path().with_suffix(".crc").unlink()
    index_path().write_bytes(index_path().read_bytes()[:5000])
    assert found("needle") == found("needle") == ["it"]
    assert everything_is_indexed()


def test_search_works_where_no_index_can_be_written(store, home, monkeypatch):
    chat("needle", id="it").save(store)
    (home / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "file"))
    assert found("needle") == ["it"]


def test_several_processes_agree_while_a_large_store_is_indexed_behind_them(large_store, project):
    (project / "sqlite3.py").write_text("raise SystemExit('a module of the project was imported')")
    command = [RESUMO, "search", "mark0", "--json"]
    for search in [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]:
        assert sorted(item["id"] for item in json.loads(search.communicate()[0])) == large_store
    wait_for_builder()
    assert everything_is_indexed()
    assert found("mark0") == large_store


def test_killing_the_builder_at_any_moment_loses_no_answer(large_store, project):
    rng = random.Random(1)
    index_path().parent.mkdir(parents=True)
    for _ in range(3):
        for path in index_path().parent.iterdir():
            path.unlink()
        builder = subprocess.Popen([sys.executable, "-m", "resumo.catalog.builder", project])
        while not index_path().exists():
            assert builder.poll() is None
            time.sleep(0.005)
        time.sleep(rng.uniform(0, 0.7))
        builder.send_signal(signal.SIGKILL)
        builder.wait()
        assert found("mark0") == large_store
        wait_for_builder()
        assert everything_is_indexed()
        assert found("mark0") == large_store


def test_an_index_with_another_number_is_removed(store):
    chat("hello", id="it").save(store)
    index_path().parent.mkdir(parents=True, exist_ok=True)
    index_path().with_name("index-1.sqlite").write_text("zzprivatezz")
    assert found("hello") == ["it"]
    assert b"privatezz" not in index_bytes()
