"""Calls a Python share handler. The outcome goes to a file, so the handler may print anything."""

import asyncio
import inspect
import json
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


def outcome_of(handler: str, page: str) -> dict[str, Any]:
    stage = "load"
    try:
        sys.path.append(os.path.dirname(handler))
        module = sys.modules["share"] = ModuleType("share")
        module.__file__ = handler
        SourceFileLoader("share", handler).exec_module(module)
        share = getattr(module, "share", None)
        if not callable(share):
            return {"stage": stage, "error": "it must define a function `share(html_path)`"}
        stage = "run"
        result = share(page)
        return {"result": plain(asyncio.run(result) if inspect.iscoroutine(result) else result)}
    except Exception as error:
        return {"stage": stage, "error": describe(error)}


def describe(error: BaseException) -> str:
    said = f"{type(error).__name__}: {error}".removesuffix(": ")
    cause = error.__cause__
    return f"{said} ({type(cause).__name__}: {cause})" if cause else said


def plain(result: object) -> str | dict[str, str] | None:
    if isinstance(result, str | bytes | os.PathLike):
        return text(result) or None
    fields = result if isinstance(result, dict) else {}
    values = {name: fields.get(name, getattr(result, name, None)) for name in ("url", "message")}
    return {name: text(value) for name, value in values.items() if value}


def text(value: object) -> str:
    """Bytes are what `subprocess.check_output` gives."""
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


if __name__ == "__main__":
    handler_path, page_path, report, directory = sys.argv[1:]
    os.chdir(directory)
    outcome = outcome_of(handler_path, page_path)
    Path(report).write_text(json.dumps(outcome))
    os._exit("error" in outcome)  # a thread that the handler left running must not hold the share up
