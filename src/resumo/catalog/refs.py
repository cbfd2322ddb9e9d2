"""Turns what the user typed to name a session into its file."""

import os
from pathlib import Path

from resumo.catalog.project import Project
from resumo.errors import ResumoError


def is_path(ref: str) -> bool:
    return "/" in ref or "\\" in ref or ref.endswith((".jsonl", ".jsonl.gz", ".jsonl.zst", ".html"))


def resolve(ref: str, project: Project) -> Path:
    """The absolute path of the session that a path or the start of an id names. Nothing is changed."""
    if not is_path(ref):
        from resumo.catalog.ids import find_by_id

        return find_by_id(ref, project)
    path = Path(os.path.expanduser(ref)).absolute()
    if not os.path.exists(path):
        raise ResumoError(f"File not found: {ref}")
    return path
