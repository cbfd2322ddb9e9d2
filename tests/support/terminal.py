"""A program in a real pseudo-terminal, with its screen emulated."""

import copy
import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time

import pyte

from support.command import RESUMO

ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, ALT_ENTER = "\x1b[A", "\x1b[B", "\x1b\r"
PATIENCE = 60


def control(letter):
    return chr(ord(letter.upper()) - 64)


class _Screen(pyte.HistoryScreen):
    """pyte has no alternate screen."""

    def set_mode(self, *modes, **options):
        if 1049 in modes:
            self.main = copy.deepcopy(dict(self.buffer)), self.cursor.x, self.cursor.y
        super().set_mode(*modes, **options)

    def reset_mode(self, *modes, **options):
        if 1049 in modes:
            lines, self.cursor.x, self.cursor.y = self.main
            self.buffer.clear()
            self.buffer.update(lines)
        super().reset_mode(*modes, **options)


class Terminal:
    """One terminal, in which programs run one after another. Use it in a `with` block."""

    def __init__(self, columns=120, rows=40):
        self.ours, self.theirs = pty.openpty()
        self.screen = _Screen(columns, rows, history=20_000)
        self.screen.write_process_input = self.type
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        """Every byte that was sent to the terminal."""
        self.process = None
        self.resize(columns, rows)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        os.close(self.ours)
        os.close(self.theirs)

    def run(self, *arguments, program=RESUMO, **options):
        """Start resumo, or another program, on a cleared screen."""
        self.screen.reset()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self.theirs, termios.TIOCSCTTY, 0),
            **streams | options,
        )
        return self

    def type(self, keys):
        os.write(self.ours, keys.encode())

    def enter(self, line):
        self.type(line + ENTER)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    @property
    def visible(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    @property
    def text(self):
        """The scrollback and the screen."""
        columns = range(self.screen.columns)
        above = ["".join(line[x].data for x in columns).rstrip() for line in self.screen.history.top]
        return "\n".join([*above, self.visible])

    def wait_for(self, wanted, times=1):
        """Until the text has been shown so many times, in the scrollback or on the screen."""
        self.wait_until(lambda: self.text.count(wanted) >= times, f"{wanted!r} did not appear")

    def wait_until(self, condition, failure="the condition was not met"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"{failure}:\n{self.visible}"
            had_ended = self.process.poll() is not None
            if not self._read(0.02) and had_ended:
                assert condition(), f"the program ended and {failure}:\n{self.visible}"

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None, "the program did not end")
        self._read(0)
        assert b"Traceback" not in self.raw, self.text
        return self.process.returncode

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def _read(self, timeout):
        data = b""
        while len(data) < 1 << 18 and select.select([self.ours], [], [], 0 if data else timeout)[0]:
            data += os.read(self.ours, 1 << 16)
        self.raw += data
        self.stream.feed(data)
        return data
