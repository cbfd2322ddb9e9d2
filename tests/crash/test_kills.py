"""kill -9 at random moments. `make crash` runs 1,000 of them; the seed fixes the delays."""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from resumo import open_session, search_sessions
from support import REAL_ENVIRONMENT
from support.command import RESUMO
from support.live import conversation
from support.model_server import ModelServer
from support.sessions import chat

KILLS_PER_KIND = int(REAL_ENVIRONMENT.get("KILLS", 40)) // 5


def kills(work, path):
    """Kill the work again and again, and yield what it had reported as done each time."""
    rng = random.Random(work)
    for _ in range(KILLS_PER_KIND):
        command = [sys.executable, Path(__file__).with_name("victim.py"), work, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
            assert victim.stdout.readline() == "ready\n"
            time.sleep(rng.uniform(0, 0.06))
            victim.kill()
            reported = victim.stdout.read().splitlines()
        assert victim.returncode == -9
        yield reported


def bulky(seed, turns):
    rng = random.Random(seed)
    return chat(*(f"needle{seed} " + rng.randbytes(2000).hex(" ", 4) for _ in range(2 * turns)))


@pytest.mark.parametrize("work", ["prompting", "appending"])
def test_no_entry_that_was_reported_as_saved_is_lost(work):
    script = chat("one", "1")
    path, saved, total = script.save(), [], 0
    for reported in kills(work, path):
        saved += reported
        total += len(reported)
        session = open_session(path)
        assert [node.id for node in session.branch() if node.id in set(saved)] == saved
        assert all(entry["type"] != "unreadable" for entry in session.entries())
        if path.stat().st_size > 50_000_000:
            path, saved = script.save(), []
    assert total


def test_no_half_made_fork_appears(store):
    script = bulky(0, 400)
    for reported in kills("forking", script.save()):
        forks = set(store.glob("*.jsonl"))
        assert forks and forks >= set(map(Path, reported))
        assert all(fork.read_bytes().splitlines(keepends=True)[1:] == script.lines()[1:] for fork in forks)
        shutil.rmtree(store)


def test_no_half_made_page_appears(project):
    script = bulky(0, 100)
    for _ in kills("exporting", script.save()):
        pages = list(project.glob("out/*.html"))
        assert pages and all(list(open_session(page).entries()) == script.entries for page in pages)


def test_searches_stay_right_whenever_indexing_is_killed(store, home):
    scripts = [bulky(seed, 10) for seed in range(100, 130)]
    paths = [script.save(store) for script in scripts]
    for number, _ in enumerate(kills("indexing", paths[0])):
        chosen = number % len(paths)
        assert [found.path for found in search_sessions(f"needle{100 + chosen}")] == [paths[chosen]]
        assert len(search_sessions("needle")) == len(paths)
        if number % 2:
            shutil.rmtree(home / ".cache")
        for script in scripts[number % 3 :: 3]:
            script.user("more")
            script.save(store)


def test_of_eight_processes_racing_for_a_session_each_takes_a_whole_turn_or_is_refused(store):
    path = chat("one", "1").save(store)
    with ModelServer() as server, ThreadPoolExecutor(8) as pool:

        def race(number):
            flags = ["-p", "--resume", path, "--model", "local/m", "--base-url", server.url]
            return subprocess.run(
                [RESUMO, *flags, f"racer {number}"], input="", capture_output=True, text=True
            )

        outcomes = list(pool.map(race, range(8)))
    winners = {f"racer {number}" for number, done in enumerate(outcomes) if done.returncode == 0}
    assert winners
    assert all("open in another process" in done.stderr for done in outcomes if done.returncode)
    said = conversation(open_session(path))
    assert (set(said[2::2]), said[3::2]) == (winners, ["ok"] * len(winners))
    assert list(store.iterdir()) == [path]
