"""Times resumo, and pi and oh-my-pi beside it when `make test-peers` has installed them.

Each figure is the median of the runs after a first one that fills caches. The tools take turns.
"""

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path
from types import SimpleNamespace

from benchmarks.inputs import SHAPES, make_session, make_store
from benchmarks.operations import ON_A_SESSION, ON_A_STORE, RACED
from support import peers
from support.command import RESUMO
from support.model_server import ModelServer
from support.stores import wait_for_builder


def parse_arguments():
    def words(text):
        return text.split(",") if text else []

    parser = argparse.ArgumentParser("make bench ARGS=...", description=__doc__)
    operations = ",".join([*ON_A_SESSION, *ON_A_STORE])
    parser.add_argument("--only", type=words, default=operations, help=f"of {operations}")
    parser.add_argument("--shapes", type=words, default=",".join(SHAPES), help=f"of {','.join(SHAPES)}")
    parser.add_argument("--mb", type=words, help="by default 0.05,2.5,25,250 for the typical shape, else 25")
    parser.add_argument("--peers", type=words, default="pi,omp" if peers.are_installed() else "")
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def compare(label, operation, commands, runs, prepare):
    results = {tool: [] for tool in commands}
    for _ in range(runs + 1):
        for tool, command in commands.items():
            results[tool].append(operation(SimpleNamespace(tool=tool, command=command, **prepare())))
    medians = {
        tool: statistics.median(seconds for seconds, _ in timed[1:]) for tool, timed in results.items()
    }
    cells = [
        f"{tool} {medians[tool]:6.3f} s {max(mb for _, mb in results[tool][1:]):4.0f} MB" for tool in results
    ]
    ours = medians.pop("resumo")
    lead = [f"lead {min(medians.values()) / ours:.1f}x"] if medians else []
    print(f"{label:38}{' | '.join(cells + lead)}", flush=True)


def run_all(arguments, server):
    ours = {"resumo": [RESUMO, "--model", "local/m", "--base-url", server.url]}
    everyone = ours | {peer: peers.COMMANDS[peer] for peer in arguments.peers}
    source, scratch, store = (Path(name).absolute() for name in ("source.jsonl", "scratch", "store"))

    def fresh_copy():
        server.requests.clear()
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        file = shutil.copy(source, scratch)
        os.sync()  # or whoever syncs first pays for this copy
        return {"file": file, "folder": str(scratch)}

    def indexed_store():
        wait_for_builder()  # the first run starts it
        return {"folder": str(store)}

    names = [name for name in ON_A_SESSION if name in arguments.only]
    for shape in arguments.shapes if names else []:
        for size in arguments.mb or (["0.05", "2.5", "25", "250"] if shape == "typical" else ["25"]):
            make_session(source, shape, float(size), arguments.seed)
            for name in names:
                is_raced = name in RACED and shape not in ("claude", "codex")
                is_raced &= name != "paint" or float(size) <= 25  # beyond that the peers' pages take minutes
                label = f"{name} {shape} {source.stat().st_size / 1e6:.2f} MB"
                compare(label, ON_A_SESSION[name], everyone if is_raced else ours, arguments.runs, fresh_copy)

    if names := [name for name in ON_A_STORE if name in arguments.only]:
        make_store(store, arguments.sessions, arguments.seed)
    for name in names:
        label, commands = f"{name} {arguments.sessions} sessions", everyone if name in RACED else ours
        compare(label, ON_A_STORE[name], commands, arguments.runs, indexed_store)


def main():
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as home, ModelServer() as server:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=peers.PATH, TERM="xterm-256color", LANG="C.UTF-8")
        os.mkdir(f"{home}/project")
        os.chdir(f"{home}/project")
        peers.set_up(Path(home), server.url)
        for _ in range(10_000):
            server.reply("PONG")
        run_all(arguments, server)


main()
