"""Times whole processes. Each function gives seconds and peak megabytes."""

import fcntl
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import termios
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

_ESCAPES = re.compile(rb"\x1b(\[[0-?]*[ -/]*[@-~]|[\]_P][^\x07\x1b]*(\x07|\x1b\\))")
_PATIENCE = 120


def time_command(command, *, self_timed=False):
    """With `self_timed` the command prints its own seconds, which leaves Python's start out."""
    started = time.perf_counter()
    # GNU time gives the command's own peak. What `wait4` reports would start from this process's size.
    done = subprocess.run(["time", "--format", "%M", *command], input=b"", capture_output=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        raise RuntimeError(done.stderr.decode()[-2000:])
    return float(done.stdout) if self_timed else seconds, int(done.stderr.split()[-1]) / 1024


def time_in_terminal(command, steps, *, timed_from=0):
    """Each step is keys to type and text to wait for, or seconds to wait. The clock starts at step `timed_from`."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 140, 0, 0))
    modes = termios.tcgetattr(theirs)
    modes[3] &= ~termios.ECHO
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    started = time.perf_counter()
    process = subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        for number, step in enumerate(steps):
            started = time.perf_counter() if number and number == timed_from else started
            if isinstance(step, tuple):
                os.write(ours, step[0].encode())
                _wait_for(ours, step[1].encode())
            else:
                time.sleep(step)
        seconds = time.perf_counter() - started
        return seconds, int(
            re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        ) / 1024
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(ours)
        os.close(theirs)


def _wait_for(terminal, wanted):
    seen, deadline = b"", time.monotonic() + _PATIENCE
    while wanted not in _ESCAPES.sub(b"", seen):
        if not select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise RuntimeError(f"{wanted!r} did not appear after {seen[-2000:]!r}")
        data = os.read(terminal, 1 << 16)
        seen = seen[-4000:] + data
        for question, answer in (b"\x1b[6n", b"\x1b[1;1R"), (b"\x1b[c", b"\x1b[?62c"):
            os.write(terminal, answer * data.count(question))


def time_page(path):
    """From opening a page in Chromium until a frame with its conversation is painted. The size is the file's."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        page.set_default_timeout(_PATIENCE * 1000)
        started = time.perf_counter()
        page.goto(path.as_uri(), wait_until="commit")
        page.wait_for_function("() => document.body?.innerText.length > 1500")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return time.perf_counter() - started, path.stat().st_size / 1e6
