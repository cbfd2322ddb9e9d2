"""Text from a session as HTML in which nothing runs and nothing is fetched."""

import re
from collections.abc import Iterator

import comrak

from resumo.terminal_text import inert, well_formed

MAX_PROSE = 100_000
"""Characters of one text that are set as HTML. The script shows a longer one in full on request."""

_CONTROL_BYTES = bytes([*range(9), 11, 12, *range(14, 32), 127])
# Stand-ins that take the meaning out of a character while comrak reads the text, inside code or outside it.
_NOTHING, _PIPE = "\x01", "\x02"
_CODE_SPAN = r"(?<!`)`[^`\n]+`(?!`)"
_FENCE = r"(?ms:^(`{3,}+)([\w+#.-]*+)\r?\n(.*?)(?:^\1[ \r]*$\n?|\Z))"
_BEFORE_DEFINITION = r"(?m)^[-+*>\d.) \t]*+(?=\[(?>(?:[^][\\]|\\.){1,999})\]:)"


class Markdown:
    """GitHub's Markdown, without the two rules by which it drops words: surplus cells and link definitions."""

    def __init__(self) -> None:
        self._syntax = comrak.ExtensionOptions()
        self._syntax.table = self._syntax.strikethrough = self._syntax.tasklist = True
        self._syntax.autolink = self._syntax.cjk_friendly_emphasis = True
        self._output = comrak.RenderOptions()
        # Without line ends between tags, the styles can keep those of the text, also in escaped HTML.
        self._output.escape = self._output.compact_html = self._output.full_info_string = True

    def render(self, text: str) -> str:
        shown = _shown(text)
        if "]:" in shown:
            shown = re.sub(_BEFORE_DEFINITION, rf"\g<0>{_NOTHING}", shown)
        html = comrak.render_markdown(shown, self._syntax, None, self._output)
        # All of the text's own markup is escaped by now, so these patterns meet only comrak's tags.
        if "<table>" in html:
            if (mended := "\n".join(_with_whole_rows(shown))) != shown:
                html = comrak.render_markdown(mended, self._syntax, None, self._output).replace(_PIPE, "|")
            html = html.replace("<table>", '<table tabindex="0">')  # what scrolls, the keyboard must reach
        if "<a " in html or "<i" in html:
            html = re.sub(r'<img src="([^"]*)" alt="([^"]*)"([^>]*) />', _image, html)
            html = re.sub(r'<a href="([^"]*)"(?: title="([^"]*)")?>', _link, html)
            html = html.replace('<input type="checkbox"', '<input type="checkbox" aria-label="Done"')
        return _prose(html.replace("<pre>", '<pre tabindex="0">').replace(_NOTHING, ""), text)


def as_typed(text: str) -> str:
    """For prompts, which hold pasted logs, paths and globs far more often than Markdown. Only code is styled."""
    html = escape(_shown(text))
    if "`" in html:
        html = re.sub(f"{_FENCE}|{_CODE_SPAN}", _code, html)
    return _prose(html, text)


def escape(text: str) -> str:
    """For element content and double-quoted attributes."""
    text = well_formed(text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def to_bytes(html: str) -> bytes:
    """UTF-8 without control bytes, which would make `gh` take the page for a binary file."""
    return html.encode().translate(None, _CONTROL_BYTES)


def _shown(text: str) -> str:
    shown = text[:MAX_PROSE]
    return inert(shown) if "\x1b" in shown or _PIPE in shown else shown


def _prose(html: str, text: str) -> str:
    cut = f'<p class="cut">{len(text) - MAX_PROSE:,} more characters</p>' if len(text) > MAX_PROSE else ""
    return f'<div class="prose">{html}</div>{cut}'


def _code(found: re.Match[str]) -> str:
    fence, language, code = found.groups()
    if not fence:
        return f"<code>{found[0]}</code>"
    return f'<pre tabindex="0"><code class="language-{language}">{code}</code></pre>'


def _with_whole_rows(text: str) -> Iterator[str]:
    """The lines, with the pipes hidden that would split a code span or start a cell beyond the last column."""
    columns = 0
    for line in text.split("\n"):
        if not line.strip("> \t\r"):
            columns = 0
        elif not columns and not line.strip(">|:- \t\r"):
            columns = len(re.findall("-+", line)) if "|" in line or ":" in line else 0
        elif columns:
            line = re.sub(_CODE_SPAN, lambda span: re.sub(r"(?<!\\)\|", _PIPE, span[0]), line)
            row = line.strip("> \t\r").removeprefix("|").removesuffix("|")
            cells = re.split(r"(?<!\\)\|", row)
            if len(cells) > columns:
                line = line.replace(row, "|".join([*cells[: columns - 1], _PIPE.join(cells[columns - 1 :])]))
        yield line


def _image(tag: re.Match[str]) -> str:
    source, description, title = tag.groups()
    if source.startswith("data:image/"):
        return f'<img src="{source}" alt="{description or "Image"}"{title}>'
    return f'<a href="{source}"{title}>[image: {description or source}]</a>'


def _link(tag: re.Match[str]) -> str:
    """Only web and mail links are live. A relative one would lead into the reader's own files."""
    target, title = tag.groups("")
    if target.lower().startswith(("https://", "http://", "mailto:")):
        return f'<a href="{target}" title="{title}" target="_blank" rel="noopener noreferrer">'
    return f'<a title="{target} {title}">'
