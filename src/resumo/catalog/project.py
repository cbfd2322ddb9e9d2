"""A project: the directory that sessions belong to, and the folder of our store that holds them."""

import os
import re
from pathlib import Path

from msgspec import Struct

from resumo.errors import ResumoError
from resumo.home import sessions_dir


class Project(Struct, frozen=True):
    cwd: Path
    """With symlinks resolved."""
    session_dir: Path | None = None
    """One flat folder to use instead of the stores."""

    @classmethod
    def at(cls, cwd: str | Path | None = None, session_dir: str | Path | None = None) -> "Project":
        """The project in `cwd`, by default the current directory."""
        try:
            folder = Path(os.path.expanduser(session_dir)).absolute() if session_dir else None
            return cls(Path(os.path.realpath(cwd or ".")), folder)
        except FileNotFoundError:
            raise ResumoError("The current directory no longer exists. Change to one that does.") from None

    @property
    def folder(self) -> Path:
        """Where the project's new sessions go."""
        return self.session_dir or sessions_dir() / folder_name(self.cwd)

    def owns(self, recorded_cwd: str) -> bool:
        """Whether a session with this cwd is the project's. Folder names collide, so only this tells."""
        if recorded_cwd == str(self.cwd):
            return True
        try:
            return os.path.isabs(recorded_cwd) and os.path.realpath(recorded_cwd) == str(self.cwd)
        except ValueError:  # not a name that a directory can have
            return False


def folder_name(cwd: Path) -> str:
    """The name that xcsh and oh-my-pi give to a project's folder."""
    home = Path.home().resolve()
    temp = Path(
        os.environ.get("TMPDIR") or os.environ.get("TMP") or os.environ.get("TEMP") or "/tmp"
    ).resolve()
    if cwd.is_relative_to(home):
        return "-" + _dashed("/".join(cwd.relative_to(home).parts))
    if cwd.is_relative_to(temp):
        return "-" + _dashed("/".join(("tmp", *cwd.relative_to(temp).parts)))
    return absolute_folder_name(cwd)


def absolute_folder_name(cwd: Path) -> str:
    """The name that pi always uses, and older releases of the other two did."""
    return f"--{_dashed(str(cwd).removeprefix('/'))}--"


def _dashed(path: str) -> str:
    """A name has at most 255 bytes. Cutting may make two alike, as the dashes already do."""
    return os.fsencode(re.sub(r"[/\\:]", "-", path))[:251].decode("utf-8", "ignore")
