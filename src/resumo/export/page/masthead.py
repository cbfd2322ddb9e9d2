"""What stands above the conversation: the title, a line of facts, damage, the system prompt and tools."""

import time
from collections.abc import Iterable

import msgspec

from resumo.export.page.prose import escape
from resumo.session.briefing import Briefing, ToolSpec
from resumo.session.clock import to_ms
from resumo.session.jsonl import encode
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_number, as_text

_AGENT_NAMES = {"pi": "pi", "omp": "oh-my-pi", "claude": "Claude Code", "codex": "Codex"}


def masthead(
    session: Session, branch: list[Node], title: str, models: Iterable[str], briefing: Briefing
) -> str:
    origin = " · ".join(filter(None, [_AGENT_NAMES.get(session.agent), session.cwd]))
    facts = "".join(f"<li>{fact}</li>" for fact in _facts(session, branch, models))
    return (
        f'<header class="masthead"><p class="origin">{escape(origin)}</p><h1>{escape(title)}</h1>'
        f'<ul class="facts">{facts}</ul>{_damage(session.warnings)}{_briefing(briefing)}</header>'
    )


def _facts(session: Session, branch: list[Node], models: Iterable[str]) -> Iterable[str]:
    if start := to_ms(stamp := as_text(session.header.get("timestamp"))):
        day = time.strftime("%d %b %Y", time.gmtime(start / 1000)).lstrip("0")
        yield f'<time datetime="{escape(stamp)}" title="{escape(stamp)}">{day}</time>'
    yield f'<span id="models">{escape(", ".join(filter(None, models)))}</span>'
    yield _count([node.role for node in branch].count("user"), "turn")
    if messages := [node for node in branch if node.role]:
        first, last = (
            to_ms(entry.get("timestamp")) for entry in session.entries([messages[0], messages[-1]])
        )
        if first and last - first >= 1000:
            yield _duration((last - first) // 1000)
    usage = session.usage()
    if as_number(usage.tokens):
        split = (
            f"{usage.input:,} input, {usage.output:,} output, "
            f"{usage.cache_read:,} read from the cache, {usage.cache_write:,} written to it"
        )
        yield f'<span title="{split}">{_rounded(usage.tokens)} tokens</span>'
    if cost := usage.cost.total:
        yield f"${cost:,.2f}" if cost >= 0.01 else "&lt; $0.01"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _duration(seconds: int) -> str:
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86400
    if days:
        return f"{days} d {hours % 24} h"
    if hours:
        return f"{hours} h {minutes % 60} min"
    return f"{minutes} min" if minutes else f"{seconds} s"


def _rounded(number: int) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "K")):
        if number >= size:
            return f"{number / size:.1f}".removesuffix(".0") + letter
    return str(number)


def _damage(warnings: list[str]) -> str:
    if not warnings:
        return ""
    items = "".join(f"<li>{escape(warning)}</li>" for warning in warnings)
    return f'<div class="damage"><b>Not all of the file could be read as written</b><ul>{items}</ul></div>'


def _briefing(briefing: Briefing) -> str:
    html = ""
    if prompt := escape(briefing.system_prompt):
        html += f"<details><summary>System prompt</summary><pre>\n{prompt}</pre></details>"
    if briefing.tools:
        tools = "".join(map(_tool, briefing.tools))
        html += f"<details><summary>{_count(len(briefing.tools), 'tool')}</summary><dl>{tools}</dl></details>"
    return f'<div class="briefing">{html}</div>' if html else ""


def _tool(tool: ToolSpec) -> str:
    parameters = ""
    if tool.parameters:
        compact = encode(tool.parameters).decode()
        schema = compact if "\\ud" in compact else msgspec.json.format(compact)  # it refuses lone surrogates
        parameters = f"<details><summary>Parameters</summary><pre>{escape(schema)}</pre></details>"
    return f"<dt>{escape(tool.name)}</dt><dd>{escape(tool.description)}{parameters}</dd>"
