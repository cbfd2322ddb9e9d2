"""Makes pydantic-ai's model for an endpoint. Only that provider's SDK is imported."""

import logging
import warnings

import httpx2
from pydantic_ai.models import Model

from resumo.agent.model import ModelError
from resumo.agent.providers.endpoint import Endpoint
from resumo.errors import describe
from resumo.terminal_text import one_line

_NEUTRAL_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


def connect(endpoint: Endpoint) -> Model:
    _silence_libraries()
    # Redirects are not followed, since the key would follow too. No connection is kept between requests,
    # so there is nothing to close and the model works in any event loop.
    limits = httpx2.Limits(max_keepalive_connections=0)
    try:
        http = httpx2.AsyncClient(timeout=httpx2.Timeout(600, connect=10), limits=limits)
    except (ImportError, OSError, ValueError) as error:
        raise ModelError(f"Check the proxy and certificate variables. {one_line(describe(error))}") from error
    match endpoint.provider:
        case "anthropic":
            return _anthropic(endpoint, http)
        case "google":
            return _google(endpoint, http)
        case "openai":
            return _openai(endpoint, http)
    return _chat_completions(endpoint, http)


def _silence_libraries() -> None:
    """Their advice is for programmers, and would be printed into the middle of the user's screen."""
    warnings.filterwarnings(
        "ignore", module=r"(pydantic|pydantic_ai|anthropic|openai|google|resumo\.agent\.providers)\b"
    )
    for name in ("anthropic", "openai", "google_genai"):
        if not (logger := logging.getLogger(name)).handlers:
            logger.addHandler(logging.NullHandler())


def _anthropic(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=endpoint.key, base_url=endpoint.base_url, http_client=http)
    return AnthropicModel(endpoint.model, provider=provider)


def _google(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(api_key=endpoint.key, base_url=endpoint.base_url, http_client=http)
    return GoogleModel(endpoint.model, provider=provider)


def _openai(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(api_key=endpoint.key, base_url=endpoint.base_url, http_client=http)
    return OpenAIResponsesModel(endpoint.model, provider=provider)


def _chat_completions(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.profiles.openai import OpenAIModelProfile

    async def send_only_own_key(request: httpx2.Request) -> None:
        """OpenAI's SDK adds headers from OPENAI_* variables, whoever it is talking to."""
        kept = _NEUTRAL_HEADERS | {"authorization"} if request.url.userinfo else _NEUTRAL_HEADERS
        for name in set(request.headers) - kept:  # a password in the URL has become that header
            del request.headers[name]
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"

    http.event_hooks["request"].append(send_only_own_key)
    client = AsyncOpenAI(api_key="unused", base_url=endpoint.base_url, http_client=http)
    # Without this, a stream that stops early passes for a whole reply.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    if endpoint.provider == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        return OpenRouterModel(
            endpoint.model, provider=OpenRouterProvider(openai_client=client), profile=profile
        )

    profile["supports_thinking"] = True  # the name of a local model does not tell
    if endpoint.provider == "ollama":
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.providers.ollama import OllamaProvider

        return OllamaModel(endpoint.model, provider=OllamaProvider(openai_client=client), profile=profile)

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    provider = OpenAICompatibleProvider(endpoint.provider, openai_client=client)
    return OpenAIChatModel(endpoint.model, provider=provider, profile=profile)
