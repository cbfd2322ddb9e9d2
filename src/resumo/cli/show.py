"""`resumo show`."""

from argparse import ArgumentParser, Namespace

from resumo.catalog.listing import describe_file
from resumo.cli.output import say, say_json
from resumo.cli.refs import add_ref, working_on
from resumo.session.context import build_context
from resumo.session.facts import facts
from resumo.session.jsonl import Json
from resumo.session.session import Session
from resumo.session.usage import usage_field


def configure(parser: ArgumentParser) -> None:
    add_ref(parser)
    parser.add_argument("--json", action="store_true", help="print one object, with the rebuilt context")
    parser.epilog = "example:\n  resumo show 14e3 --json | jq .usage"


def run(arguments: Namespace) -> None:
    with working_on(arguments, "Reading...") as session:
        shown = _as_json(session) if arguments.json else facts(session)
    if isinstance(shown, str):
        say(shown)
    else:
        say_json(shown)


def _as_json(session: Session) -> Json:
    context, usage = build_context(session), session.usage()
    listed = describe_file(session.path).to_json() if session.path else {"path": None, "modified": None}
    counts = usage_field(
        input=usage.input, output=usage.output, cache_read=usage.cache_read, cache_write=usage.cache_write
    )
    return {
        "agent": session.agent,
        **listed,
        "id": session.id,
        "cwd": session.cwd,
        "title": session.title,
        "parentSession": session.header.get("parentSession"),
        "model": context.model,
        "thinkingLevel": context.thinking_level,
        "entryCount": len(session.tree.nodes),
        "usage": {**counts, "cost": {"total": usage.cost.total}},
        "warnings": session.warnings,
        "context": context.messages,
    }
