import pytest

from resumo import LiveSession, ResumoError
from resumo.agent.model import model_name
from resumo.agent.providers.choice import default_model_name
from support.live import ask, notices
from support.model_server import ModelServer
from support.sessions import Script


def answered_by(provider, model):
    script = Script()
    script.user("hi")
    script.assistant("hello", provider=provider, model=model)
    return script.save()


async def chosen(*arguments, **options):
    async with LiveSession(*arguments, **options) as live:
        return live.agent.model and model_name(live.agent.model)


async def test_the_model_comes_from_the_flag_the_session_the_settings_or_a_key(configure, monkeypatch):
    path = answered_by("anthropic", "recorded")
    assert await chosen(path) is None
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    assert await chosen() == default_model_name() is not None
    configure('model = "anthropic/configured"')
    assert await chosen() == "anthropic/configured"
    assert await chosen(path) == "anthropic/recorded"
    assert await chosen(path, model="anthropic/flag") == "anthropic/flag"


async def test_a_change_of_model_and_thinking_is_restored(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    path = answered_by("anthropic", "recorded")
    async with LiveSession(path) as live:
        assert f"anthropic/recorded is not available. Using {default_model_name()}." in notices(live)
        live.choose(model="openai/other", thinking="xhigh")
    async with LiveSession(path) as live:
        assert (model_name(live.agent.model), live.agent.thinking) == ("openai/other", "xhigh")


async def test_a_base_url_serves_only_the_provider_that_it_was_given_with(configure, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    with ModelServer() as local, ModelServer() as proxy:
        configure(f'model = "anthropic/configured"\nbase_url = "{proxy.url.removesuffix("/v1")}"')
        async with LiveSession(model="local/m", base_url=local.url) as live:
            await ask(live, "hi")
            await live.resume(answered_by("anthropic", "recorded"))
            await ask(live, "again")
    assert (len(local.requests), "made-up" in str(local.headers)) == (1, False)
    assert (proxy.requests[0]["model"], "made-up" in str(proxy.headers)) == ("recorded", True)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('modle = "a/b"', "modle"),
        ('model = "gpt"', "model"),
        ('thinking = "lots"', "thinking"),
        ('[stores]\nclaude = "no"', "stores.claude"),
        ('[redact]\npatterns = ["("]', "patterns"),
        ("model = gpt", "line 1"),
    ],
)
def test_a_mistake_in_the_settings_names_the_key(configure, text, named):
    configure(text)
    with pytest.raises(ResumoError, match=rf"config\.toml.*{named}"):
        LiveSession()


async def test_settings_saved_on_windows_read_the_same(configure):
    configure('\ufeffthinking = "low"\r\n\r\n')
    async with LiveSession() as live:
        assert live.agent.thinking == "low"
