"""`resumo delete`."""

from argparse import ArgumentParser, Namespace

from resumo.catalog.delete import delete_session
from resumo.catalog.project import Project
from resumo.catalog.refs import resolve
from resumo.cli.output import say
from resumo.cli.refs import add_ref


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.epilog = "example:\n  resumo delete 14e3"


def run(arguments: Namespace) -> None:
    path = resolve(arguments.ref, Project.at(session_dir=arguments.session_dir))
    for moved in delete_session(path):
        say(f"Moved to the trash: {moved}")
