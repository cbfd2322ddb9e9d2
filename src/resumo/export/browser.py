"""Shows a page or a link in the user's graphical browser."""

import os
import subprocess
import sys
import threading


def has_display() -> bool:
    """Whether a window opened here would be in front of the user."""
    if sys.platform == "darwin":
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_in_browser(target: str) -> None:
    """`target` is a `file:`, `http:` or `https:` URL. Without a display nothing is tried."""
    if not has_display():
        return
    # In a process of its own, so that a browser can neither write on the terminal nor take it over.
    opener = subprocess.Popen(
        [sys.executable, "-I", "-m", "webbrowser", "-t", target],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=opener.wait, daemon=True).start()
