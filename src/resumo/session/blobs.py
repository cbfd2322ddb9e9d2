"""Images that xcsh and oh-my-pi keep outside the session file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from resumo.session.jsonl import encode


def blob_folder_near(path: Path) -> Path | None:
    """The blob folder of the store that holds this session file, if there is one."""
    for folder in path.parents:
        if folder.name == "sessions":
            root = folder.parent.parent if folder.parent.name == "archive" else folder.parent
            return root / "blobs" if (root / "blobs").is_dir() else None
    return None


def inline_blobs(line: bytes, folders: Sequence[Path]) -> bytes:
    """Replace the blob references in an entry's JSON with what they refer to. Missing ones stay."""
    if b'"blob:sha256:' not in line:
        return line
    from pybase64 import b64encode

    def content(reference: re.Match[bytes]) -> bytes:
        for folder in folders:
            blob = folder / reference[2].decode()
            if os.access(blob, os.R_OK) and blob.is_file() and not blob.is_symlink():
                data = blob.read_bytes()
                # The blob of an `image_url` is the text of the URL; any other is the image itself.
                is_url = data.startswith(b"data:")
                value = encode(data.decode("utf-8", "replace")) if is_url else b'"%b"' % b64encode(data)
                return reference[1] + value
        return reference[0]

    return re.sub(rb'("(?:data|image_url|url)": ?)"blob:sha256:([0-9a-f]{64})"', content, line)
