"""The session operations, for the library, the command line and the app alike.

Each takes an open `Session` or a reference to one: a path, an id prefix or a share link. None of them needs a
model or a key. What only some of them use is imported inside those, because start-up time is most of their time.
"""

import os
from pathlib import Path
from typing import IO, TYPE_CHECKING

from resumo.catalog.project import Project
from resumo.catalog.refs import resolve
from resumo.errors import ResumoError
from resumo.export.target import ExportFormat, choose_target, write_export
from resumo.files import whole_file
from resumo.formats.opening import open_file
from resumo.session.briefing import Briefing
from resumo.session.session import Agent, Session
from resumo.share.links import is_share_link

if TYPE_CHECKING:
    from resumo.catalog.listing import Listing
    from resumo.session.fork import Fork
    from resumo.share.pipeline import ShareResult

Ref = Session | str | os.PathLike[str]
Folder = str | Path | None


def open_session(ref: Ref, *, cwd: Folder = None, session_dir: Folder = None) -> Session:
    """Read a session. An id is looked up in the project at `cwd` first, or only in `session_dir`."""
    if isinstance(ref, Session):
        return ref
    if not isinstance(ref, str):
        return open_file(Path(ref))
    if is_share_link(ref):
        from resumo.share.fetch import fetch_share

        return fetch_share(ref)
    return open_file(resolve(ref, Project.at(cwd, session_dir)))


def list_sessions(
    *, cwd: Folder = None, session_dir: Folder = None, all_projects: bool = False, agent: Agent | None = None
) -> "list[Listing]":
    """The sessions of the project at `cwd`, in every agent's store, newest first."""
    from resumo.catalog import listing

    return listing.list_sessions(Project.at(cwd, session_dir), all_projects=all_projects, agent=agent)


def search_sessions(
    query: str,
    *,
    cwd: Folder = None,
    session_dir: Folder = None,
    all_projects: bool = False,
    agent: Agent | None = None,
) -> "list[Listing]":
    """The sessions that hold every word of `query`, best first, each with a snippet."""
    from resumo.catalog import search

    return search.search_sessions(query, Project.at(cwd, session_dir), all_projects=all_projects, agent=agent)


def export_session(
    ref: Ref,
    out: str | Path | None = None,
    *,
    format: ExportFormat | None = None,
    redact: bool = False,
    force: bool = False,
    briefing: Briefing | None = None,
) -> Path:
    """Write a page, Markdown or a portable session file, whole or not at all, and return its path.

    The format follows the ending of `out` unless it is given. Without `force`, only an empty file or an earlier
    page or Markdown export is replaced. The session's own file never is.
    """
    session = open_session(ref)
    path, format = choose_target(session, out, format, force=force)
    with whole_file(Path(os.path.realpath(path)), durable=False) as file:
        export_to_stream(session, file, format, redact=redact, briefing=briefing)
    return path


def export_to_stream(
    session: Session, file: IO[bytes], format: ExportFormat, *, redact: bool, briefing: Briefing | None = None
) -> None:
    if redact:
        from resumo.share.outgoing import redacted

        outgoing = redacted(session, briefing, all_branches=True, images=True)
        session, briefing = outgoing.session, outgoing.briefing
    write_export(session, file, format, briefing)


def dump_session(ref: Ref) -> str:
    """The current context as plain text. Empty if there are no messages."""
    from resumo.export.dump import dump
    from resumo.session.briefing import recorded_briefing
    from resumo.session.context import build_context

    session = open_session(ref)
    return dump(build_context(session), recorded_briefing(session))


def fork_session(
    ref: Ref, *, at: str | None = None, cwd: Folder = None, session_dir: Folder = None
) -> "Fork":
    """Copy a session into the project at `cwd`; with `at`, only the branch that ends at that entry id."""
    from resumo.session.fork import write_fork

    project = Project.at(cwd, session_dir)
    session = open_session(ref, cwd=cwd, session_dir=session_dir)
    if at is not None and at not in session.tree.by_id:
        raise ResumoError(f'Entry "{at}" not found in session {session.id}.')
    last = None if at is None else session.tree.by_id[at]
    return write_fork(session, project.folder, cwd=str(project.cwd), at=last)


def share_session(
    ref: Ref, *, all_branches: bool = False, images: bool = True, encrypt: bool = True
) -> "ShareResult":
    """Redact and upload a session without asking, through the user's handler or as a gist."""
    from resumo.share import pipeline

    session = open_session(ref)
    return pipeline.share_session(session, all_branches=all_branches, images=images, encrypt=encrypt)
