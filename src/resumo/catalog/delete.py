"""Moves a session to the trash."""

from pathlib import Path

from resumo.catalog.indexer import forget_deleted
from resumo.catalog.stores import store_of
from resumo.errors import ResumoError, describe
from resumo.formats.opening import open_file
from resumo.session.lock import lock


def delete_session(path: Path) -> list[Path]:
    """Trash the file and its artifact folder, and return both. Other agents' sessions and those in use are refused."""
    from send2trash import send2trash

    session = open_file(path)
    if store_of(path) not in (None, "xcsh") or session.agent in ("claude", "codex"):
        raise ResumoError(f"{path} belongs to another agent. resumo deletes only its own sessions.")
    artifacts = [folder for folder in [session.artifacts] if folder and folder.is_dir()]
    with open(path, "rb") as file:
        lock(file, path)
        try:
            send2trash([path, *artifacts])
        except OSError as error:
            raise ResumoError(f"Cannot move {path} to the trash. {describe(error)}") from error
    forget_deleted()
    return [path, *artifacts]
