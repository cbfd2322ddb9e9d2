"""Session files that were compressed: oh-my-pi's gzip archives and Codex's zstd rollouts."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from resumo.errors import NotASession
from resumo.session.jsonl import Damage

MAX_UNPACKED_BYTES = 8 << 30

_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_BLOCK = 1 << 18


def is_compressed(start: bytes) -> bool:
    """Judged by a file's first four bytes."""
    return start.startswith((_GZIP, _ZSTD))


def unpack(file: IO[bytes], path: Path, damage: list[Damage]) -> IO[bytes]:
    """A nameless temporary file with the archive's content, as far as it can be read."""
    import tempfile

    # Measured before anything is written, so that an archive bomb does not fill the disk first.
    size = 0
    for block in unpacked_blocks(file, []):
        size += len(block)
        if size > MAX_UNPACKED_BYTES:
            raise NotASession(path, f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
    unpacked = tempfile.TemporaryFile(buffering=_BLOCK)  # noqa: SIM115
    unpacked.writelines(unpacked_blocks(file, damage))
    if damage and not size:
        unpacked.close()
        raise NotASession(path, "the archive is damaged")
    unpacked.seek(0)
    return unpacked


def unpacked_blocks(file: IO[bytes], damage: list[Damage]) -> Iterator[bytes]:
    """The archive's content from its start, a block at a time."""
    from isal import igzip, isal_zlib

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    file.seek(0)
    reader = igzip.open if file.read(len(_GZIP)) == _GZIP else zstd.open
    file.seek(0)
    try:
        with reader(file) as archive:
            while block := archive.read1(_BLOCK):
                yield block
    except (EOFError, igzip.BadGzipFile, isal_zlib.error, zstd.ZstdError):
        damage.append(Damage(None, "the archive is cut short or damaged; what comes before that was read"))
