"""A provider's model, whose library is imported when it is first needed."""

from __future__ import annotations

import threading
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING

from resumo.agent.model import ModelEvent, Request
from resumo.agent.providers.endpoint import PROVIDERS, Endpoint

if TYPE_CHECKING:
    from resumo.agent.providers.exchange import Exchange

# Two threads that enter pydantic-ai's circular imports at different points can see half-made modules.
_loading = threading.Lock()


class RemoteModel:
    def __init__(self, endpoint: Endpoint, context_window: int | None) -> None:
        self.provider, self.id, self.api = endpoint.provider, endpoint.model, endpoint.api
        self._endpoint = endpoint
        self._given_window = context_window
        self._exchange: Exchange | None = None

    @property
    def context_window(self) -> int:
        known = self._exchange.context_window if self._exchange else None
        return self._given_window or known or PROVIDERS[self.provider].context_window

    def load(self) -> None:
        self._loaded()

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        import asyncio

        exchange = self._exchange or await asyncio.to_thread(self._loaded)
        async with aclosing(exchange.stream(request)) as events:
            async for event in events:
                yield event

    def _loaded(self) -> Exchange:
        with _loading:
            from resumo.agent.providers.exchange import Exchange

            self._exchange = self._exchange or Exchange(self._endpoint)
            return self._exchange
