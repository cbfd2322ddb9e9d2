"""The options and the output that `list` and `search` share."""

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import get_args

from resumo import cells
from resumo.catalog import labels
from resumo.catalog.listing import Listing
from resumo.catalog.query import Term, highlighted
from resumo.cli.output import say_json, warn
from resumo.session.session import Agent
from resumo.terminal_text import one_line

_SHORT_ID = 13
"""Many ids start with the time. This much of one has the millisecond."""
_PROJECT_WIDTH = 32
_BOLD, _DIM, _MATCH = "1", "2", "1;33"


def add_options(parser: ArgumentParser) -> None:
    agents = get_args(Agent)
    parser.add_argument("--all", action="store_true", help="include every project")
    parser.add_argument(
        "--agent",
        choices=agents,
        metavar="NAME",
        help=f"only one store: {', '.join(agents)} (xcsh is our own)",
    )
    parser.add_argument("--json", action="store_true", help="print an array of objects")


def print_listings(listings: list[Listing], arguments: Namespace, terms: Sequence[Term] = ()) -> None:
    if arguments.json:
        say_json([listing.to_json() for listing in listings])
    elif listings:
        _print_table(listings, terms, with_project=arguments.all)
    else:
        warn("No sessions found" + ("" if arguments.all else " in this project. --all looks in every one."))


def _print_table(listings: list[Listing], terms: Sequence[Term], *, with_project: bool) -> None:
    """Lines are cut to a terminal's width, and left whole for a pipe."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 1000
    columns = {
        "ID": _short_ids(listings),
        "AGE": [labels.age(listing) for listing in listings],
        "SIZE": [labels.size(listing) for listing in listings],
        "AGENT": [str(listing.agent) for listing in listings],
    }
    if with_project:
        columns["PROJECT"] = [
            cells.clip_start(labels.directory(item), min(_PROJECT_WIDTH, width // 6)) for item in listings
        ]
    aligned = []
    for name, values in columns.items():
        wide = max(map(cells.width_of, [name, *values]))
        align = str.rjust if name in ("AGE", "SIZE") else cells.pad
        aligned.append([align(cell, wide) for cell in (name, *values)])
    heading, *rows = ["  ".join(row) + "  " for row in zip(*aligned, strict=True)]
    room = max(20, width - cells.width_of(heading))

    print(_styled(f"{heading}TITLE", _BOLD))
    for facts, listing in zip(rows, listings, strict=True):
        short_id, rest = facts[: len(aligned[0][0])], facts[len(aligned[0][0]) :]
        print(short_id + _styled(rest, _DIM) + _marked(cells.clip(labels.title(listing), room), terms, ""))
        if listing.snippet and listing.snippet != labels.title(listing):
            print("    " + _marked(cells.clip(listing.snippet, width - 4), terms, _DIM))


def _short_ids(listings: list[Listing]) -> list[str]:
    """Enough of each id to tell it from the others."""
    ids = [one_line(listing.id) for listing in listings]
    distinct = {one.lower() for one in ids}
    length = _SHORT_ID
    while len({one[:length] for one in distinct}) < len(distinct):
        length += 2
    return [one[:length] for one in ids]


def _marked(text: str, terms: Sequence[Term], style: str) -> str:
    return "".join(_styled(piece, _MATCH if found else style) for piece, found in highlighted(text, terms))


def _styled(text: str, style: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{style}m{text}\x1b[m" if style and coloured else text
