"""What a listing needs to know of a session."""

from collections.abc import Iterable

from msgspec import Struct

from resumo.session.jsonl import Json
from resumo.session.messages import text_of


class Glance(Struct, frozen=True):
    """Judged from the first and last records of a file, so a title or prompt in the middle is missed."""

    id: str
    cwd: str
    title: str | None = None
    first_prompt: str = ""
    parent: str | None = None
    """The id or path of the session that this one was forked from."""
    is_subagent: bool = False


def first_prompt(messages: Iterable[Json]) -> str:
    prompts = (text_of(message).strip() for message in messages if message.get("role") == "user")
    return next(filter(None, prompts), "")
