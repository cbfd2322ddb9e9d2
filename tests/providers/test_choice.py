"""Choosing a model, and keeping each key with its provider."""

import base64
import json
import subprocess
import sys

import pytest

from resumo.agent.model import ModelError
from resumo.agent.providers.choice import PROVIDERS, default_model_name, known_models, make_model
from resumo.errors import ResumoError
from support.model_server import ModelServer
from support.models import MODELS, ask, made_up_key, model_at


@pytest.mark.parametrize(
    ("name", "base_url", "advice"),
    [
        ("sonnet", None, "PROVIDER/ID"),
        ("acme/m", None, "anthropic, openai, google, openrouter, ollama, local"),
        ("local/", None, "PROVIDER/ID"),
        ("openrouter/m", None, "openrouter/VENDOR/ID"),
        ("anthropic/m", None, "Set ANTHROPIC_API_KEY"),
        ("local/m", None, "--base-url"),
        ("local/m", "localhost:8080", "not a base URL"),
        ("local/m", "http://localhost:port", "not a base URL"),
    ],
)
def test_a_model_that_cannot_be_used_says_what_to_do(name, base_url, advice):
    with pytest.raises(ResumoError, match=advice):
        make_model(name, base_url=base_url)


def test_a_mangled_key_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made\nup")
    with pytest.raises(
        ResumoError, match=r"^OPENAI_API_KEY holds characters that no key has\. Set it again\.$"
    ):
        make_model("openai/m")


def test_the_default_is_the_first_provider_with_a_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    assert default_model_name() is None
    for provider, variable in (("google", "GOOGLE_API_KEY"), ("openai", "OPENAI_API_KEY")):
        monkeypatch.setenv(variable, "made-up")
        assert default_model_name() == f"{provider}/{known_models(provider)[0]}"


@pytest.mark.parametrize("provider", [name for name in PROVIDERS if known_models(name)])
def test_the_models_on_offer_have_a_price(server, provider):
    for model_id in known_models(provider):
        assert ask(model_at(server.url, f"{provider}/{model_id}"), [])["usage"]["cost"]["total"] > 0


def test_the_window_is_the_settings_else_the_models_else_a_guess(server):
    models = [
        model_at(server.url, "openai/gpt-4o", context_window=5000),
        model_at(server.url, "openai/gpt-4o"),
        model_at(server.url, "openai/unheard-of"),
    ]
    for model in models:
        model.load()
    assert [model.context_window for model in models] == [5000, 128_000, PROVIDERS["openai"].context_window]
    assert server.requests == []


def test_choosing_a_model_imports_nothing_slow():
    code = "import sys, resumo.agent.providers.choice as c; c.make_model('ollama/m'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "pydantic", "httpx2"} & set(modules)


def test_a_provider_gets_its_own_key_and_nothing_of_anothers(server, provider, monkeypatch):
    for owner, variable, value in (
        ("openai", "OPENAI_ORG_ID", "org-for-openai"),
        ("openai", "OPENAI_PROJECT_ID", "project-for-openai"),
        ("openai", "OPENAI_ADMIN_KEY", "admin-for-openai"),
        ("openai", "OPENAI_CUSTOM_HEADERS", "Authorization: Bearer x-for-openai\nX-Gate: y-for-openai"),
        ("anthropic", "ANTHROPIC_AUTH_TOKEN", "token-for-anthropic"),
        ("", "OLLAMA_API_KEY", "key-for-ollama"),
    ):
        if owner != provider:
            monkeypatch.setenv(variable, value)
    ask(model_at(server.url, provider), [])
    sent = json.dumps([server.headers, server.requests])
    owners = [name for name in PROVIDERS if f"-for-{name}" in sent]
    assert owners == ([provider] if PROVIDERS[provider].key_variables else [])
    assert not owners or made_up_key(provider) in sent


def test_an_address_in_the_environment_is_for_its_own_provider_and_yields_to_the_flag(server, monkeypatch):
    with ModelServer() as gateway:
        monkeypatch.setenv("OPENAI_BASE_URL", gateway.url)
        for name in MODELS:
            ask(model_at(server.url, name), [])
        assert gateway.requests == []
        with pytest.raises(ResumoError, match="--base-url"):
            make_model("local/m")
        model = model_at(None, "openai")
        assert gateway.url == model._endpoint.base_url  # checked first, so that no real address is called
        ask(model, [])
        assert len(gateway.requests) == 1


def test_a_key_is_not_taken_to_another_providers_address():
    with pytest.raises(ResumoError, match="must not get the key in OPENAI_API_KEY"):
        model_at(PROVIDERS["openrouter"].base_url, "openai")  # only chosen: nothing is sent


def test_a_key_does_not_follow_a_redirect(server, provider):
    with ModelServer() as elsewhere:
        server.fail(307, "Moved.", {"Location": f"{elsewhere.url}/messages"})
        with pytest.raises(ModelError):
            ask(model_at(server.url, provider), [])
        assert elsewhere.headers == []


def test_a_password_in_the_base_url_reaches_a_local_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer made-up")
    ask(model_at(server.url.replace("//", "//me:word@"), "local"), [])
    assert server.headers[0]["authorization"] == f"Basic {base64.b64encode(b'me:word').decode()}"
