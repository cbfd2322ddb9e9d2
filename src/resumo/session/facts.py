"""A session's facts as a few lines of text, for `resumo show` and `/session`."""

from collections import Counter

from resumo.session.context import recorded_model, recorded_thinking_level
from resumo.session.session import Session
from resumo.session.values import as_text
from resumo.terminal_text import one_line


def facts(session: Session) -> str:
    nodes, branch, usage = session.tree.nodes, session.branch(), session.usage()
    kinds = Counter(node.role or node.type for node in branch)
    tips = len(nodes) - len({node.parent for node in nodes} - {None})
    rows = {
        "Title": session.title,
        "Id": session.id,
        "File": str(session.path or "none"),
        "Project": session.cwd,
        "Started": as_text(session.header.get("timestamp")),
        "Forked from": as_text(session.header.get("parentSession")),
        "Model": recorded_model(session),
        "Thinking": recorded_thinking_level(session) or "off",
        "Entries": f"{len(nodes):,}"
        + (f" on {tips:,} branches, {len(branch):,} on this one" if tips > 1 else ""),
        "Messages": f"{kinds['user']:,} user, {kinds['assistant']:,} assistant, {kinds['toolResult']:,} tool",
        "Compactions": f"{kinds['compaction']:,}" if kinds["compaction"] else "",
        "Tokens": f"{usage.input:,} in, {usage.output:,} out, "
        f"{usage.cache_read:,} from cache, {usage.cache_write:,} to cache",
        "Cost": f"${usage.cost.total:,.4f}",
        "Damage": f"{len(session.damage):,} found" if session.damage else "none",
    }
    return "\n".join(f"{name:13}{one_line(value, 1000)}" for name, value in rows.items() if value)
