"""`resumo dump`."""

from argparse import ArgumentParser, Namespace

from resumo.api import dump_session
from resumo.cli.output import warn
from resumo.cli.refs import add_ref, working_on


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.epilog = "example:\n  resumo dump 14e3 > context.txt"


def run(arguments: Namespace) -> None:
    with working_on(arguments, "Reading...") as session:
        text = dump_session(session)
    if not text:
        warn("No messages to dump yet.")
    print(text, end="")
