"""`resumo export` and `resumo --export`."""

import sys
from argparse import ArgumentParser, Namespace

from resumo.api import export_session, export_to_stream
from resumo.cli.output import say
from resumo.cli.refs import add_ref, working_on
from resumo.export.target import EXPORT_FORMATS


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.add_argument("out", nargs="?", metavar="OUT", help="the file to write, or - for standard output")
    parser.add_argument("--format", choices=EXPORT_FORMATS, help="by default OUT's ending, else html")
    parser.add_argument("--redact", action="store_true", help="remove secrets, as sharing does")
    parser.add_argument(
        "--force", action="store_true", help="replace OUT even if it is not an earlier export"
    )
    parser.epilog = "examples:\n  resumo export 14e3\n  resumo export 14e3 - --format md --redact | less"


def run(arguments: Namespace) -> None:
    if arguments.redact:
        from resumo.share.redact import preload

        preload.catalogue()
    with working_on(arguments, "Exporting...") as session:
        if arguments.out == "-":
            return export_to_stream(
                session, sys.stdout.buffer, arguments.format or "html", redact=arguments.redact
            )
        path = export_session(
            session, arguments.out, format=arguments.format, redact=arguments.redact, force=arguments.force
        )
    return say(f"Exported to: {path}")
