"""How full the context is."""

from collections.abc import Iterable

from resumo.session.jsonl import Json, encode
from resumo.session.messages import blocks
from resumo.session.tree import Node
from resumo.session.values import as_objects, as_text

_BYTES_PER_TOKEN = 4
_IMAGE_TOKENS = 1500


def estimate_tokens(message: Json) -> int:
    if message.get("excludeFromContext"):
        return 0
    texts = [message.get(field) for field in ("summary", "command", "code", "output")]
    texts += [file.get("content") for file in as_objects(message.get("files"))]
    size = images = 0
    for block in blocks(message):
        texts += block.get("text"), block.get("thinking")
        size += len(encode(block["arguments"])) if "arguments" in block else 0
        images += block.get("type") == "image"
    size += sum(len(as_text(text).encode("utf-8", "replace")) for text in texts if text)
    return size // _BYTES_PER_TOKEN + images * _IMAGE_TOKENS + 4


def context_tokens(context: Iterable[tuple[Node, Json]]) -> int:
    """The provider's last count plus an estimate of what came after it, or all an estimate if that is more.

    A count from before the last compaction is of a context that no longer exists.
    """
    estimated = counted = compacted_at = 0
    for node, message in context:
        compacted_at = node.line if node.type == "compaction" else compacted_at
        tokens = estimate_tokens(message)
        estimated += tokens
        is_count = node.role == "assistant" and node.line > compacted_at
        counted = node.usage.tokens if is_count and node.usage and node.usage.tokens else counted + tokens
    return max(estimated, counted)
