"""The arguments and output of Codex's tools, which it keeps as text."""

import re

from resumo.formats import parts
from resumo.session.diffs import DiffLine, diff_text
from resumo.session.jsonl import BadRecord, Json, decode
from resumo.session.messages import text_of
from resumo.session.values import as_objects, as_text


def parsed(value: object) -> object:
    """The object that a string holds as JSON, or else the value as it is."""
    if not isinstance(value, str):
        return value
    try:
        return decode(value.encode("utf-8", "backslashreplace"))
    except BadRecord:
        return value


def shell_output(text: str) -> tuple[str, int | None]:
    """What a command printed, and its exit code. Text that gives no exit code stays whole."""
    if text.startswith('{"output"'):
        match parsed(text):
            case {"output": str(output), "metadata": {"exit_code": int(code)}}:
                return output, code
    elif text.startswith(("Exit code: ", "Command: ", "Chunk ID: ", "Wall time: ")):
        preamble, found, output = text.partition("\nOutput:")
        stated = re.search(r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$", preamble)
        if found and stated:
            return output.removeprefix("\n"), int(stated[1])
    return text, None


def judge(call: Json, result: Json) -> None:
    """Add to a result what only its call tells: the todo list, a patch's diff, or that the patch failed."""
    details: Json = {}
    if (patch := _patch_in(call)) is not None:
        # A patch that does not fit or is rejected has neither an exit code nor an error flag.
        result["isError"] |= not re.search(r"(?m)^Success\b", text_of(result)[:1000])
        details = _patch_details(patch)
    elif call["name"] == "update_plan" and "plan" in call["arguments"]:
        steps = as_objects(call["arguments"]["plan"])
        details = parts.todo_details((step.get("step"), step.get("status")) for step in steps)
    if details and not result["isError"]:
        result["details"] = result.get("details", {}) | details


def _patch_in(call: Json) -> str | None:
    """Codex takes a patch through its own tool, and as a shell command."""
    arguments = call["arguments"]
    if call["name"] == "apply_patch":
        return as_text(arguments.get("input"))
    match arguments.get("command") or arguments.get("cmd"):
        case ["apply_patch", str(patch)]:
            return patch
        case str(script) | [_, _, str(script)] if re.match(r"(cd [^\n&]+&& *)?apply_patch *<<", script):
            return script.partition("\n*** End Patch")[0]
    return None


def _patch_details(patch: str) -> Json:
    """A patch places its changes by their context, so only the lines of a new file have numbers."""
    files: dict[str, list[list[DiffLine]]] = {}
    hunks: list[list[DiffLine]] = [[]]
    is_new = False
    for line in patch.split("\n"):
        if heading := re.match(r"\*\*\* (Add|Update|Delete) File: (.*)", line):
            hunks, is_new = files.setdefault(heading[2].strip(), []), heading[1] == "Add"
        if heading or line.startswith("@@"):
            hunks.append([])
        elif line.startswith(("+", "-", " ")):
            hunks[-1].append((line[0], len(hunks[-1]) + 1 if is_new else None, line[1:]))
    results = [{"path": path, "diff": diff_text(hunks)} for path, hunks in files.items()]
    diff = diff_text([hunk for hunks in files.values() for hunk in hunks])
    return {"diff": diff, "perFileResults": results} if results else {}
