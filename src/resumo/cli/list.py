"""`resumo list`."""

from argparse import ArgumentParser, Namespace

from resumo.api import list_sessions
from resumo.cli.output import progress
from resumo.cli.table import add_options, print_listings


def configure(parser: ArgumentParser) -> None:
    add_options(parser)
    parser.epilog = "examples:\n  resumo list\n  resumo list --all --agent claude --json"


def run(arguments: Namespace) -> None:
    with progress("Listing"):
        listings = list_sessions(
            session_dir=arguments.session_dir, all_projects=arguments.all, agent=arguments.agent
        )
    print_listings(listings, arguments)
