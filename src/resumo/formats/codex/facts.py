"""A rollout's identity, and its title, which Codex keeps in a file of its own."""

from functools import lru_cache
from itertools import chain
from pathlib import Path

from resumo.formats.codex.items import messages_in
from resumo.formats.codex.lineage import home_of, inherited_records, meta_in
from resumo.formats.glance import Glance, first_prompt
from resumo.formats.parts import between_tags
from resumo.session.header import session_stem
from resumo.session.jsonl import Json, read_records
from resumo.session.messages import blocks
from resumo.session.reading import open_for_reading
from resumo.session.values import as_object, as_text


def glance(head: list[Json], tail: list[Json], path: Path) -> Glance:
    """From the first records of a file. Its last ones add nothing."""
    meta = meta_in(head)
    thread_id = as_text(meta.get("id")) or session_stem(path)[-36:]
    # The flat shape names its directory only in the text that it injects.
    texts = (as_text(block.get("text")) for record in head for block in blocks(record))
    injected = (text for text in texts if text.startswith("<environment_context>"))
    history = chain((record for *_, record in inherited_records(meta, path, [])), head)
    return Glance(
        id=thread_id,
        cwd=as_text(meta.get("cwd")) or between_tags(next(injected, ""), "cwd"),
        title=titles_near(path).get(thread_id) or None,
        first_prompt=first_prompt(message for record in history for message in messages_in(record)),
        parent=as_text(meta.get("forked_from_id")) or None,
        is_subagent="subagent" in as_object(meta.get("source")),
    )


def titles_near(rollout: Path) -> dict[str, str]:
    """By thread id. They are kept in a file of their own, so a rename leaves the rollout as it was."""
    if (home := home_of(rollout)) is None:
        return {}
    index = home / "session_index.jsonl"
    try:
        status = index.stat()
        return _titles(index, (status.st_mtime_ns, status.st_size))
    except OSError:  # there is none until a thread is named, and a rollout is whole without it
        return {}


@lru_cache(maxsize=4)
def _titles(index: Path, version: tuple[int, int]) -> dict[str, str]:
    """`version` is only a key: a listing reads the index once, and again when it has changed."""
    with open_for_reading(index) as file:
        records = (record for _, record in read_records(file, []))
        return {as_text(record.get("id")): as_text(record.get("thread_name")).strip() for record in records}
