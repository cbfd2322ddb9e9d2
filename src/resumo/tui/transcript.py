"""Messages as text for the terminal. Everything from a session passes through `inert` here."""

from resumo.agent.events import Notice
from resumo.cells import fitted
from resumo.session.context import ancestry
from resumo.session.jsonl import Json
from resumo.session.messages import blocks, message_of, text_of, tool_calls
from resumo.session.prose import call_subject, execution_notes
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_number, as_object, as_objects, as_text
from resumo.terminal_text import inert, inert_but_coloured, one_line
from resumo.tui.paint import Style, paint, uses_colour
from resumo.tui.streaming import MarkdownStream

_OUTPUT_LINES, _DIFF_LINES, _COMMAND_LINES, _PROMPT_LINES = 6, 40, 40, 60
_REPLY_CHARS = 20_000
_NOTICE_STYLES: dict[str, Style] = {"info": "dim", "warning": "yellow", "error": "red"}
_TODO_MARKS = {"completed": "✓", "in_progress": "▸", "abandoned": "✗"}


def draw_tail(session: Session, width: int, height: int) -> list[str]:
    """The last screenful of the active branch. What comes before is only counted, so it is never decoded."""
    drawn: list[str] = []
    lines = 0
    for node in ancestry(session.tree.leaf):
        if lines >= height:
            if earlier := sum(1 for older in ancestry(node) if older.role):
                drawn.append(paint(f"… {earlier:,} earlier messages. /tree and /export show them.", "dim"))
            break
        if (message := message_of(session.entry(node))) and (
            text := _draw_stored(session, node, message, width)
        ):
            drawn.append(text)
            lines += text.count("\n") + 2
    return drawn[::-1]


def _draw_stored(session: Session, node: Node, message: Json, width: int) -> str:
    """A result is drawn under its call, as it is while the turn runs."""
    if message["role"] != "toolResult":
        return draw_message(message, width)
    asker = next((above for above in ancestry(node) if above.role in ("assistant", "user")), None)
    calls = tool_calls(session.message(asker)) if asker else []
    call = next((call for call in calls if call.get("id") == message.get("toolCallId")), {})
    return "\n".join(
        filter(None, [draw_call(call or {"name": node.tool}, width), draw_result(message, width)])
    )


def draw_message(message: Json, width: int) -> str:
    """Empty for a message that is not shown. Tool calls are drawn when they run, not with their reply."""
    match message["role"]:
        case "user":
            images = ["[image]" for block in blocks(message) if block.get("type") == "image"]
            lines = _clipped(inert("\n".join([text_of(message), *images])).strip().split("\n"), _PROMPT_LINES)
            return paint("› ", "cyan", "bold") + paint("\n  ".join(lines), "bold")
        case "assistant":
            parts = [_draw_block(block, width) for block in blocks(message)]
            return "\n\n".join(filter(None, [*parts, _draw_ending(message)]))
        case "toolResult":
            return draw_result(message, width)
        case "bashExecution" | "pythonExecution":
            mark = "!!" if message.get("excludeFromContext") else "!"
            command = one_line(as_text(message.get("command") or message.get("code")), 500)
            output = "\n".join([as_text(message.get("output")).rstrip(), *execution_notes(message)])
            return f"{paint(mark, 'yellow', 'bold')} {paint(command, 'bold')}\n" + draw_output(
                output, width, _COMMAND_LINES
            )
        case "compactionSummary":
            tokens = int(as_number(message.get("tokensBefore")))
            return _draw_summary(f"Compacted {tokens:,} tokens into a summary", message, width)
        case "branchSummary":
            return _draw_summary("Summary of the branch that was left", message, width)
        case "custom" if message.get("display"):
            if path := as_text(as_object(message.get("details")).get("path")):
                return paint(f"  attached {one_line(path)}", "dim")
            return paint(f"[{one_line(as_text(message.get('customType')))}]\n", "dim") + draw_output(
                text_of(message), width
            )
    return ""


def draw_markdown(text: str, width: int) -> str:
    from resumo.tui.markdown import (
        render_markdown,
    )  # rich takes 40 ms to import, and a new session draws none

    return render_markdown(text, width)


