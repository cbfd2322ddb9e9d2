"""The terminal: finished text in its own scrollback, and below that a few lines that are redrawn."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import DynamicKeyBindings, KeyBindings
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Container,
    Dimension,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import create_output

from resumo.agent.approvals import Decision, Permission
from resumo.agent.events import Notice
from resumo.terminal_text import spelled_out
from resumo.tui.dialogs import Approval, Dialog, Question
from resumo.tui.paint import paint
from resumo.tui.transcript import draw_notice

T = TypeVar("T")

_BEGIN_FRAME, _END_FRAME = "\x1b[?2026h", "\x1b[?2026l"  # terminals that know these draw a frame all at once
_DECISIONS: dict[str | None, Decision] = {"yes": "once", "always": "always"}


class Screen:
    """It can be printed to before it runs; the text appears with the first frame."""

    def __init__(self) -> None:
        self.editor = Buffer(multiline=True, complete_while_typing=True)
        self.dialog: Dialog[Any] | None = None
        self.keys = KeyBindings()
        self.draw_above: Callable[[], str] = str
        self.draw_below: Callable[[], str] = str
        self.on_stray_text: Callable[[str], None] = self.editor.insert_text
        """Gets what was typed at an approval and is no answer to it."""
        self._answer = Buffer(
            multiline=False, accept_handler=self._submit_answer, on_text_changed=self._on_typed
        )
        self._one_dialog = asyncio.Lock()
        self._unprinted: list[str] = []
        self._last_printed = ""
        self._has_ended = False
        output = create_output()
        output.enable_cpr = False  # type: ignore[attr-defined]  # else the layout grows to fill the terminal
        self.application: Application[None] = Application(
            Layout(self._container(), focused_element=self.editor),
            key_bindings=self.keys,
            output=output,
            erase_when_done=True,
            min_redraw_interval=1 / 60,
            include_default_pygments_style=False,
            before_render=lambda _: self._begin_frame(),
            after_render=lambda _: self.write(_END_FRAME),
        )
        self.application.key_processor.after_key_press += lambda _: self._focus()
        self.application.ttimeoutlen = self.application.timeoutlen = 0.05  # so that Esc acts at once

    @property
    def width(self) -> int:
        return max(self.application.output.get_size().columns, 20)

    @property
    def height(self) -> int:
        return self.application.output.get_size().rows

    async def run(self) -> None:
        try:
            with suppress(EOFError):
                await self.application.run_async(set_exception_handler=False)
        finally:
            self._has_ended = True
            if self.dialog:
                self.dialog.close(None)

    def print(self, text: str, *, joined: bool = False) -> None:
        """Add drawn text to the scrollback, after a blank line unless it is `joined` to the last."""
        if text:
            self._last_printed = text
            self._unprinted.append(f"{text}\n" if joined else f"\n{text}\n")
            self.refresh()

    def refresh(self) -> None:
        self.application.invalidate()

    def write(self, sequence: str) -> None:
        self.application.output.write_raw(sequence)
        self.application.output.flush()

    def flush(self) -> None:
        """Print what is waiting. The lines below are erased first, and drawn again with the next frame."""
        if self._unprinted:
            unprinted, self._unprinted = self._unprinted, []
            self.application.renderer.erase(leave_alternate_screen=False)
            self.write("".join(unprinted))

    async def ask(self, dialog: Dialog[T]) -> T | None:
        if self._has_ended:  # an extension asks as it shuts down
            return None
        async with self._one_dialog:
            self._answer.reset(Document(dialog.text))
            self.dialog = dialog
            self._focus()
            self.refresh()
            try:
                return await dialog.answer
            finally:
                if isinstance(dialog, Question):  # half a message is not lost with the question
                    self.editor.insert_text(self._answer.text)
                self.dialog = None
                self._focus()
                self.refresh()

    def notify(self, notice: Notice) -> None:
        self.print(draw_notice(notice))

    async def confirm(self, question: str) -> bool:
        return await self.ask(Question(question, ["yes", "no"])) == "yes"

    async def approve(self, permission: Permission) -> Decision:
        subject = spelled_out(permission.subject)
        if not self._last_printed.endswith(f" {subject}"):  # the line of the call has shown all of it, or not
            self.print(paint("    " + subject.replace("\n", "\n    "), "yellow"), joined=True)
        return _DECISIONS.get(await self.ask(Approval(permission.action)), "no")

    def _on_typed(self, answer: Buffer) -> None:
        if self.dialog:
            self.dialog.on_typed(answer.text)

    def _submit_answer(self, answer: Buffer) -> bool:
        """A message in place of an approval refuses the call, and tells the agent what to do instead."""
        dialog, text = self.dialog, answer.text
        if dialog is None or dialog.submit(text):
            return dialog is not None and not dialog.answer.done()
        if isinstance(dialog, Approval):
            self.on_stray_text(text)
            if not text.startswith(("/", "!")):
                dialog.close("no")
        return False

    def _is_asking(self) -> bool:
        """An approval comes unbidden, so it never takes the keys from a message that is being typed."""
        if self.dialog is None or self.dialog.answer.done():
            return False
        return not (isinstance(self.dialog, Approval) and self.editor.text)

    def _focus(self) -> None:
        self.application.layout.focus(self._answer if self._is_asking() else self.editor)

    def _begin_frame(self) -> None:
        self._focus()
        self.write(_BEGIN_FRAME)
        self.flush()

    def _container(self) -> Container:
        def text(draw: Callable[[], str]) -> Window:
            return Window(
                FormattedTextControl(lambda: ANSI(draw())), dont_extend_height=True, wrap_lines=True
            )

        def dialog_body() -> str:
            if self.dialog is None or self.dialog.answer.done():
                return ""
            if self._is_asking():
                return self.dialog.body(self.width, self.height)
            return paint("The agent needs your approval. Send or clear your message first.", "yellow")

        asking = Condition(self._is_asking)
        editor = Window(
            BufferControl(self.editor),
            get_line_prefix=lambda line, wrap: ANSI("  " if line or wrap else paint("› ", "cyan", "bold")),
            height=lambda: Dimension(min=1, max=max(self.height // 3, 1)),
            dont_extend_height=True,
            wrap_lines=True,
        )
        answer = BufferControl(
            self._answer,
            input_processors=[BeforeInput(lambda: ANSI(self.dialog.prefix if self.dialog else ""))],
            key_bindings=DynamicKeyBindings(lambda: self.dialog.keys if self.dialog else None),
        )
        return HSplit(
            [
                text(lambda: self.draw_above()),
                ConditionalContainer(text(dialog_body), Condition(lambda: bool(dialog_body()))),
                ConditionalContainer(Window(answer, dont_extend_height=True, wrap_lines=True), asking),
                ConditionalContainer(editor, ~asking),
                text(lambda: self.draw_below()),
            ]
        )
