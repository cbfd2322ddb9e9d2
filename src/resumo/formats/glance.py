"""What a listing needs to know of a session."""

from msgspec import Struct


class Glance(Struct, frozen=True):
    """Judged from the first and last records of a file, so a title or prompt in the middle is missed."""

    id: str
    cwd: str
    title: str | None = None
    first_prompt: str = ""
    parent: str | None = None
    """The id or path of the session that this one was forked from."""
    is_subagent: bool = False
