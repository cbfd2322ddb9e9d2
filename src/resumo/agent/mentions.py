"""`@path` in a prompt attaches that file."""

import os
import re
from pathlib import Path

from resumo.agent.approvals import locate
from resumo.agent.artifacts import Artifacts, bounded
from resumo.agent.tools.read import read_path
from resumo.errors import ResumoError, describe
from resumo.session.jsonl import Json
from resumo.session.messages import text_block
from resumo.session.prose import file_text

CUSTOM_TYPE = "file-mention"


def mention_entries(prompt: str, cwd: Path) -> list[Json]:
    """The fields of a `custom_message` for each mentioned file. A word that names no file is only a word.

    xcsh has a role for this, but pi would not send that to a model.
    """
    entries = []
    words = (
        quoted or bare for quoted, bare in re.findall(r'(?<![^\s(])@(?:"([^"\n\0]+)"|([^\s\0]+))', prompt)
    )
    for word in dict.fromkeys(words):
        names = [name for name in (word, word.rstrip(".,;:!?)")) if name]
        if name := next((name for name in names if os.path.exists(locate(name, cwd))), None):
            content = _content(name, locate(name, cwd))
            entries.append(
                {"customType": CUSTOM_TYPE, "content": content, "display": True, "details": {"path": name}}
            )
    return entries


def _content(name: str, path: Path) -> list[Json]:
    try:
        result = read_path(path)
        text, images = bounded(result.text, Artifacts(None), "read"), result.images
    except (ResumoError, OSError) as error:
        text, images = f"(not attached: {describe(error)})", ()
    return [text_block(file_text(name, text)), *images]
