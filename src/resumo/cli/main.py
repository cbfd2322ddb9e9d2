"""The entry point: parse the arguments, then load only what that command needs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from resumo.cli.arguments import parse
from resumo.cli.output import warn
from resumo.errors import ResumoError, UsageError, describe


def run() -> NoReturn:
    # Imports and indexing make many objects and no garbage. The app turns collection back on once it is up.
    gc.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):  # sessions hold text that other encodings cannot carry
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    status = main(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last collection over all of them
    sys.exit(status)


def main(argv: list[str]) -> int:
    try:
        module, arguments = parse(argv)
        status: int | None = import_module(f"resumo.cli.{module}").run(arguments)
        sys.stdout.flush()
    except (ResumoError, OSError) as error:
        if isinstance(error, OSError):  # if it is standard output that failed, the flush at exit would too
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return 0
        warn(describe(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    return status or 0
