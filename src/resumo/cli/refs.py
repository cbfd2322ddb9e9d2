"""The REF argument that most subcommands take."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from resumo.api import open_session
from resumo.cli.output import progress, warn
from resumo.session.session import Session


def add_ref(parser: ArgumentParser) -> None:
    summary = "a session: its path, the start of its id, an exported page or a share link"
    parser.add_argument("ref", metavar="REF", help=summary)


@contextmanager
def working_on(arguments: Namespace, label: str) -> Iterator[Session]:
    """Open the session and show progress. Afterwards report its damage, some of which only the work finds."""
    with progress(label):
        session = open_session(arguments.ref, session_dir=arguments.session_dir)
        yield session
    for warning in session.warnings:
        warn(f"Warning: {warning}")
