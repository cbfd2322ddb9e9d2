"""Finds a session by the start of its id."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from resumo.catalog.listing import Listing, Scope
from resumo.catalog.project import Project
from resumo.catalog.raw import first_bytes
from resumo.catalog.stores import SessionFile, rollout_name
from resumo.errors import ResumoError
from resumo.terminal_text import one_line

_MATCHES_SHOWN = 10


def find_by_id(ref: str, project: Project) -> Path:
    """The one session whose id starts with `ref`: in the project if it has any, else anywhere."""
    matches = _matches(ref.lower(), project) if ref else []
    if not matches:
        raise ResumoError(f'Session "{ref}" not found.')
    if len(matches) == 1:
        return matches[0].path
    lines = [f'Session "{ref}" matches {len(matches)} sessions. Give more of the id, or the path:']
    for listing in matches[:_MATCHES_SHOWN]:
        lines += [f"  {one_line(listing.id)}  {one_line(listing.label, 60)}"]
        lines += [f"    {one_line(str(listing.path), 4096)}"]
    if more := matches[_MATCHES_SHOWN:]:
        lines += [f"  and {len(more)} more"]
    raise ResumoError("\n".join(lines))


def _matches(prefix: str, project: Project) -> list[Listing]:
    """Every agent puts the id in the file's name, so the other files are looked into only if none fits."""
    scopes = []
    for all_projects in (False, True):
        scopes.append(scope := Scope(project, all_projects=all_projects))
        if found := _among(scope, (file for file in scope.files if _name_allows(file, prefix)), prefix):
            return found
    wanted = f'"{prefix}'.encode(errors="replace")
    for scope in scopes:
        files = (file for file in scope.files if wanted in first_bytes(file.path).lower())
        if found := _among(scope, files, prefix):
            return found
    return []


def _name_allows(file: SessionFile, prefix: str) -> bool:
    name = os.path.basename(file.path).lower()
    return prefix in name or not re.search(r"[0-9a-f]{12}\.jsonl", name)


def _among(scope: Scope, files: Iterable[SessionFile], prefix: str) -> list[Listing]:
    listings = list(filter(None, (scope.listing(file, hasty=True) for file in files)))
    exact = [listing for listing in listings if prefix in _ids(listing)]
    return exact or [listing for listing in listings if any(one.startswith(prefix) for one in _ids(listing))]


def _ids(listing: Listing) -> list[str]:
    """A reverted Codex thread also goes by the id that its file's name ends with."""
    name = rollout_name(str(listing.path))
    return [listing.id.lower(), *(name[2:] if name else ())]
