"""Private files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from resumo.errors import ResumoError


def make_private_folder(folder: Path) -> None:
    """Create the folder and its missing parents, each 0700 (`mkdir` gives parents the default mode)."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def private_opener(path: str, flags: int) -> int:
    """An `opener` for `open` that creates files as 0600."""
    return os.open(path, flags, 0o600)


@contextmanager
def whole_file(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """Write a 0600 file under a hidden name, and give it its real one only if the block ends well.

    `durable=False` skips waiting for the disk, for files that can be made again.
    """
    draft = path.with_name(f".resumo-{os.urandom(6).hex()}.tmp")
    try:
        make_private_folder(path.parent)
        try:
            with open(draft, "xb", buffering=1 << 18, opener=private_opener) as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        if durable:
            _sync_folder(path.parent)
    except OSError as error:
        raise ResumoError(f"Cannot write {path}: {error.strerror}.") from error


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def regular_files(folder: Path, problems: list[OSError]) -> list[Path]:
    """The files in and below a folder, if it exists, sorted. No link is followed, not even `folder`."""
    if os.path.islink(folder) or not os.path.isdir(folder):
        return []
    paths = (
        Path(parent, name) for parent, _, names in os.walk(folder, onerror=problems.append) for name in names
    )
    return sorted(path for path in paths if os.path.isfile(path) and not os.path.islink(path))
