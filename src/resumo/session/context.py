"""Rebuilds what a model sees from the active branch."""

from collections.abc import Iterator

from msgspec import Struct

from resumo.session.jsonl import Json
from resumo.session.messages import message_of
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_object, as_text


class Context(Struct, frozen=True):
    messages: list[Json]
    model: str | None
    """As `provider/id`."""
    thinking_level: str


def build_context(session: Session) -> Context:
    messages = [message for _, message in context_messages(session)]
    return Context(messages, recorded_model(session), recorded_thinking_level(session) or "off")


def context_messages(session: Session) -> Iterator[tuple[Node, Json]]:
    """The messages of the context, each with the entry that it comes from. Nothing older is decoded."""
    opening, nodes = _since_last_cut(session)
    edits = {
        as_text(edit.get("targetId")): edit.get("replacement")
        for edit in session.entries(node for node in nodes if node.type == "context_edit")
    }
    yield from opening
    for node in nodes:
        replacement = edits.get(node.id, {})
        if (
            node.type != "compaction"
            and replacement is not None
            and (message := message_of(session.entry(node)))
        ):
            if "content" in as_object(replacement):
                message["content"] = replacement["content"]
            yield node, message


def _since_last_cut(session: Session) -> tuple[list[tuple[Node, Json]], list[Node]]:
    """What the last compaction or reset puts at the start of the context, and the nodes that follow."""
    after: list[Node] = []
    for node in ancestry(session.tree.leaf):
        if node.type == "reset_boundary":
            break
        if node.type == "compaction" and (summary := message_of(entry := session.entry(node))):
            system = as_object(entry.get("systemMessage"))
            opening = [(node, {**system, "role": "system"}), (node, summary)] if system else [(node, summary)]
            match entry.get("preserveData"):
                case {
                    "openaiRemoteCompaction": {"provider": str(provider), "replacementHistory": list(items)}
                }:
                    payload = {"type": "openaiResponsesHistory", "provider": provider, "items": items}
                    summary["providerPayload"] = payload
                    return opening, after[::-1]
            return opening, _kept(node, as_text(entry.get("firstKeptEntryId"))) + after[::-1]
        after.append(node)
    return [], after[::-1]


def _kept(compaction: Node, first_id: str) -> list[Node]:
    kept: list[Node] = []
    for node in ancestry(compaction.parent):
        if node.role != "system":
            kept.append(node)
        if node.id == first_id:
            return kept[::-1]
    return []


def ancestry(node: Node | None) -> Iterator[Node]:
    """The node, its parent, and so on up to the root."""
    while node is not None:
        yield node
        node = node.parent


def recorded_model(session: Session) -> str | None:
    """The model last chosen or heard from on the active branch. In oh-my-pi a choice outranks a reply."""
    return model_at(session, session.tree.leaf, choice_wins=session.agent == "omp")


def model_at(session: Session, leaf: Node | None, *, choice_wins: bool) -> str | None:
    replied: str | None = None
    for node in ancestry(leaf):
        if node.type == "model_change":
            change = session.entry(node)
            name = as_text(change.get("model")) or _model_name(change, "modelId")
            if name and change.get("role") in (None, "", "default"):
                return name
        elif node.role == "assistant" and not replied:
            replied = _model_name(session.message(node), "model")
            if replied and not choice_wins:
                break
    return replied


def _model_name(fields: Json, id_field: str) -> str | None:
    provider, model = as_text(fields.get("provider")), as_text(fields.get(id_field))
    return f"{provider}/{model}" if provider and model else None


def recorded_thinking_level(session: Session) -> str | None:
    for node in ancestry(session.tree.leaf):
        if node.type == "thinking_level_change":
            return as_text(session.entry(node).get("thinkingLevel")) or "off"
    return None
