"""What is timed: each operation through the command line, the library and the app."""

import sys

from benchmarks.inputs import LAST_WORDS
from benchmarks.timing import time_command, time_in_terminal
from support import peers

_LIVE = [("", LAST_WORDS), ("zqzq", "zqzq")]
_SETTLED = [("", LAST_WORDS), 2.0]


def _command(*arguments):
    return lambda run: time_command([*run.command, *(part.format(**vars(run)) for part in arguments)])


def _call(expression):
    code = (
        f"import resumo, time; t = time.perf_counter(); resumo.{expression}; print(time.perf_counter() - t)"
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


ON_A_SESSION = {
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
    "lib-open": _call("open_session('{file}')"),
    "lib-export": _call("export_session('{file}', '{folder}/out.html')"),
    "lib-dump": _call("dump_session('{file}')"),
    "lib-fork": _call("fork_session('{file}', session_dir='{folder}')"),
    "app-prompt": _in_app("ping", "PONG"),
    "app-export": _in_app("/export scratch/out.html", "exported"),
    "app-dump": _in_app("/dump", "clipboard"),
    "app-fork": _in_app("/fork", "forked"),
    "app-tree": _in_app("/tree", "Search:"),
}
ON_A_STORE = {
    "picker": _picker(),
    "find": _picker(("xylophagous", "OLDEST")),
    "cli-list": _command("list", "--session-dir", "{folder}"),
    "cli-search": _command("search", "xylophagous", "--session-dir", "{folder}"),
    "lib-list": _call("list_sessions(session_dir='{folder}')"),
    "lib-search": _call("search_sessions('xylophagous', session_dir='{folder}')"),
}
RACED = ("export", "resume", "fork", "turn", "picker", "find")
"""The operations that pi and oh-my-pi have too."""
