"""Gives a stored session a title."""

from contextlib import closing
from pathlib import Path

from resumo.errors import ResumoError
from resumo.formats.opening import open_file
from resumo.session.writer import SessionWriter


def rename_session(path: Path, title: str) -> None:
    """Append the title to the file. An empty one clears it."""
    with closing(SessionWriter(open_file(path), path.parent)) as writer:
        if not writer.holds_file:
            raise ResumoError(
                f"Cannot rename {path}: resumo only reads this file. Make a copy to rename with `resumo fork`."
            )
        set_title(writer, title)


def set_title(writer: SessionWriter, title: str) -> None:
    writer.append("session_info", {"name": " ".join(title.split())})
