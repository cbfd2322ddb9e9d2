"""A transcript has no header: its identity and title are gathered from its records."""

import re
from collections.abc import Container, Iterable
from pathlib import Path

from resumo.formats.claude.records import messages_in
from resumo.formats.glance import Glance, first_prompt
from resumo.session.header import session_stem
from resumo.session.jsonl import Json
from resumo.session.values import as_object, as_text

TITLE_FIELDS = {
    "custom-title": "customTitle",
    "ai-title": "aiTitle",
    "last-prompt": "lastPrompt",
    "summary": "summary",
}
"""The types of record that name a session, best first, with the field that holds the name."""


def glance(head: list[Json], tail: list[Json], path: Path) -> Glance:
    """From the first and the last records of a file, which may overlap."""
    records = head + tail
    title = best_title(records, {as_text(record.get("uuid")) for record in records if "uuid" in record})
    first = next((record for record in records if "uuid" in record and "cwd" in record), {})
    prompt = first_prompt(message for record in head for message in messages_in(record))
    is_subagent = bool(first) and all(record.get("isSidechain") for record in records if "uuid" in record)
    return identify(first, path, title=title, prompt=prompt, is_subagent=is_subagent)


def identify(first: Json, path: Path, *, title: str | None, is_subagent: bool, prompt: str = "") -> Glance:
    """The file's name outranks its records: a resumed session opens with copies of its parent's."""
    stem, recorded = session_stem(path), as_text(first.get("sessionId"))
    named = is_subagent or re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", stem)
    session_id = stem if named or not recorded else recorded
    parent = as_text(as_object(first.get("forkedFrom")).get("sessionId")) or recorded
    cwd = as_text(first.get("cwd"))
    return Glance(session_id, cwd, title, prompt, None if parent in ("", session_id) else parent, is_subagent)


def best_title(records: Iterable[Json], uuids: Container[str]) -> str | None:
    """A `summary` often describes another file, so it counts only if its leaf is among `uuids`."""
    titles = {}
    for record in records:
        kind = as_text(record.get("type"))
        if kind in TITLE_FIELDS and (kind != "summary" or as_text(record.get("leafUuid")) in uuids):
            titles[kind] = as_text(record.get(TITLE_FIELDS[kind])).strip()
    return next(filter(None, map(titles.get, TITLE_FIELDS)), None)
