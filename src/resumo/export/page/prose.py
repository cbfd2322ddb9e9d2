"""Text from a session as HTML in which nothing runs and nothing is fetched."""

import re

import comrak

from resumo.terminal_text import inert, well_formed

MAX_PROSE = 100_000
"""Characters of one text that are set as Markdown. The script shows a longer one in full on request."""

_CONTROL_BYTES = bytes([*range(9), 11, 12, *range(14, 32), 127])


class Markdown:
    def __init__(self) -> None:
        self._syntax = comrak.ExtensionOptions()
        self._syntax.table = self._syntax.strikethrough = self._syntax.tasklist = True
        self._syntax.autolink = self._syntax.cjk_friendly_emphasis = True
        self._output = comrak.RenderOptions()
        # Without line ends between tags, the styles can keep those of the text, also in escaped HTML.
        self._output.escape = self._output.compact_html = True

    def render(self, text: str) -> str:
        shown = text[:MAX_PROSE]
        if "\x1b" in shown:
            shown = inert(shown)
        html = comrak.render_markdown(shown, self._syntax, None, self._output)
        # All of the text's own markup is escaped by now, so these patterns meet only comrak's tags.
        if "<a " in html or "<i" in html:
            html = re.sub(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>', _image, html)
            html = re.sub(r'<a href="([^"]*)"[^>]*>', _link, html)
            html = html.replace('<input type="checkbox"', '<input type="checkbox" aria-label="Done"')
        if "<pre>" in html or "<table>" in html:  # they scroll sideways, so the keyboard must reach them
            html = html.replace("<pre>", '<pre tabindex="0">').replace("<table>", '<table tabindex="0">')
        cut = f'<p class="cut">{len(text) - MAX_PROSE:,} more characters</p>' if len(text) > MAX_PROSE else ""
        return f'<div class="prose">{html}</div>{cut}'


def escape(text: str) -> str:
    """For element content and double-quoted attributes."""
    text = well_formed(text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def to_bytes(html: str) -> bytes:
    """UTF-8 without control bytes, which would make `gh` take the page for a binary file."""
    return html.encode().translate(None, _CONTROL_BYTES)


def _image(tag: re.Match[str]) -> str:
    source, description = tag.groups()
    if source.startswith("data:image/"):
        return f'<img src="{source}" alt="{description or "Image"}">'
    return f'<a href="{source}">[image: {description or source}]</a>'


def _link(tag: re.Match[str]) -> str:
    """Only web and mail links are live. A relative one would lead into the reader's own files."""
    if tag[1].lower().startswith(("https://", "http://", "mailto:")):
        return f'<a href="{tag[1]}" target="_blank" rel="noopener noreferrer">'
    return f'<a title="{tag[1]}">'
