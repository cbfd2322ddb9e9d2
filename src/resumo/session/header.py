"""The first line of a session file, and the file's name."""

import os
import re
from pathlib import Path

from resumo.session.clock import now_ms, to_iso
from resumo.session.jsonl import Json

VERSION = 3
_ARTIFACT = r"\d+\..+\.log|\d+-[^\W\d].*|local|subagents|tool-results|\.DS_Store"
_ID_EPOCH_MS = 1_420_070_400_000


def new_header(cwd: str | Path) -> Json:
    """A header with a fresh id in xcsh's form: the time, then 22 random bits, as 16 hex digits."""
    now = now_ms()
    number = (now - _ID_EPOCH_MS) << 22 | int.from_bytes(os.urandom(3)) >> 2
    return {
        "type": "session",
        "version": VERSION,
        "id": f"{number:016x}",
        "timestamp": to_iso(now),
        "cwd": str(cwd),
    }


def with_title(header: Json, title: str | None, source: str = "user") -> Json:
    """xcsh reads 4096 bytes to find a header, so it carries only the start of a very long title."""
    return {**header, "title": title[:400], "titleSource": source} if title else header


def file_name(header: Json) -> str:
    return f"{header['timestamp'].replace(':', '-').replace('.', '-')}_{header['id']}.jsonl"


def session_stem(path: Path) -> str:
    """The file's name without `.jsonl`, `.jsonl.gz`, `.jsonl.zst` or `.html`."""
    return path.name.removesuffix(".gz").removesuffix(".zst").removesuffix(".jsonl").removesuffix(".html")


def artifact_folder(path: Path) -> Path | None:
    """The folder that belongs to a session file. It may not exist.

    For a file that the user has named, such as `src.jsonl`, a folder of that name may be something else.
    """
    stem = session_stem(path)
    if ".jsonl" not in path.suffixes or not stem.strip("."):
        return None
    folder = path.parent / stem
    if re.search("[0-9a-f-]{16}$", stem) or path.parent.parent.name == "sessions" or not folder.is_dir():
        return folder
    is_ours = os.access(folder, os.R_OK) and all(re.fullmatch(_ARTIFACT, name) for name in os.listdir(folder))
    return folder if is_ours else None
