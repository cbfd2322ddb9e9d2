"""`resumo shares`."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from msgspec import to_builtins

from resumo.cli.output import say, say_json, warn
from resumo.session.clock import to_ms
from resumo.share.records import list_shares
from resumo.terminal_text import one_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print an array of objects")
    parser.epilog = "example:\n  resumo shares"


def run(arguments: Namespace) -> None:
    shares = list_shares()
    if arguments.json:
        return say_json(to_builtins(shares))
    for share in shares:
        when = (
            f"{datetime.fromtimestamp(to_ms(share.created) / 1000):%Y-%m-%d %H:%M}" if share.created else ""
        )
        say(f"{share.id}  {when}  {one_line(share.title or share.session_id, 60)}".rstrip())
        for detail in filter(None, (share.url, share.message)):
            say(f"  {one_line(detail, 8192)}")
    return None if shares else warn("Nothing has been shared")
