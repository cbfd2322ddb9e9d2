"""`resumo -p`: one turn, with the final reply on standard output."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable

from resumo.agent.events import MessageSaved, Notice, ToolStarted
from resumo.cli.output import say, warn
from resumo.errors import UsageError
from resumo.runtime.live import LiveSession
from resumo.runtime.ui import Ui, Unattended
from resumo.session.messages import text_of
from resumo.session.prose import call_subject
from resumo.terminal_text import one_line


class _Stderr(Unattended):
    def notify(self, notice: Notice) -> None:
        warn(notice.text)


async def answer(make_live: Callable[[Ui], LiveSession], prompt: str) -> int:
    piped = (
        ""
        if sys.stdin is None or sys.stdin.isatty()
        else sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip("\r\n")
    )
    if not prompt.strip() and not piped.strip():
        raise UsageError("Nothing to answer. Give a PROMPT or pipe one in; the app needs a terminal.")
    turn = asyncio.current_task()
    assert turn is not None
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # what had arrived is saved
        asyncio.get_running_loop().add_signal_handler(ending, turn.cancel)
    reply = ""
    try:
        async with make_live(_Stderr()) as live:
            async for event in live.prompt(prompt, attached=piped):
                match event:
                    case MessageSaved({"role": "assistant"} as message):
                        reply = text_of(message)
                        gc.freeze()  # the imports are done, and a long turn does make garbage
                        gc.enable()
                    case ToolStarted(call) if sys.stderr.isatty():
                        warn(one_line(f"{call['name']} {call_subject(call)}", 100))
                    case Notice(text):
                        warn(text)
    except asyncio.CancelledError:
        return 130
    say(reply)
    return 0
