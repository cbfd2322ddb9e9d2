"""The user's `config.toml`."""

import re
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from resumo.errors import ResumoError
from resumo.home import own_dir

ThinkingLevel = Literal["off", "minimal", "low", "medium", "high", "xhigh"]
THINKING_LEVELS: tuple[ThinkingLevel, ...] = get_args(ThinkingLevel)


class Stores(Struct, frozen=True, forbid_unknown_fields=True):
    """Which other agents' stores are listed and searched."""

    pi: bool = True
    omp: bool = True
    claude: bool = True
    codex: bool = True


class Redact(Struct, frozen=True, forbid_unknown_fields=True):
    patterns: tuple[str, ...] = ()
    """Regular expressions for further secrets."""
    allow: tuple[str, ...] = ()
    """Exact values that are not secrets."""

    def __post_init__(self) -> None:
        for pattern in self.patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"`patterns` holds {pattern!r}, which is not valid: {error}") from error


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    model: Annotated[str, Meta(pattern="^[^/]+/.+")] | None = None
    base_url: str | None = None
    """Belongs to the provider of `model`, or to `local` when no model is set."""
    thinking: ThinkingLevel = "off"
    context_window: Annotated[int, Meta(ge=1024)] | None = None
    auto_compact: bool = True
    bash_timeout: Annotated[float, Meta(gt=0)] = 300
    stores: Stores = Stores()
    redact: Redact = Redact()


def load_settings() -> Settings:
    path = own_dir() / "config.toml"
    if not path.exists():
        return Settings()
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=Settings)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ResumoError(f"Mistake in {path}: {str(error).replace('`$.', '`')}") from error
