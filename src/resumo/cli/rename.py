"""`resumo rename`."""

from argparse import ArgumentParser, Namespace

from resumo.catalog.project import Project
from resumo.catalog.refs import resolve
from resumo.catalog.rename import rename_session
from resumo.cli.output import say
from resumo.cli.refs import add_ref


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.add_argument("title", metavar="TITLE", help="the new title; an empty one clears it")
    parser.epilog = 'example:\n  resumo rename 14e3 "Fix the login redirect"'


def run(arguments: Namespace) -> None:
    rename_session(resolve(arguments.ref, Project.at(session_dir=arguments.session_dir)), arguments.title)
    say(f"Renamed to: {arguments.title}" if arguments.title.strip() else "Title cleared")
