"""The active branch as Markdown to read, with the history before each compaction."""

import re
from collections.abc import Iterator

from resumo.session.jsonl import Json
from resumo.session.messages import blocks, message_of, text_of
from resumo.session.prose import call_subject, execution_text, fenced, value_text
from resumo.session.session import Session
from resumo.session.values import as_object, as_objects, as_text
from resumo.terminal_text import inert, one_line

_FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})", re.MULTILINE)
# A code span, to be left alone; or the start of raw HTML, of an image, or of a link that would run a script.
_LIVE = re.compile(
    r"(``[^\n]{1,500}?``|`[^`\n]+`|\\.)|<(?!https?:)(?=[\w/!?])|(?<=!)\[|(?<=\])\((?!https?:|[\w./#-]*\))"
)


def markdown_parts(session: Session) -> Iterator[str]:
    """Blocks of Markdown, to be joined with blank lines."""
    yield f"# {_inline(session.title or 'Session')}"
    facts = [as_text(session.header.get("timestamp"))[:10], session.cwd, session.id]
    yield _inline(" · ".join(filter(None, facts)))
    for warning in session.warnings:
        yield f"> **Damage:** {_inline(warning)}"
    speaker = ""
    for entry in session.entries(session.branch()):
        if not (message := message_of(entry)):
            continue
        if message["role"] == "user" or (message["role"] == "assistant" and speaker != "assistant"):
            yield f"## {message['role'].capitalize()}"
        speaker = speaker if message["role"] == "toolResult" else message["role"]
        yield from (inert(part) for part in _message(message) if part)


def _message(message: Json) -> Iterator[str]:
    match message["role"]:
        case "user" | "assistant":
            yield from map(_block, blocks(message))
            if (reason := message.get("stopReason")) in ("error", "aborted"):
                yield f"> **{reason.capitalize()}** {_inline(as_text(message.get('errorMessage')))}".rstrip()
        case "toolResult":
            outcome = "Error" if message.get("isError") else "Result"
            diff = as_text(as_object(message.get("details")).get("diff"))
            parts = [fenced(text_of(message)), fenced(diff, "diff") if diff else ""]
            parts += [_block(block) for block in blocks(message) if block.get("type") == "image"]
            yield _folded(
                f"{outcome} of {as_text(message.get('toolName'))}", "\n\n".join(filter(None, parts))
            )
        case "bashExecution" | "pythonExecution":
            yield from ("## Command", execution_text(message))
        case "branchSummary" | "compactionSummary" as role:
            yield f"## {role.removesuffix('Summary').capitalize()} summary"
            yield _prose(as_text(message.get("summary")))
        case "fileMention":
            for file in as_objects(message.get("files")):
                yield _folded(as_text(file.get("path")), fenced(as_text(file.get("content"))))
        case role:
            yield _folded(as_text(message.get("customType")) or role, fenced(text_of(message)))


def _block(block: Json) -> str:
    match block:
        case {"type": "text", "text": str(text)}:
            return _prose(text)
        case {"type": "thinking", "thinking": str(thinking)} if thinking.strip():
            return _folded("Thinking", _prose(thinking))
        case {"type": "image"}:
            return "*[Image]*"
        case {"type": "toolCall"}:
            arguments = block.get("arguments")
            named = as_object(arguments) or {"input": arguments or ""}
            listing = "\n".join(f"{name}: {value_text(value)}" for name, value in named.items())
            return _folded(f"{as_text(block.get('name'))} {call_subject(block)}", fenced(listing))
    return ""


def _folded(summary: str, body: str) -> str:
    label = one_line(summary, 120).replace("&", "&amp;").replace("<", "&lt;")
    return f"<details><summary>{label}</summary>\n\n{body}\n\n</details>"


def _inline(text: str) -> str:
    return re.sub(r"[\\`*_<\[\]&]", r"\\\g<0>", one_line(text, 1000))


def _prose(text: str) -> str:
    """Keep a message's own Markdown, but with HTML shown as typed, no image fetched and no fence left open."""
    text = inert(text)
    parts, position = [], 0
    while opening := _FENCE.search(text, position):
        fence = opening[1]
        closing = re.compile(rf"\n[ \t]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE).search(text, opening.end())
        parts.append(_defused(text[position : opening.start()]))
        position = closing.end() if closing else len(text)
        parts.append(text[opening.start() : position] + ("" if closing else f"\n{opening[0]}"))
    return "".join([*parts, _defused(text[position:])])


def _defused(text: str) -> str:
    return _LIVE.sub(lambda found: found[1] or f"\\{found[0]}", text)
