"""`resumo unshare`."""

from argparse import ArgumentParser, Namespace

from resumo.cli.output import progress, say
from resumo.share.withdraw import unshare


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a share's link, or the start of its id in `resumo shares`")
    parser.epilog = "example:\n  resumo unshare 9f2c"


def run(arguments: Namespace) -> None:
    with progress("Deleting the gist..."):
        share = unshare(arguments.id)
    say(f"Deleted {share.gist_url}")
