"""Gets text to the user's clipboard, and says truthfully how far it got."""

import base64
import os
import subprocess
from collections.abc import Callable

from resumo.export.browser import has_display

MAX_OSC52_BYTES = 74_994
"""100,000 characters once encoded, which is where common terminals stop."""

_PROGRAMS = (
    ["pbcopy"],
    ["wl-copy"],
    ["xclip", "-selection", "clipboard"],
    ["xsel", "--clipboard", "--input"],
)
_TIMEOUT_SECONDS = 3


def copy_locally(text: str) -> bool:
    """pyperclip would do this, but it ignores a program's exit status and so claims copies that failed."""
    is_remote = "SSH_CONNECTION" in os.environ or "SSH_TTY" in os.environ
    return has_display() and not is_remote and any(_accepts(program, text) for program in _PROGRAMS)


def send_to_terminal(text: str, write: Callable[[str], None]) -> bool:
    """Ask the terminal to set its clipboard, with OSC 52. It gives no answer, so True means only "sent"."""
    data = text.encode()
    if len(data) > MAX_OSC52_BYTES or os.environ.get("TERM") in ("linux", "dumb"):
        return False
    sequence = f"\x1b]52;c;{base64.b64encode(data).decode()}\x07"
    if "TMUX" not in os.environ:
        write(sequence)
    elif not _accepts(["tmux", "load-buffer", "-w", "-"], text):  # by default tmux drops a program's OSC 52
        write(f"\x1bPtmux;\x1b{sequence}\x1b\\")
    return True


def _accepts(program: list[str], text: str) -> bool:
    # No pipe from the program: xclip and wl-copy leave a child that would hold it open.
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(
            program,
            input=text.encode(),
            stdout=quiet,
            stderr=quiet,
            timeout=_TIMEOUT_SECONDS,
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
