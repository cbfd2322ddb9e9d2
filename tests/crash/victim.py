"""Does one kind of work over and over until it is killed: victim.py WORK SESSION.

It prints a line when it is about to start, and one for each thing that resumo has reported as done.
"""

import asyncio
import itertools
import os
import random
import sys
from pathlib import Path

import resumo
import resumo.catalog.search  # or most kills would land in its import


def report(text):
    os.write(1, f"{text}\n".encode())


async def prompting(path):
    replies = [resumo.ScriptedReply("Let me look.", [("read", {"path": "."})]), "Done."] * 500
    async with resumo.LiveSession(path, model=resumo.ScriptedModel(replies, context_window=10**9)) as live:
        report("ready")
        while True:
            async for event in live.prompt("go"):
                if isinstance(event, resumo.MessageSaved):
                    report(live.session.tree.leaf.id)


async def appending(path):
    async with resumo.LiveSession(path) as live:
        report("ready")
        while True:  # large entries, so that some kills land in the middle of a write
            live.api("victim").append_entry("bulk", {"text": "é" * random.choice([10, 2_000_000])})
            report(live.session.tree.leaf.id)


async def forking(path):
    resumo.fork_session(path)
    report("ready")
    while True:
        report(resumo.fork_session(path).path)


async def exporting(path):
    resumo.export_session(path, "out/first.html")
    report("ready")
    for number in itertools.count():
        report(resumo.export_session(path, f"out/{number % 3}.html"))


async def indexing(path):
    report("ready")
    for file in itertools.cycle(Path(path).parent.iterdir()):
        resumo.search_sessions("needle")
        file.touch()


if __name__ == "__main__":
    asyncio.run(globals()[sys.argv[1]](sys.argv[2]))
