"""A model that plays back replies, for demonstrations and for testing extensions."""

import asyncio
import os
import re
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Sequence

from msgspec import Struct

from resumo.agent.events import TextDelta, ThinkingDelta
from resumo.agent.model import ModelError, ModelEvent, Reply, Request, assistant_message
from resumo.agent.tokens import estimate_tokens
from resumo.session.jsonl import Json
from resumo.session.messages import text_block
from resumo.session.usage import usage_field


class ScriptedReply(Struct, frozen=True):
    text: str = ""
    calls: Sequence[tuple[str, Json]] = ()
    """Tool names and their arguments. The tools really run."""
    thinking: str = ""


class ScriptedModel:
    """Answers each request with the next reply. Its token counts are estimates, and it costs nothing."""

    provider = "resumo"
    id = "scripted"
    api = "scripted"

    def __init__(self, replies: Iterable[ScriptedReply | str], *, context_window: int = 200_000) -> None:
        self.context_window = context_window
        self.requests: list[Request] = []
        self._replies = deque(ScriptedReply(reply) if isinstance(reply, str) else reply for reply in replies)

    def load(self) -> None:
        """There is nothing to import."""

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        self.requests.append(request)
        if not self._replies:
            raise ModelError("The scripted model has no more replies.")
        reply = self._replies.popleft()
        content: list[Json] = []
        if reply.thinking:
            content.append({"type": "thinking", "thinking": reply.thinking})
            yield ThinkingDelta(reply.thinking)
        if reply.text:
            content.append(text_block(reply.text))
        for word in re.findall(r"\S+\s*|\s+", reply.text):
            await asyncio.sleep(0)
            yield TextDelta(word)
        for name, arguments in reply.calls:
            content.append(
                {
                    "type": "toolCall",
                    "id": f"call_{os.urandom(6).hex()}",
                    "name": name,
                    "arguments": arguments,
                }
            )
        message = assistant_message(self, content, "toolUse" if reply.calls else "stop")
        sent = sum(map(estimate_tokens, request.messages))
        yield Reply({**message, "usage": usage_field(input=sent, output=estimate_tokens(message))})
