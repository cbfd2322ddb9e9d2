"""Copies a session into a new file under a new identity."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from resumo.errors import describe
from resumo.files import make_private_folder, private_opener, regular_files, whole_file
from resumo.session.blobs import blob_folder_near
from resumo.session.context import model_at
from resumo.session.header import file_name, new_header, with_title
from resumo.session.jsonl import Json, encode
from resumo.session.messages import model_change
from resumo.session.reading import open_for_reading, read_session
from resumo.session.session import RENAMES, Session
from resumo.session.tree import Node, path_to
from resumo.session.values import as_text

_Updates = list[tuple[str, Json]]
"""The type and fields of entries to add at the end of a fork."""


class Fork(Struct, frozen=True):
    path: Path
    warnings: list[str]
    """Why artifacts could not be copied. The fork itself is whole."""


def write_fork(session: Session, folder: Path, *, cwd: str | None = None, at: Node | None = None) -> Fork:
    """Copy every entry, or with `at` the branch that ends there, and the artifact folder."""
    header = {**new_header(cwd or session.cwd), "parentSession": session.id}
    header = with_title(header, session.title, as_text(session.header.get("titleSource")) or "user")
    path = folder / file_name(header)
    with whole_file(path) as file:
        file.write(encode(header) + b"\n")
        if at:
            file.writelines(session.line(node) + b"\n" for node in path_to(at))
        else:
            file.writelines(_everything(session, path))
        if last := at or session.tree.leaf:
            updates = (_later_names(session, at) if at else []) + _pinned_model(session, last)
            file.writelines(_chained(session, last.id, updates))
    return Fork(path, _copy_artifacts(session, path.with_suffix("")))


def open_fork(fork: Fork, source: Session) -> Session:
    with open_for_reading(fork.path) as file:
        session = read_session(file, fork.path)
    session.blob_folders = source.blob_folders
    return session


def _everything(session: Session, destination: Path) -> Iterator[bytes]:
    blobs = blob_folder_near(session.path) if session.path else None
    if session.source is None or blobs not in (None, blob_folder_near(destination)):
        # The fork is out of reach of the source's blobs, so they are inlined.
        yield from (session.line(node) + b"\n" for node in session.tree.nodes)
        return
    block = b"\n"
    for block in session.source.blocks():
        yield block
    if not block.endswith(b"\n"):
        yield b"\n"
    yield from (line + b"\n" for line in session.unsaved.values())


def _later_names(session: Session, last: Node) -> _Updates:
    """What brings the labels and the title of a branch up to date."""
    branch = path_to(last)
    labels = session.labels()
    entries = session.entries(node for node in branch if node.type == "label")
    copied = {as_text(entry.get("targetId")): as_text(entry.get("label")) for entry in entries}
    updates: _Updates = [
        ("label", {"targetId": node.id, "label": labels.get(node.id, "")})
        for node in branch
        if labels.get(node.id, "") != copied.get(node.id, "")
    ]
    if (title := session.title) or any(node.type in RENAMES for node in branch):
        updates.append(("session_info", {"name": title or ""}))
    return updates


def _pinned_model(session: Session, last: Node) -> _Updates:
    """A fork is no longer oh-my-pi's, so a reply from a fallback model would outrank the user's choice."""
    chosen = model_at(session, last, choice_wins=True) if session.agent == "omp" else None
    if not chosen or chosen == model_at(session, last, choice_wins=False):
        return []
    provider, _, model = chosen.partition("/")
    return [("model_change", model_change(provider, model))]


def _chained(session: Session, parent_id: str, updates: _Updates) -> Iterator[bytes]:
    for kind, fields in updates:
        entry = session.new_entry(kind, parent_id, fields)
        parent_id = entry["id"]
        yield encode(entry) + b"\n"


def _copy_artifacts(session: Session, destination: Path) -> list[str]:
    """Links are not followed: a session from elsewhere could point them at any of the user's files."""
    source = session.artifacts
    if source is None:
        return []
    problems: list[OSError] = []
    for original in regular_files(source, problems):
        if session.agent == "claude" and original.suffix == ".jsonl":
            continue  # its sub-agents are in the entries, and xcsh erases a `.jsonl` that it cannot read
        import shutil

        copy = destination / original.relative_to(source)
        try:
            make_private_folder(copy.parent)
            with open(original, "rb") as reader, open(copy, "xb", opener=private_opener) as writer:
                shutil.copyfileobj(reader, writer)
        except OSError as error:
            problems.append(error)
    return [f"An artifact was not copied. {describe(problem)}" for problem in problems]
