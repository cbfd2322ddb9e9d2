"""The `read` tool."""

import base64
from pathlib import Path
from typing import IO, Annotated

from msgspec import Meta, Struct

from resumo.agent.approvals import Permission, locate, to_read
from resumo.agent.artifacts import MAX_OUTPUT_BYTES, SCHEME
from resumo.agent.tool import Tool, ToolContext, ToolResult
from resumo.errors import ResumoError
from resumo.session.messages import image_block

MAX_LINES = 2000
MAX_IMAGE_BYTES = 20 << 20

_MAX_TEXT_BYTES = MAX_OUTPUT_BYTES - 1000  # leaves room for the note on how to go on
_MAX_LINE_BYTES = _MAX_TEXT_BYTES // 4
_IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}


class Arguments(Struct):
    path: Annotated[str, Meta(description=f"A file, a folder, or {SCHEME}N")]
    offset: Annotated[int, Meta(description="The first line, counted from 1")] = 1
    limit: Annotated[int, Meta(description="How many lines")] = MAX_LINES


def read(arguments: Arguments, context: ToolContext) -> ToolResult:
    is_artifact = arguments.path.startswith(SCHEME)
    path = context.artifacts.find(arguments.path) if is_artifact else locate(arguments.path, context.cwd)
    return read_path(path, max(arguments.offset, 1), max(arguments.limit, 1))


def read_path(path: Path, offset: int = 1, limit: int = MAX_LINES) -> ToolResult:
    if path.is_dir():
        names = sorted(child.name + "/" * child.is_dir() for child in path.iterdir())
        return ToolResult("\n".join(names) or "(empty folder)")
    if not path.is_file():
        raise ResumoError(f"{path} is not a regular file." if path.exists() else f"File not found: {path}")
    if kind := _IMAGE_TYPES.get(path.suffix.lower()):
        if path.stat().st_size > MAX_IMAGE_BYTES:
            raise ResumoError(f"{path} is larger than {MAX_IMAGE_BYTES >> 20} MB.")
        image = image_block(base64.b64encode(path.read_bytes()).decode(), f"image/{kind}")
        return ToolResult(f"Image {path.name}", images=(image,))
    with open(path, "rb") as file:
        if b"\0" in file.peek(1):
            raise ResumoError(f"{path} is a binary file.")
        return ToolResult(_lines(file, offset, limit))


def _lines(file: IO[bytes], offset: int, limit: int) -> str:
    """A very long line counts as several, so that every byte of any file can be reached by an offset."""
    taken: list[bytes] = []
    size = number = 0
    while line := file.readline(_MAX_LINE_BYTES):
        number += 1
        if number < offset:
            continue
        size += len(line)
        if len(taken) == limit or size > _MAX_TEXT_BYTES:
            text = b"".join(taken).decode("utf-8", "replace").removesuffix("\n")
            return f"{text}\n\n[Lines {offset} to {number - 1}. There is more: read on with offset={number}.]"
        taken.append(line)
    if offset > max(number, 1):
        raise ResumoError(f"The file has only {number} lines.")
    return b"".join(taken).decode("utf-8", "replace") or "(empty file)"


def _permission(arguments: Arguments, context: ToolContext) -> Permission | None:
    return None if arguments.path.startswith(SCHEME) else to_read(arguments.path, context.cwd)


READ = Tool(
    "read",
    "Read a text file or part of one, look at an image (PNG, JPEG, GIF, WebP), or list a folder.",
    Arguments,
    read,
    _permission,
)
