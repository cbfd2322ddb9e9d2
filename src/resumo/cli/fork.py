"""`resumo fork`."""

import sys
from argparse import ArgumentParser, Namespace

from resumo.api import fork_session
from resumo.cli.output import warn
from resumo.cli.refs import add_ref, working_on


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.add_argument(
        "--at", metavar="ENTRY", help="copy only the branch that ends at the entry with this id"
    )
    parser.epilog = 'example:\n  resumo --resume "$(resumo fork 14e3 --at 9f2c41aa)"'


def run(arguments: Namespace) -> None:
    with working_on(arguments, "Forking...") as session:
        fork = fork_session(session, at=arguments.at, session_dir=arguments.session_dir)
    for warning in fork.warnings:
        warn(warning)
    sys.stdout.buffer.write(bytes(fork.path) + b"\n")  # exactly, for scripts
