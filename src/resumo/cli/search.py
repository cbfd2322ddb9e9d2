"""`resumo search`."""

from argparse import ArgumentParser, Namespace

from resumo.api import search_sessions
from resumo.catalog.query import parse_query
from resumo.cli.output import progress
from resumo.cli.table import add_options, print_listings

_EXAMPLES = """examples:
  resumo search login redirect          sessions with words that start so
  resumo search '"connection reset"'    an exact phrase
  resumo search --all src/auth.py       a path, in every project
  resumo search -- --force-with-lease   text that starts with a dash"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help='words, paths or "exact phrases"')
    add_options(parser)
    parser.epilog = _EXAMPLES


def run(arguments: Namespace) -> None:
    query = " ".join(arguments.query)
    with progress("Searching"):
        listings = search_sessions(
            query, session_dir=arguments.session_dir, all_projects=arguments.all, agent=arguments.agent
        )
    print_listings(listings, arguments, parse_query(query))
