"""The entries that hold prose, as HTML. The page's script adds the rest from the session's own lines.

An element's `data-n` is its entry's position in the file, or in a sub-agent's list of entries.
"""

from collections.abc import Callable

import msgspec
from msgspec import Struct

from resumo.export.page.prose import Markdown, as_typed, escape
from resumo.formats.subagents import SUBAGENT
from resumo.session.jsonl import Json
from resumo.session.messages import blocks
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_number, as_objects, as_text
from resumo.terminal_text import well_formed

_MAX_NESTING = 8
_PROMPT_START = 160
_ENDINGS = {"error": "Error", "aborted": "Aborted", "length": "Cut off at the output limit"}


class _Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    thinking: str = ""
    name: str = ""
    id: str = ""


class _Message(Struct, gc=False, rename="camel"):
    """Only what is shown here. Skipping signatures and tool arguments more than halves the decoding."""

    role: str = ""
    content: list[_Block] = []
    model: str = ""
    stop_reason: str = ""
    error_message: str = ""


class _MessageEntry(Struct, gc=False):
    message: _Message


_decode_message_entry = msgspec.json.Decoder(_MessageEntry).decode


class Transcript:
    """Renders entries in reading order, and notes what the outline and the facts need."""

    def __init__(self, depth: int = 0) -> None:
        self.prompts: dict[int, str] = {}
        """The start of each prompt, by position."""
        self.models: dict[str, None] = {}
        self.calls: list[str] = []
        """The ids of the tool calls met since the list was last cleared."""
        self.speaker: str | None = None
        """The model whose name stands above the latest replies."""
        self._markdown = Markdown().render
        self._depth = depth

    def node(self, number: int, session: Session, node: Node) -> str:
        if node.type == "message" and node.role in ("user", "assistant"):
            try:
                message = _decode_message_entry(session.line(node)).message
            except (ValueError, RecursionError):  # a field of an unusual type, or a lone surrogate
                return self.entry(number, session.entry(node))
            return self._message(number, message)
        return self.entry(number, session.entry(node))

    def entry(self, number: int, entry: Json) -> str:
        """Empty for an entry that is left to the script."""
        match entry:
            case {"type": "message", "message": {"role": "user" | "assistant"} as message}:
                return self._message(number, _tolerantly(message))
            case {"type": "message", "message": {"role": "custom" | "hookMessage"} as message}:
                return self._notice(number, message)
            case {"type": "custom_message"}:
                return self._notice(number, entry)
            case {"type": "compaction"}:
                before = as_number(entry.get("tokensBefore"))
                title = f"Context compacted from {before:,.0f} tokens" if before else "Context compacted"
                return self._summary(number, "compaction", title, entry)
            case {"type": "branch_summary"}:
                return self._summary(number, "branch-summary", "Summary of a branch that was left", entry)
            case {"type": "reset_boundary"}:
                return self._summary(number, "compaction", "Context cleared", entry)
            case {"type": "model_change"}:
                model = as_text(entry.get("model")) or as_text(entry.get("modelId"))
                role = as_text(entry.get("role"))
                return _setting(number, "Model" if role in ("", "default") else f"Model for {role}", model)
            case {"type": "thinking_level_change"}:
                return _setting(number, "Thinking", as_text(entry.get("thinkingLevel")) or "off")
            case {"type": "custom", "data": dict(data)} if entry.get("customType") == SUBAGENT:
                return self._subagent(number, data) if self._depth < _MAX_NESTING else ""
        return ""

    def _content(self, content: list[_Block], prose: Callable[[str], str]) -> str:
        html = ""
        for position, block in enumerate(content):
            if block.type == "text":
                if block.text and not block.text.isspace():
                    html += prose(block.text)
            elif block.type == "toolCall":
                self.calls.append(block.id)
                html += f'<div class="call" data-block="{position}">{escape(block.name)}</div>'
            elif block.type == "thinking":
                if block.thinking and not block.thinking.isspace():
                    thought = prose(block.thinking)
                    html += f'<details class="thinking"><summary>Thinking</summary>{thought}</details>'
            elif block.type == "image":
                html += f'<div class="image" data-block="{position}">Image</div>'
            else:
                html += f'<div class="call" data-block="{position}">{escape(block.type)}</div>'
        return html

    def _message(self, number: int, message: _Message) -> str:
        html = self._content(message.content, as_typed if message.role == "user" else self._markdown)
        if message.role == "user":
            self.speaker = None
            self.prompts[number] = ""
            for block in message.content:
                if block.text:
                    self.prompts[number] = block.text[:_PROMPT_START]
                    break
            author = "Instructions" if self._depth else "User"
            return f'<article class="prompt" data-n="{number}"><h2>{author}</h2>{html}</article>'
        if message.model != self.speaker:
            self.speaker = message.model
            self.models[message.model] = None
            html = f'<h3 class="speaker"><b>Assistant</b> {escape(message.model)}</h3>{html}'
        if ending := _ENDINGS.get(message.stop_reason):
            cause = escape(message.error_message[:10_000])
            html += f'<p class="ending {message.stop_reason}"><b>{ending}</b> {cause}</p>'
        return f'<article class="reply" data-n="{number}">{html}</article>'

    def _notice(self, number: int, message: Json) -> str:
        if not message.get("display"):
            return ""
        kind = escape(as_text(message.get("customType")) or "Notice")
        html = self._content(_tolerantly(message).content, self._markdown)
        return f'<article class="notice" data-n="{number}"><h3>{kind}</h3>{html}</article>'

    def _summary(self, number: int, kind: str, title: str, entry: Json) -> str:
        self.speaker = None
        text = self._markdown(well_formed(as_text(entry.get("summary"))) or "*No summary was kept.*")
        return (
            f'<details class="milestone {kind}" data-n="{number}"><summary>{title}</summary>{text}</details>'
        )

    def _subagent(self, number: int, data: Json) -> str:
        inner = Transcript(self._depth + 1)
        html = "".join(inner.entry(*numbered) for numbered in enumerate(as_objects(data.get("entries"))))
        self.calls += inner.calls
        name = escape(as_text(data.get("name")))
        return (
            f'<details class="subagent" data-n="{number}"><summary>Sub-agent <b>{name}</b></summary>'
            f'<div class="thread">{html}</div></details>'
        )


def _setting(number: int, name: str, value: str) -> str:
    return f'<p class="setting" data-name="{escape(name)}" data-n="{number}">{escape(name)} <b>{escape(value)}</b></p>'


def _tolerantly(message: Json) -> _Message:
    def texts(source: Json, *names: str) -> list[str]:
        return [well_formed(as_text(source.get(name))) for name in names]

    content = [_Block(*texts(block, *_Block.__struct_fields__)) for block in blocks(message)]
    return _Message(
        as_text(message.get("role")), content, *texts(message, "model", "stopReason", "errorMessage")
    )
