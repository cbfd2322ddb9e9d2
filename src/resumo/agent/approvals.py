"""What a tool may do only when the user allows it."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from resumo.home import agent_dir

Decision = Literal["once", "always", "no"]


class Permission(Struct, frozen=True):
    action: str
    """The kind of thing, as in "run commands". Allowing it for the run allows all of its kind."""
    subject: str
    """The command or path."""


class Approvals:
    """Asks, and remembers what was allowed for this run. Nothing is stored."""

    def __init__(self, ask: Callable[[Permission], Awaitable[Decision]], *, allow_all: bool = False) -> None:
        self._ask = ask
        self._allow_all = allow_all
        self._allowed: set[str] = set()

    async def allows(self, permission: Permission) -> bool:
        if self._allow_all or permission.action in self._allowed:
            return True
        decision = await self._ask(permission)
        if decision == "always":
            self._allowed.add(permission.action)
        return decision != "no"


def locate(path: str, cwd: Path) -> Path:
    """The file that a path from a model or a prompt really names, with every symlink resolved."""
    return Path(os.path.realpath(cwd / os.path.expanduser(path)))


def to_read(path: str, cwd: Path) -> Permission | None:
    target = locate(path, cwd)
    return None if target.is_relative_to(cwd) else Permission("read outside the project", str(target))


def to_write(path: str, cwd: Path) -> Permission | None:
    """Git's hooks and the agent directory's extensions are run later without a question, so they get one now."""
    target = locate(path, cwd)
    if not target.is_relative_to(cwd):
        return Permission("write outside the project", str(target))
    if ".git" in (part.casefold() for part in (*target.relative_to(cwd).parts, *Path(path).parts)):
        return Permission("write under .git", str(target))
    if target.is_relative_to(agent_dir().resolve()):
        return Permission("write in the agent directory", str(target))
    return None
