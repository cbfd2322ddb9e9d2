"""What the keys do. Plain editing keys are prompt_toolkit's Emacs set."""

import time
from typing import TYPE_CHECKING

from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.key_binding import KeyPressEvent

from resumo.agent.events import Notice
from resumo.tui.dialogs import Approval

if TYPE_CHECKING:
    from resumo.tui.app import App

KEYS = {
    "Enter": "send; while the agent works, steer it after the current tool",
    "Alt+Enter": "new line; while the agent works, queue a follow-up for after the turn",
    "Ctrl+J, \\ Enter": "new line",
    "Esc": "stop the work, and take queued messages back",
    "Tab": "complete a /command or an @file",
    "Up, Down": "earlier prompts",
    "Ctrl+C": "stop the work, or clear the editor; twice to quit",
    "Ctrl+D": "quit",
    "!command": "run it and show the model the output; !!command does not",
}


def bind_keys(app: "App") -> None:
    screen, editor = app.screen, app.screen.editor
    key, editing = screen.keys.add, has_focus(editor)
    last_interrupt = 0.0

    def submit(*, follow_up: bool = False) -> None:
        if text := editor.text.strip("\n").rstrip():
            editor.reset(append_to_history=True)
            app.submit(text, follow_up=follow_up)

    @key("enter", filter=editing)
    def send(_: KeyPressEvent) -> None:
        if editor.document.char_before_cursor == "\\" and editor.cursor_position:
            editor.delete_before_cursor()
            editor.insert_text("\n")
        elif editor.complete_state and editor.complete_state.current_completion and editor.text[0] != "/":
            editor.complete_state = None
        else:
            submit()

    @key("escape", "enter", filter=editing)
    def follow_up(_: KeyPressEvent) -> None:
        if app.is_answering:
            submit(follow_up=True)
        else:
            editor.insert_text("\n")

    @key("c-j", filter=editing)
    def new_line(_: KeyPressEvent) -> None:
        editor.insert_text("\n")

    @key("escape")
    def escape(_: KeyPressEvent) -> None:
        if screen.dialog and not isinstance(screen.dialog, Approval):
            screen.dialog.close(None)
        elif editor.complete_state:
            editor.cancel_completion()
        else:
            app.stop()

    @key("c-c")
    @key("<sigint>")
    def interrupt(event: KeyPressEvent) -> None:
        nonlocal last_interrupt
        if screen.dialog or app.jobs.running:
            escape(event)
        elif editor.text:
            editor.reset(append_to_history=True)
        elif time.monotonic() - last_interrupt < 2:
            app.quit()
        else:
            last_interrupt = time.monotonic()
            screen.notify(Notice("Press Ctrl+C again to quit."))

    @key("c-d", filter=Condition(lambda: not editor.text and not screen.application.current_buffer.text))
    def end(_: KeyPressEvent) -> None:
        app.quit()

    @key("c-z")
    def suspend(event: KeyPressEvent) -> None:
        event.app.suspend_to_background()
