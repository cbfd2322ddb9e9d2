"""`resumo unshare`."""

from argparse import ArgumentParser, Namespace

from resumo.cli.output import progress, say
from resumo.share.records import forget_share
from resumo.share.withdraw import find_share, unshare


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a share's link, or the start of its id in `resumo shares`")
    parser.add_argument("--forget", action="store_true", help="only take it off the list, and delete nothing")
    parser.epilog = "example:\n  resumo unshare 9f2c"


def run(arguments: Namespace) -> None:
    if arguments.forget:
        share = find_share(arguments.id)
        forget_share(share)
        return say(f"Took {share.id} off the list. What was shared is still where it went.")
    with progress("Deleting the gist..."):
        share = unshare(arguments.id)
    return say(f"Deleted {share.gist_url}")
