"""Asks the real provider adapters, pointed at a `ModelServer`."""

import asyncio
import os

from resumo.agent.model import Request
from resumo.agent.providers.choice import PROVIDERS, make_model
from resumo.session.briefing import Briefing, ToolSpec

MODELS = {
    "anthropic": "anthropic/claude-sonnet-4-6",
    "openai": "openai/gpt-5.6-sol",
    "google": "google/gemini-3.8-flash",
    "openrouter": "openrouter/anthropic/claude-sonnet-4.6",
    "ollama": "ollama/qwen3",
    "local": "local/m",
}
_READ = ToolSpec("read", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}})
BRIEFING = Briefing("Be brief.", (_READ,))
PNG = {
    "type": "image",
    "data": "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
    "mimeType": "image/png",
}


def made_up_key(provider):
    return f"made-up-for-{provider}"


def model_at(url, name, **options):
    """`name` is a model's, or a provider's for its entry in `MODELS`. Every provider gets a made-up key."""
    for provider, facts in PROVIDERS.items():
        for variable in facts.key_variables:
            os.environ[variable] = made_up_key(provider)  # the next test's `home` fixture clears it
    return make_model(MODELS.get(name, name), base_url=url, **options)


def events_of(model, messages, seen=None, **options):
    """All that the model streams. Pass `seen` to keep what came before a failure."""
    seen = [] if seen is None else seen

    async def collect():
        async for event in model.stream(Request(BRIEFING, messages, **options)):
            seen.append(event)

    asyncio.run(collect())
    return seen


def ask(model, messages, **options):
    return events_of(model, messages, **options)[-1].message
