"""What a session holds for its owner alone, and no share needs: account identifiers and providers' opaque data."""

from resumo.formats.subagents import SUBAGENT
from resumo.session.jsonl import Json
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_object, as_objects

_ACCOUNT_ENTRIES = ("credential_pin", "context_change")
_EXECUTIONS = ("bashExecution", "pythonExecution")
_HEADER_FIELDS = ("providerPromptCacheKey",)
_MESSAGE_FIELDS = ("providerPayload", "responseId")
# `partialJson` repeats a call's arguments in a form that the rules read less well.
_BLOCK_FIELDS = frozenset({"thinkingSignature", "textSignature", "thoughtSignature", "partialJson"})


def is_private(session: Session, node: Node) -> bool:
    return (node.type in _ACCOUNT_ENTRIES or node.role in _EXECUTIONS) and _is_private(session.entry(node))


def public_header(header: Json) -> Json:
    return {key: value for key, value in header.items() if key not in _HEADER_FIELDS}


def strip_opaque(entry: Json) -> None:
    if message := as_object(entry.get("message")):
        for field in _MESSAGE_FIELDS:
            message.pop(field, None)
        if type(content := message.get("content")) is list:
            content[:] = [block for block in content if as_object(block).get("type") != "redactedThinking"]
            for block in as_objects(content):
                for field in _BLOCK_FIELDS.intersection(block):
                    del block[field]
    elif entry.get("type") == "compaction":
        as_object(entry.get("preserveData")).pop("openaiRemoteCompaction", None)
    elif entry.get("customType") == SUBAGENT and (data := as_object(entry.get("data"))):
        data["entries"] = [inner for inner in as_objects(data.get("entries")) if not _is_private(inner)]
        for inner in data["entries"]:
            strip_opaque(inner)


def _is_private(entry: Json) -> bool:
    excluded = as_object(entry.get("message")).get("excludeFromContext")
    return entry.get("type") in _ACCOUNT_ENTRIES or bool(excluded)
