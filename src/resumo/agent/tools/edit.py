"""The `write` and `edit` tools."""

import os
import re
import stat
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from resumo.agent.approvals import Permission, locate, to_write
from resumo.agent.tool import Tool, ToolContext, ToolResult
from resumo.errors import ResumoError
from resumo.files import whole_file
from resumo.session.diffs import numbered_diff
from resumo.terminal_text import well_formed


class WriteArguments(Struct):
    path: str
    content: str


class EditArguments(Struct):
    path: str
    old_text: Annotated[
        str, Meta(min_length=1, description="Exactly as it is in the file, and there only once")
    ]
    new_text: str
    all: Annotated[bool, Meta(description="Replace every occurrence")] = False


def write(arguments: WriteArguments, context: ToolContext) -> ToolResult:
    path = locate(arguments.path, context.cwd)
    data = well_formed(arguments.content).encode()
    if path.exists():
        _replace(path, data)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return ToolResult(f"Wrote {len(data)} bytes to {arguments.path}")


def edit(arguments: EditArguments, context: ToolContext) -> ToolResult:
    path = locate(arguments.path, context.cwd)
    if not path.is_file():
        raise ResumoError(f"File not found: {path}")
    before = path.read_bytes().decode("utf-8", "surrogateescape")  # bytes outside the edit stay as they are
    pattern = re.compile(r"\r?\n".join(map(re.escape, _lines(arguments.old_text))))

    def replacement(found: re.Match[str]) -> str:
        line_end = before.find("\n", found.start())
        line_end = line_end if line_end >= 0 else before.rfind("\n")
        return ("\r\n" if line_end > 0 and before[line_end - 1] == "\r" else "\n").join(
            _lines(arguments.new_text)
        )

    after, count = pattern.subn(replacement, before)
    if count == 0:
        raise ResumoError(f"old_text is not in {arguments.path}. Read the file and copy the text exactly.")
    if count > 1 and not arguments.all:
        raise ResumoError(f"old_text is in {arguments.path} {count} times. Give more of its surroundings.")
    _replace(path, after.encode("utf-8", "surrogateescape"))
    details = {"diff": well_formed(numbered_diff(before, after))}
    return ToolResult(f"Made {count} replacement{'s' * (count > 1)} in {arguments.path}", details=details)


def _lines(text: str) -> list[str]:
    return re.split(r"\r?\n", well_formed(text))


def _replace(path: Path, data: bytes) -> None:
    """A crash or a full disk leaves the old content, never half of the new."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode) or not os.access(path, os.W_OK):
        raise ResumoError(f"{path} is not a file that can be written.")
    if status.st_nlink > 1:  # a new file would leave its other names with the old content
        path.write_bytes(data)
        return
    with whole_file(path) as file:
        file.write(data)
        if os.geteuid() == 0:
            os.fchown(file.fileno(), status.st_uid, status.st_gid)
        os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))


def _permission(arguments: WriteArguments | EditArguments, context: ToolContext) -> Permission | None:
    return to_write(arguments.path, context.cwd)


WRITE = Tool(
    "write", "Create a file and its folders, or replace all of one.", WriteArguments, write, _permission
)
EDIT = Tool("edit", "Replace exact text in a file. Its line ends are kept.", EditArguments, edit, _permission)
