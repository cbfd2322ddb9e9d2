"""Draws a turn's events: what is finished goes to the scrollback, the rest stays above the editor."""

from resumo.agent.events import Event, MessageSaved, Notice, TextDelta, ThinkingDelta, ToolOutput, ToolStarted
from resumo.tui.screen import Screen
from resumo.tui.streaming import MarkdownStream
from resumo.tui.transcript import draw_call, draw_markdown, draw_message, draw_output, draw_thinking

_LIVE_OUTPUT_CHARS = 4000


class TurnView:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._text = MarkdownStream()
        self._thinking = ""
        self._output = ""

    def show(self, event: Event) -> None:
        screen = self._screen
        match event:
            case ThinkingDelta(text):
                self._thinking += text
            case TextDelta(text):
                self._print_thinking()
                self._print_pieces(self._text.feed(text))
            case ToolStarted(call):
                screen.print(draw_call(call, screen.width))
            case ToolOutput(text):
                self._output = (self._output + text)[-_LIVE_OUTPUT_CHARS:]
            case MessageSaved(message):
                self._output = ""  # the message holds it
                self.finish()
                if message["role"] != "assistant":  # its text was streamed
                    screen.print(draw_message(message, screen.width), joined=message["role"] == "toolResult")
            case Notice():
                screen.notify(event)
        screen.refresh()

    def finish(self) -> None:
        """Print whatever is still unfinished."""
        self._print_thinking()
        self._print_pieces(self._text.finish())
        if self._output:
            self._screen.print(draw_output(self._output, self._screen.width), joined=True)
        self._output = ""

    def unfinished(self) -> str:
        width = self._screen.width
        if self._output:
            return draw_output("\n".join(self._output.rstrip("\n").split("\n")[-6:]), width)
        if self._thinking:
            return draw_thinking("\n".join(self._thinking[-2 * width :].strip().split("\n")[-3:]), width)
        pending = self._text.pending
        return "\n" * (not self._text.is_mid_block) + draw_markdown(pending, width) if pending.strip() else ""

    def _print_thinking(self) -> None:
        if self._thinking:
            self._screen.print(draw_thinking(self._thinking, self._screen.width))
            self._thinking = ""

    def _print_pieces(self, pieces: list[tuple[str, bool]]) -> None:
        for text, joined in pieces:
            self._screen.print(draw_markdown(text, self._screen.width), joined=joined)
