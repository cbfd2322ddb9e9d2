"""The grammar of the command line. Each subcommand's module adds its own arguments."""

from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from resumo import __version__
from resumo.errors import UsageError
from resumo.settings import THINKING_LEVELS

SUBCOMMANDS = {
    "list": "list sessions, from every agent",
    "search": "find sessions by any word in them",
    "show": "print a session's facts, usage and damage",
    "export": "write a page, Markdown or a portable session file",
    "dump": "print the current context as plain text",
    "fork": "copy a session into this project",
    "share": "upload a redacted page and print its link",
    "shares": "list what you have shared",
    "unshare": "withdraw a share",
    "rename": "give a session a title",
    "delete": "move a session to the trash",
    "completion": "print a completion script for your shell",
}

_EXAMPLES = """
examples:
  resumo                               start a session
  resumo -c                            continue this terminal's last session
  resumo -r                            pick or search a session of any agent
  git diff | resumo -p "review this"   answer once, on standard output
  resumo export 14e3 notes.md          export the session whose id starts with 14e3
  resumo --fork page.html              carry on from a page that someone sent you"""
_SHARED_WITH_VALUE = ("--session-dir", "--model", "--base-url", "--thinking", "-e", "--extension")

# With a width given, argparse does not import shutil to ask the terminal for it.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=100, max_help_position=30)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        may_be_text = message.startswith("unrecognized arguments: -") or message.endswith("required: QUERY")
        hint = "Put `--` before text that starts with a dash. " if may_be_text else ""
        raise UsageError(f"{self.prog}: {message}\n{hint}See `{self.prog} --help`.")

    def parse_in_any_order(self, argv: list[str]) -> Namespace:
        """In Python 3.11, intermixed parsing drops `--` and takes what follows for options."""
        return self.parse_args(argv) if "--" in argv else self.parse_intermixed_args(argv)


def parse(argv: list[str]) -> tuple[str, Namespace]:
    """The module of `resumo.cli` that runs this command line, and its arguments."""
    position = 0
    while position < len(argv) and argv[position].partition("=")[0] in (
        *_SHARED_WITH_VALUE,
        "--auto-approve",
    ):
        position += 2 if argv[position] in _SHARED_WITH_VALUE else 1
    if position < len(argv) and (name := argv[position]) in SUBCOMMANDS:
        subparser = _Parser(f"resumo {name}", formatter_class=_FORMATTER, allow_abbrev=False)
        configure_subcommand(name, subparser)
        return name, subparser.parse_in_any_order(argv[:position] + argv[position + 1 :])

    parser = main_parser()
    parser.add_argument("prompt", nargs="*", metavar="PROMPT", help="the first message")
    arguments = parser.parse_in_any_order(argv)
    if arguments.export is None:
        return "start", arguments
    if len(arguments.prompt) > 1:
        parser.error("--export takes a session and at most one output")
    out = arguments.prompt[0] if arguments.prompt else None
    export = {"ref": arguments.export, "out": out, "format": None, "redact": False}
    return "export", Namespace(**vars(arguments), **export)


def main_parser() -> _Parser:
    """Without PROMPT, whose place the subcommands take in shell completion."""
    commands = "\n".join(f"  {name:12}{summary}" for name, summary in SUBCOMMANDS.items())
    parser = _Parser(
        "resumo",
        usage="resumo [options] [PROMPT]\n       resumo COMMAND [arguments]",
        description="A coding agent whose sessions you can export, share, fork, find and resume.",
        epilog=f"commands (see `resumo COMMAND --help`):\n{commands}\n{_EXAMPLES}",
        formatter_class=_FORMATTER,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "-p",
        "--print",
        action="store_true",
        help="answer PROMPT and piped input on standard output, then exit",
    )
    start = parser.add_mutually_exclusive_group().add_argument
    start("-c", "--continue", dest="continue_", action="store_true", help="open this terminal's last session")
    start(
        "-r",
        "--resume",
        "--session",
        nargs="?",
        const="",
        metavar="REF",
        help="open a session, or the picker",
    )
    start("--fork", metavar="REF", help="fork a session into this directory and open the fork")
    start("--export", metavar="FILE", help="write FILE as a page, to the path that follows if any, then exit")
    add("--force", action="store_true", help="let --export replace any file but the session")
    add("--no-session", action="store_true", help="keep the session in memory and leave no trace")
    _add_shared(parser, shown=True)
    add("--version", action="version", version=f"resumo {__version__}")
    return parser


def configure_subcommand(name: str, parser: ArgumentParser) -> None:
    parser.description = f"{SUBCOMMANDS[name].capitalize()}."
    import_module(f"resumo.cli.{name}").configure(parser)
    _add_shared(parser, shown=False)


def _add_shared(parser: ArgumentParser, *, shown: bool) -> None:
    """Subcommands accept the model flags and ignore them, so that one alias serves every command."""

    def add(*flags: str, help: str, **options: Any) -> None:
        parser.add_argument(*flags, help=help if shown else SUPPRESS, **options)

    parser.add_argument("--session-dir", metavar="DIR", help="keep and look for sessions in this folder only")
    add("--model", metavar="PROVIDER/ID", help="anthropic, openai, google, openrouter, ollama or local")
    add("--base-url", metavar="URL", help="the address of the model's server")
    add("--thinking", metavar="LEVEL", choices=THINKING_LEVELS, help=", ".join(THINKING_LEVELS))
    add("--auto-approve", action="store_true", help="run tools without asking")
    add("-e", "--extension", action="append", metavar="FILE", help="load an extension; may be repeated")
