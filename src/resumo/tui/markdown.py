"""Markdown for the terminal, drawn by rich."""

from functools import cache
from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, TableElement
from rich.syntax import Syntax
from rich.table import Table
from rich.theme import Theme

from resumo.terminal_text import inert, inert_but_coloured

_RESET = "\x1b[0m"
_THEME = {
    "markdown.code": "cyan",
    "markdown.h1": "bold underline",
    "markdown.h2": "bold",
    "markdown.h3": "bold",
}


class _Code(CodeBlock):
    """Without a frame or a background, and never cut or wrapped, so that it can be copied as it is."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = str(self.text).removesuffix("\n")
        text = Syntax(code, self.lexer_name, theme="ansi_dark").highlight(code)
        text.rstrip()
        text.no_wrap, text.overflow, text.justify = True, "ignore", "default"
        yield text


class _Heading(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            table.show_edge = False
            for column in table.columns:
                column.overflow = "fold"  # by default a long path or link is cut off
            yield table


class _Reply(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _Heading,
        "table_open": _Table,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)  # a link shows where it leads
        self.parsed = _parser().parse(text)
        for token in (child for block in self.parsed for child in block.children or ()):
            if token.type == "softbreak":  # a model's line ends are meant
                token.type = "hardbreak"


@cache
def _parser() -> MarkdownIt:
    """Rich's own parser takes `List<T>` for HTML and drops it, as it does the addresses of images and references."""
    return (
        MarkdownIt("commonmark", {"html": False})
        .enable(["strikethrough", "table"])
        .disable(["image", "reference"])
    )


def render_markdown(text: str, width: int) -> str:
    console = Console(width=width, force_terminal=True, color_system="standard", theme=Theme(_THEME))
    with console.capture() as capture:
        console.print(_Reply(inert(text)), crop=False)
    return "\n".join(map(_unpadded, inert_but_coloured(capture.get()).split("\n"))).strip("\n")


def _unpadded(line: str) -> str:
    """Without the spaces that rich fills a line with, it reflows when the terminal is resized."""
    if not inert(line).strip():
        return ""
    kept = line.removesuffix(_RESET).rstrip(" ")
    return kept + _RESET * line.endswith(_RESET)
