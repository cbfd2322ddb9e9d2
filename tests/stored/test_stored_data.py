"""What a release stored opens in every later one. The files here are never changed; a new format adds one."""

from pathlib import Path

from resumo import open_session
from resumo.settings import load_settings
from support.live import ask, conversation, scripted
from support.sessions import records

HERE = Path(__file__).parent


async def test_a_session_opens_whole_and_continues(project):
    (copy := project / "copy.jsonl").write_bytes((HERE / "session-0.1.jsonl").read_bytes())
    session = open_session(copy)
    assert (list(session.entries()), session.warnings) == (records(copy)[1:], [])
    assert session.title == "Accents vanish from URL slugs"
    async with scripted("Welcome back.", ref=copy) as live:
        await ask(live, "Hello again")
    said = conversation(open_session(copy))
    assert "Should we use a library for this instead?" not in said
    assert (len(said), said[-1]) == (19, "Welcome back.")


def test_settings_mean_what_they_meant(configure):
    configure((HERE / "config-0.1.toml").read_text())
    settings = load_settings()
    assert (settings.model, settings.context_window, settings.bash_timeout) == ("local/qwen3", 32768, 300)
    assert (settings.redact.patterns, settings.stores.codex) == (("ACME-[0-9]{8}",), True)
