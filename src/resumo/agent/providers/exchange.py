"""One request to a provider, from the session's messages to the saved reply, retries included."""

import asyncio
import re
from collections.abc import AsyncGenerator
from typing import cast

from msgspec import Struct
from pydantic_ai.direct import model_request_stream
from pydantic_ai.settings import ModelSettings

from resumo.agent.events import Notice
from resumo.agent.history import History, Target, prepare_history
from resumo.agent.history.images import IMAGE_TYPES
from resumo.agent.model import ModelEvent, Reply, Request
from resumo.agent.providers.clients import connect
from resumo.agent.providers.endpoint import PROVIDERS, Endpoint
from resumo.agent.providers.failures import explain, is_refusal, provider_words, require_whole, retry_delay
from resumo.agent.providers.incoming import delta_of, reply_message
from resumo.agent.providers.outgoing import model_messages, request_parameters
from resumo.session.jsonl import Json
from resumo.terminal_text import well_formed

# What a request can do without, and the words by which a provider's refusal points to it. A session must
# not be locked by an image that a model cannot see, or by thinking that was signed for another account.
_EXTRAS = {
    "images": "image|vision|multimodal|too large",
    "thinking summaries": "reasoning.summar",
    "earlier thinking": "signature|encrypted|thinking|reasoning",
    "a thinking level": "think|reasoning",
}


class _Attempt(Struct, frozen=True):
    without: frozenset[str]
    history: History
    settings: ModelSettings


class Exchange:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._model = connect(endpoint)
        self.context_window = self._model.context_window
        self._refused: frozenset[str] = frozenset()
        self._told: set[str] = set()

    async def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        attempt = self._attempt(request, self._refused)
        retries, begun = 0, False
        while True:
            for text in attempt.history.notices:
                if text not in self._told:
                    self._told.add(text)
                    yield Notice(text, "warning")
            try:
                async with model_request_stream(
                    self._model,
                    model_messages(attempt.history.messages, self._endpoint),
                    model_settings=attempt.settings,
                    model_request_parameters=request_parameters(request.briefing),
                    instrument=False,
                ) as stream:
                    async for event in stream:
                        if delta := delta_of(event):
                            begun = True
                            yield delta
                    response = stream.get()
                require_whole(response)
                break
            except Exception as error:  # the SDKs raise anything at all when a stream is malformed
                failure = explain(error, self._endpoint)
                if begun:
                    raise failure from error
                if lesser := self._lesser_attempt(request, attempt, error):
                    (extra,) = lesser.without - attempt.without
                    yield Notice(f"{failure} Trying without {extra}.", "warning")
                    attempt = lesser
                elif (delay := retry_delay(error, retries)) is not None:
                    yield Notice(f"{failure} Trying again in {delay:.0f} s.", "warning")
                    await asyncio.sleep(delay)
                    retries += 1
                else:
                    raise failure from error
        self._refused = attempt.without
        yield Reply(reply_message(response, self._endpoint))

    def _attempt(self, request: Request, without: frozenset[str]) -> _Attempt:
        endpoint, profile = self._endpoint, self._model.profile
        sees = profile.get("supports_image_input", True) and "images" not in without
        image_types = profile.get("supported_image_media_types", IMAGE_TYPES) if sees else frozenset()
        target = Target(
            endpoint.provider, endpoint.api, endpoint.model, image_types, "earlier thinking" not in without
        )
        return _Attempt(without, prepare_history(request.messages, target), self._settings(request, without))

    def _lesser_attempt(self, request: Request, failed: _Attempt, error: Exception) -> _Attempt | None:
        """The request without the extra that the provider objects to, if it has that extra."""
        for extra, words in _EXTRAS.items():
            if is_refusal(error) and re.search(words, provider_words(error), re.IGNORECASE):
                lesser = self._attempt(request, failed.without | {extra})
                if (lesser.history.messages, lesser.settings) != (failed.history.messages, failed.settings):
                    return lesser
        return None

    def _settings(self, request: Request, without: frozenset[str]) -> ModelSettings:
        # The announcement would add a paragraph to the system prompt, about messages that are never sent.
        settings = ModelSettings(cache=True, max_retries=0, framing_announcement="never")
        if request.thinking != "off" and "a thinking level" not in without:
            settings["thinking"] = request.thinking
            settings["thinking_summary"] = "thinking summaries" not in without
        elif PROVIDERS[self._endpoint.provider].key_variables:  # local servers differ on how to say "off"
            settings["thinking"] = False
        if self._endpoint.provider == "openai":
            own: Json = {"openai_store": False}
            if request.session_id:
                own["openai_prompt_cache_key"] = well_formed(request.session_id)[:64]
            return cast(ModelSettings, {**settings, **own})
        return settings
