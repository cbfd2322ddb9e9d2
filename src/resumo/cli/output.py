"""Results go to standard output; warnings, questions and progress go to standard error."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from resumo.terminal_text import inert


def say(text: str) -> None:
    print(inert(text))


def say_json(value: object) -> None:
    """ASCII only, so that no text of a session can act on a terminal."""
    import json

    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr)


def can_ask() -> bool:
    return os.isatty(0)


def ask(question: str) -> bool:
    """Adds ` [y/N] `. Without a terminal the answer is no."""
    if not can_ask():
        return False
    print(f"{inert(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextmanager
def progress(label: str) -> Iterator[None]:
    """On a terminal, show the label and the time taken once the work has lasted a second."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    done, started = threading.Event(), time.monotonic()

    def tick() -> None:
        if done.wait(1):
            return
        while not done.is_set():
            print(f"\r{label} {time.monotonic() - started:.0f} s", end="", file=sys.stderr, flush=True)
            done.wait(0.5)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
