"""Which session each terminal had open last, kept where xcsh keeps it."""

import os
from pathlib import Path

from msgspec import Struct

from resumo.catalog.project import Project
from resumo.files import whole_file
from resumo.home import breadcrumbs_dir

_TERMINAL_VARIABLES = {
    "KITTY_WINDOW_ID": "kitty",
    "TMUX_PANE": "tmux",
    "TERM_SESSION_ID": "apple",
    "WT_SESSION": "wt",
}
_FRESH = "fresh"


class Breadcrumb(Struct, frozen=True):
    path: Path
    fresh: bool = False
    """The user asked for a new session and has said nothing in it, so `path` does not exist yet."""


def leave_breadcrumb(project: Project, crumb: Breadcrumb) -> None:
    if place := _place():
        lines = [str(project.cwd), str(crumb.path), *([_FRESH] if crumb.fresh else [])]
        with whole_file(place, durable=False) as file:
            file.writelines(os.fsencode(line) + b"\n" for line in lines)


def read_breadcrumb(project: Project) -> Breadcrumb | None:
    """This terminal's breadcrumb, if it was left in this project."""
    place = _place()
    if place is None or not place.is_file():
        return None
    match os.fsdecode(place.read_bytes()).splitlines():
        case [cwd, path, *more] if project.owns(cwd):
            return Breadcrumb(Path(path), _FRESH in more)
    return None


def _place() -> Path | None:
    if os.isatty(0):
        names = [os.ttyname(0).removeprefix("/dev/")]
    else:
        names = [
            f"{kind}-{os.environ[name]}" for name, kind in _TERMINAL_VARIABLES.items() if os.getenv(name)
        ]
    return breadcrumbs_dir() / names[0].replace("/", "-") if names else None
