"""Which model a name stands for. Nothing here imports a provider's library."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from resumo.agent.model import Model
from resumo.agent.providers.endpoint import PROVIDERS, Endpoint
from resumo.agent.providers.remote import RemoteModel
from resumo.errors import ResumoError

__all__ = ["PROVIDERS", "default_model_name", "known_models", "make_model"]


def make_model(name: str, *, base_url: str | None = None, context_window: int | None = None) -> Model:
    """The model called `PROVIDER/ID`. `base_url` replaces that provider's own address."""
    provider_name, _, model_id = name.partition("/")
    provider = PROVIDERS.get(provider_name)
    if provider is None or not model_id:
        raise ResumoError(f'Unknown model "{name}". Write PROVIDER/ID, with one of {", ".join(PROVIDERS)}.')
    if provider_name == "openrouter" and "/" not in model_id:
        raise ResumoError(f'Unknown model "{name}". Write openrouter/VENDOR/ID.')
    url = base_url or os.environ.get(provider.url_variable) or provider.base_url
    if not url:
        raise ResumoError(f"{name} needs the address of its server. Give --base-url, or set base_url.")
    host = _host(url)
    key = _key(provider_name)
    if provider.key_variables:
        variables = " or ".join(provider.key_variables)
        if not key:
            raise ResumoError(f"{name} needs a key. Set {variables}.")
        if not (key.isascii() and key.isprintable()):
            raise ResumoError(f"{variables} holds characters that no key has. Set it again.")
        for other, rival in PROVIDERS.items():
            if other != provider_name and rival.key_variables and host == _host(rival.base_url):
                raise ResumoError(f"{host} must not get the key in {variables}. Use --model {other}/ID.")
    return RemoteModel(Endpoint(provider_name, model_id, url, key), context_window)


def default_model_name() -> str | None:
    """The usual model of the first provider whose key is in the environment."""
    return next((f"{name}/{known_models(name)[0]}" for name in PROVIDERS if _key(name)), None)


def known_models(provider: str) -> list[str]:
    """Ids to offer for completion. Any other id that the provider serves works too."""
    return list(PROVIDERS[provider].models) if provider in PROVIDERS else []


def _key(provider: str) -> str:
    keys = (os.environ.get(variable, "").strip() for variable in PROVIDERS[provider].key_variables)
    return next(filter(None, keys), "")


def _host(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise ResumoError(f'"{url}" is not a base URL. Write it like http://localhost:8080/v1.')