def draw_thinking(text: str, width: int) -> str:
    lines = [fitted(line, 2 * width) for line in text.strip().split("\n") if line.strip()]
    return paint("\n".join(_clipped(lines, 3)), "dim", "italic")


def draw_call(call: Json, width: int) -> str:
    name = one_line(as_text(call.get("name")), 40)
    return f"{paint('●', 'cyan')} {paint(name, 'bold')} {fitted(call_subject(call), 2 * width)}".rstrip()


def draw_result(result: Json, width: int) -> str:
    details, text = as_object(result.get("details")), text_of(result)
    if result.get("isError"):
        return draw_output(text, width, rail="red")
    if diff := as_text(details.get("diff")):
        lines = _clipped(inert(diff).expandtabs(4).split("\n"), _DIFF_LINES)
        styles: dict[str, Style] = {"+": "green", "-": "red"}
        return "\n".join(f"  {paint(line[: 2 * width], styles.get(line[:1], 'dim'))}" for line in lines)
    if "phases" in details:
        return "\n".join(f"  {line}" for line in draw_todos(as_objects(details["phases"]), width - 2))
    if as_text(result.get("toolName")).lower() == "read" and (count := text.count("\n")) > 1:
        return draw_output(f"{count + (not text.endswith(chr(10))):,} lines", width)
    return draw_output(text, width)


def draw_output(text: str, width: int, limit: int = _OUTPUT_LINES, *, rail: Style = "dim") -> str:
    """The last lines of a command's output. Its colours stay, and end with each line."""
    text = text.strip("\n")
    before = text.count("\n") + 1 - limit
    shown = [paint(f"… {before:,} more above", "dim")] if before > 0 else []
    for line in text.rsplit("\n", limit)[-limit:]:
        line = line.rstrip("\r").rpartition("\r")[2]  # a progress bar's last state
        plain = inert(line[: 8 * width]).expandtabs(4)
        if len(plain) > 2 * width:
            shown.append(paint(plain[: 2 * width] + "…", "dim"))
        elif "\x1b" in line and uses_colour():
            shown.append(inert_but_coloured(line[: 8 * width]).expandtabs(4) + "\x1b[0m")
        else:
            shown.append(paint(plain, "dim"))
    return "\n".join(f"  {paint('│', rail)} {line}" for line in shown)


def draw_todos(phases: list[Json], width: int) -> list[str]:
    lines = []
    for phase in phases:
        if len(phases) > 1:
            lines.append(paint(fitted(as_text(phase.get("name")), width), "dim", "bold"))
        for task in as_objects(phase.get("tasks")):
            status = as_text(task.get("status"))
            line = f"{_TODO_MARKS.get(status, '○')} {fitted(as_text(task.get('content')), width - 3)}"
            lines.append(paint(line, "cyan" if status == "in_progress" else "dim"))
    return lines


def draw_notice(notice: Notice) -> str:
    return paint(inert(notice.text), _NOTICE_STYLES[notice.level])


def _draw_block(block: Json, width: int) -> str:
    match block:
        case {"type": "text", "text": str(text)} if len(text) > _REPLY_CHARS:
            stream = MarkdownStream()
            last = [piece for piece, _ in stream.feed(text) + stream.finish()][-5:]
            ending = [draw_markdown(piece[-_REPLY_CHARS:], width) for piece in last]
            return "\n\n".join([paint("… The start of this long reply is in /export.", "dim"), *ending])
        case {"type": "text", "text": str(text)} if text.strip():
            return draw_markdown(text, width)
        case {"type": "thinking", "thinking": str(thinking)}:
            return draw_thinking(thinking, width)
    return ""


def _draw_ending(reply: Json) -> str:
    match reply.get("stopReason"):
        case "aborted":
            return paint("Aborted", "yellow")
        case "error":
            return paint(one_line(as_text(reply.get("errorMessage")), 400) or "Failed", "red")
    return ""


def _draw_summary(heading: str, message: Json, width: int) -> str:
    return f"{paint(f'── {heading}', 'cyan')}\n{draw_thinking(as_text(message.get('summary')), width)}"


def _clipped(lines: list[str], limit: int) -> list[str]:
    return lines if len(lines) <= limit + 1 else [*lines[:limit], f"… {len(lines) - limit:,} more lines"]
