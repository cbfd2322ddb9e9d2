"""`resumo completion`."""

from argparse import ArgumentParser, Namespace

from resumo.cli.arguments import SUBCOMMANDS, configure_subcommand, main_parser


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    parser.epilog = 'example, for ~/.bashrc:\n  eval "$(resumo completion bash)"'


def run(arguments: Namespace) -> None:
    import shtab

    parser = main_parser()
    subparsers = parser.add_subparsers()
    parsers = [parser]
    for name, summary in SUBCOMMANDS.items():
        parsers.append(subparsers.add_parser(name, help=summary))
        configure_subcommand(name, parsers[-1])
    for action in (action for each in parsers for action in each._actions):
        if action.metavar in ("REF", "FILE", "OUT", "DIR"):
            action.complete = shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE  # type: ignore[attr-defined]
    print(shtab.complete(parser, arguments.shell))
