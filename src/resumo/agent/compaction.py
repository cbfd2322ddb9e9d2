"""Replaces the older part of the context with a summary. The file keeps all of it."""

from collections.abc import AsyncGenerator

from resumo.agent.events import Event, MessageSaved, Notice
from resumo.agent.state import AgentState
from resumo.agent.summaries import summarise
from resumo.agent.tokens import context_tokens, estimate_tokens
from resumo.errors import ResumoError
from resumo.session.context import context_messages
from resumo.session.jsonl import Json
from resumo.session.tree import Node

_RESERVED_TOKENS = 24_000
"""Room for the system prompt, the tools and the reply."""
_KEPT_TOKENS = 20_000


def is_nearly_full(agent: AgentState, window: int) -> bool:
    return context_tokens(context_messages(agent.session)) > window - min(_RESERVED_TOKENS, window // 4)


async def compact(
    agent: AgentState, *, focus: str = "", window: int | None = None, automatic: bool = False
) -> AsyncGenerator[Event, None]:
    model = await agent.loaded_model()
    window = window or agent.window
    context = list(context_messages(agent.session))
    cut = _first_kept(context, min(_KEPT_TOKENS, window // 5))
    older = [message for _, message in context[:cut]]
    if all(message["role"] in ("compactionSummary", "system") for message in older):
        if automatic:
            return
        raise ResumoError("Nothing to compact yet.")
    tokens = context_tokens(context)
    reason = f"The context ({tokens:,} tokens) is near the model's window ({window:,}). " if automatic else ""
    yield Notice(f"{reason}Summarising {len(older):,} earlier messages...")
    summary, usage = await summarise(model, older, window=window, focus=focus)
    first_kept = context[cut][0].id if cut < len(context) else ""
    fields = {"summary": summary, "firstKeptEntryId": first_kept, "tokensBefore": tokens}
    agent.writer.append("compaction", {**fields, "usage": usage})
    yield MessageSaved({"role": "compactionSummary", **fields})


def _first_kept(context: list[tuple[Node, Json]], budget: int) -> int:
    """Where the part that stays word for word starts: never between a call and its result.

    A prompt that has no answer yet always stays. When everything would fit, only the last turn does.
    """
    roles = [node.role for node, _ in context]
    last_prompt = max((position for position, role in enumerate(roles) if role == "user"), default=len(roles))
    cut, tokens = len(context), 0
    for position in reversed(range(len(context))):
        tokens += estimate_tokens(context[position][1])
        if tokens > budget:
            return cut if "assistant" in roles[last_prompt:] else min(cut, last_prompt)
        if roles[position] in ("user", "assistant"):
            cut = position
    return last_prompt
