"""Which session to take up, and whether as it is or as a fork."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from resumo.catalog.breadcrumbs import read_breadcrumb
from resumo.catalog.project import Project
from resumo.catalog.refs import is_path
from resumo.errors import ResumoError
from resumo.session.lock import is_in_use
from resumo.session.session import Session

Confirm = Callable[[str], Awaitable[bool]]


def last_session(project: Project) -> Path | None:
    """What `--continue` opens: this terminal's session, else the project's newest. None means a new one."""
    crumb = read_breadcrumb(project)
    if crumb and _may_continue(crumb.path, project):
        if crumb.path.is_file():
            return crumb.path
        if crumb.fresh:
            return None
    from resumo.catalog.listing import latest_session

    return latest_session(project)


def _may_continue(path: Path, project: Project) -> bool:
    if project.session_dir:
        return path.parent.resolve() == project.session_dir.resolve()
    from resumo.catalog.stores import store_of

    is_subagent = any(Path(f"{folder}.jsonl").is_file() for folder in path.parents)
    return not is_subagent and store_of(path) in (None, "xcsh")


async def needs_fork(session: Session, ref: str, project: Project, confirm: Confirm) -> bool:
    """Whether to continue in a copy. `ref` is how the user named the session, if they did."""
    if not is_path(ref) and await _fork_if_elsewhere(session, ref or session.id, project, confirm):
        return True
    return await _fork_if_busy(session, confirm)


async def _fork_if_elsewhere(session: Session, ref: str, project: Project, confirm: Confirm) -> bool:
    """For a session found by id or in the picker. Raises if it is another project's and the user declines."""
    if not session.cwd or project.owns(session.cwd):
        return False
    if await confirm(f"Session found in different project: {session.cwd}. Fork into current directory?"):
        return True
    raise ResumoError(
        f'Session "{ref}" is in another project ({session.cwd}).\nTo continue a copy here: resumo --fork {ref}'
    )


async def _fork_if_busy(session: Session, confirm: Confirm) -> bool:
    """Raises if another process writes the session and the user declines."""
    if not (session.path and session.appendable and is_in_use(session.path)):
        return False
    busy = f"Session {session.id} is open in another process."
    if await confirm(f"{busy} Continue in a fork?"):
        return True
    raise ResumoError(f"{busy}\nTo continue a copy: resumo --fork {session.id}")
