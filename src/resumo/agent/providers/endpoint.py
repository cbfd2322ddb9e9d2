"""The providers, and where one model is reached."""

from msgspec import Struct


class Provider(Struct, frozen=True):
    api: str
    base_url: str
    context_window: int
    """For a model whose own is not known."""
    key_variables: tuple[str, ...] = ()
    url_variable: str = ""
    """Whoever sets this has a key that is meant for that address."""
    models: tuple[str, ...] = ()
    """The first is the default."""


PROVIDERS = {
    "anthropic": Provider(
        "anthropic-messages",
        "https://api.anthropic.com",
        200_000,
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        ("claude-sonnet-5-6", "claude-opus-5-6", "claude-fable-5-2", "claude-haiku-5-5"),
    ),
    "openai": Provider(
        "openai-responses",
        "https://api.openai.com/v1",
        272_000,
        ("OPENAI_API_KEY",),
        "OPENAI_BASE_URL",
        ("gpt-6.2-sol", "gpt-6.3-astra", "gpt-6.1-terra", "gpt-6-luna"),
    ),
    "google": Provider(
        "google-generative-ai",
        "https://generativelanguage.googleapis.com",
        1_000_000,
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        ("gemini-3.8-flash", "gemini-3.1-pro-preview", "gemini-3.5-flash-lite"),
    ),
    "openrouter": Provider(
        "openai-completions",
        "https://openrouter.ai/api/v1",
        128_000,
        ("OPENROUTER_API_KEY",),
        "OPENROUTER_BASE_URL",
        ("anthropic/claude-sonnet-5.5", "anthropic/claude-opus-5.5", "google/gemini-3.8-flash"),
    ),
    "ollama": Provider("openai-completions", "http://localhost:11434/v1", 32_768),
    "local": Provider("openai-completions", "", 128_000),
}


class Endpoint(Struct, frozen=True):
    provider: str
    model: str
    base_url: str
    key: str

    @property
    def api(self) -> str:
        return PROVIDERS[self.provider].api

    def __repr__(self) -> str:
        return f"Endpoint({self.provider}/{self.model})"  # without the key
