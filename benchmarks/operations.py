"""What is timed: each operation through the command line, the library and the app."""

import sys
from pathlib import Path

from benchmarks.inputs import LAST_WORDS
from benchmarks.timing import time_command, time_in_terminal, time_page
from resumo.catalog.index import index_path
from support import peers

_LIVE = [("", LAST_WORDS), ("zqzq", "zqzq")]
_SETTLED = [("", LAST_WORDS), 2.0]


def _command(*arguments):
    return lambda run: time_command([*run.command, *(part.format(**vars(run)) for part in arguments)])


def _call(expression, setup="pass"):
    code = (
        f"import resumo, time; {setup}; t = time.perf_counter(); {expression}; print(time.perf_counter() - t)"
    )
    return lambda run: time_command([sys.executable, "-c", code.format(**vars(run))], self_timed=True)


def _resume(run):
    return [*run.command, "--session-dir", run.folder, peers.RESUME.get(run.tool, "--resume"), run.file]


def _in_app(keys, outcome):
    return lambda run: time_in_terminal(_resume(run), [*_SETTLED, (f"{keys}\r", outcome)], timed_from=2)


def _picker(*steps):
    return lambda run: time_in_terminal(
        [*run.command, "--session-dir", run.folder, "--resume"], [("", "NEWEST"), *steps]
    )


def _index(run):
    """The size is the index's."""
    index_path().parent.mkdir(parents=True, exist_ok=True)
    index_path().unlink(missing_ok=True)
    seconds, _ = time_command([sys.executable, "-m", "resumo.catalog.builder", ".", run.folder])
    return seconds, index_path().stat().st_size / 1e6


def _paint(run):
    ON_A_SESSION["export"](run)
    return time_page(Path(run.folder, "out.html"))


ON_A_SESSION = {
    "paint": _paint,
    "export": _command("--export", "{file}", "{folder}/out.html"),
    "resume": lambda run: time_in_terminal(_resume(run), _LIVE),
    "fork": lambda run: time_in_terminal(
        [*run.command, "--session-dir", run.folder, "--fork", run.file], _LIVE
    ),
    "turn": lambda run: time_command([*_resume(run), "-p", "ping"]),
    "cli-markdown": _command("export", "{file}", "{folder}/out.md"),
    "cli-redact": _command("export", "{file}", "{folder}/out.html", "--redact"),
    "cli-dump": _command("dump", "{file}"),
    "cli-show": _command("show", "{file}"),
    "cli-fork": _command("fork", "{file}", "--session-dir", "{folder}"),
    "lib-open": _call("resumo.open_session('{file}')"),
    "lib-export": _call("resumo.export_session('{file}', '{folder}/out.html')"),
    "lib-dump": _call("resumo.dump_session('{file}')"),
    "lib-fork": _call("resumo.fork_session('{file}', session_dir='{folder}')"),
    "lib-append": _call("[live.rename('x') for _ in range(100)]", "live = resumo.LiveSession('{file}')"),
    "app-prompt": _in_app("ping", "PONG"),
    "app-export": _in_app("/export scratch/out.html", "exported"),
    "app-dump": _in_app("/dump", "clipboard"),
    "app-fork": _in_app("/fork", "forked"),
    "app-tree": _in_app("/tree", "Search:"),
}
ON_A_STORE = {
    "index": _index,
    "picker": _picker(),
    "find": _picker(("xylophagous", "OLDEST")),
    "cli-list": _command("list", "--session-dir", "{folder}"),
    "cli-search": _command("search", "xylophagous", "--session-dir", "{folder}"),
    "lib-list": _call("resumo.list_sessions(session_dir='{folder}')"),
    "lib-search": _call("resumo.search_sessions('xylophagous', session_dir='{folder}')"),
}
RACED = ("paint", "export", "resume", "fork", "turn", "picker", "find")
"""The operations that pi and oh-my-pi have too."""
