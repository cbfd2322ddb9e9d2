"""Moves a session to the trash."""

from contextlib import ExitStack, suppress
from pathlib import Path

from resumo.catalog.indexer import forget_deleted
from resumo.catalog.listing import describe_file
from resumo.catalog.stores import ENDINGS, store_of
from resumo.errors import ResumoError, describe
from resumo.formats.opening import open_file
from resumo.session.header import artifact_folder
from resumo.session.lock import lock


def delete_session(path: Path) -> list[Path]:
    """Trash the file and its artifact folder, and return both. Other agents' sessions and those in use are refused."""
    from send2trash import send2trash

    path = path.absolute()
    if not (store_of(path) == "xcsh" and path.name.endswith(ENDINGS) and path.is_file()):
        open_file(path)  # elsewhere, a file that cannot be read as a session is something else of the user's
    if not describe_file(path).is_ours:
        raise ResumoError(f"{path} belongs to another agent. resumo deletes only its own sessions.")
    artifacts = [folder for folder in [artifact_folder(path)] if folder and folder.is_dir()]
    with ExitStack() as stack:
        with suppress(PermissionError):  # then no resumo of this user can have opened it either
            lock(stack.enter_context(open(path, "rb")), path)
        try:
            send2trash([path, *artifacts])
        except OSError as error:
            raise ResumoError(f"Cannot move {path} to the trash. {describe(error)}") from error
    forget_deleted()
    return [path, *artifacts]
