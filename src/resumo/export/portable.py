"""A session as one file that xcsh, pi and oh-my-pi all open."""

from collections.abc import Iterator

from resumo.session.header import VERSION, with_title
from resumo.session.jsonl import Json, encode
from resumo.session.messages import model_change
from resumo.session.session import Session
from resumo.session.values import as_text


def portable_lines(session: Session) -> Iterator[bytes]:
    """Every entry of every branch, with images inline and damage bridged."""
    title = session.title
    header = {key: value for key, value in session.header.items() if key != "title"}
    yield encode(
        with_title({**header, "version": VERSION}, title, as_text(header.get("titleSource")) or "user")
    )
    pi_title = None
    for node in session.tree.nodes:
        if node.type == "session_info":
            pi_title = session.entry(node).get("name")
        yield (
            encode(_in_both_spellings(session.entry(node)))
            if node.type == "model_change"
            else session.line(node)
        )
    if title and title != pi_title:  # pi reads a title only from this entry, the others only from the header
        leaf = session.tree.leaf
        yield encode(session.new_entry("session_info", leaf.id if leaf else None, {"name": title}))


def _in_both_spellings(change: Json) -> Json:
    match change:
        case {"provider": str(provider), "modelId": str(model)}:
            return {**model_change(provider, model), **change}
        case {"model": str(name)} if change.get("role") in (None, "default"):
            provider, _, model = name.partition("/")
            return {**change, **model_change(provider, model)}
    return change
