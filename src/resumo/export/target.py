"""Where an export goes, in which format, and what it may replace."""

import os
from pathlib import Path
from typing import IO, Literal, get_args

from resumo.errors import OutputExists, ResumoError, UsageError
from resumo.session.briefing import Briefing
from resumo.session.header import session_stem
from resumo.session.session import Session

ExportFormat = Literal["html", "md", "jsonl"]
EXPORT_FORMATS: tuple[ExportFormat, ...] = get_args(ExportFormat)

MARKDOWN_MARK = "<!-- exported by resumo -->"


def choose_target(
    session: Session, out: str | Path | None, format: ExportFormat | None, *, force: bool
) -> tuple[Path, ExportFormat]:
    """The path and format to write. A folder, or no `out` at all, gets the default name."""
    path = Path(os.path.expanduser(out or "."))
    if path.is_dir() or str(out).endswith("/"):
        stem = session_stem(session.path) if session.path else "".join(filter(str.isalnum, session.id))
        path /= f"resumo-session-{stem}.{format or 'html'}"
    ending = path.suffix.lower().removeprefix(".")
    format = format or next((known for known in EXPORT_FORMATS if known == ending), "html")
    if format not in EXPORT_FORMATS:
        raise UsageError(f'Unknown format "{format}". Use one of {", ".join(EXPORT_FORMATS)}.')
    if ending in ("gz", "zst"):
        raise ResumoError(f"Exports are not compressed. Choose another name than {path}.")
    if path.exists():
        if session.path and session.path.exists() and path.samefile(session.path):
            raise ResumoError(f"{path} is the session itself. Choose another output.")
        if not path.is_file():
            raise ResumoError(f"{path} is not a regular file. To write to standard output, use -.")
        if not force and not _is_replaceable(path):
            raise OutputExists(path)
    if ending == "jsonl" and format != "jsonl":  # xcsh erases such a file if it is ever opened as a session
        raise ResumoError(f"Only a session file may end in .jsonl. Choose another name than {path}.")
    return path, format


def write_export(session: Session, file: IO[bytes], format: ExportFormat, briefing: Briefing | None) -> None:
    if format == "html":
        from resumo.export.page.write import write_page

        write_page(session, file, briefing)
    elif format == "md":
        from resumo.export.markdown import markdown_parts

        file.write(f"{MARKDOWN_MARK}\n".encode())
        file.writelines(f"\n{part}\n".encode() for part in markdown_parts(session))
    else:
        from resumo.export.portable import portable_lines

        file.writelines(line + b"\n" for line in portable_lines(session))


def _is_replaceable(path: Path) -> bool:
    from resumo.formats.page import GENERATOR, SIGNATURE_BYTES

    with open(path, "rb") as file:
        start = file.read(SIGNATURE_BYTES)
    is_page = start.startswith(b"<!doctype") and GENERATOR.encode() in start
    return not start or is_page or start.startswith(MARKDOWN_MARK.encode())
