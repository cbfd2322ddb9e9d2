"""Runs the installed `resumo` command."""

import subprocess
import sys
from pathlib import Path

RESUMO = str(Path(sys.executable).with_name("resumo"))


def resumo(*arguments, stdin="", status=0, **options):
    """Run without a terminal, check the exit status, and return the result with text output."""
    command = [RESUMO, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
