"""`/tree` and `/branch`."""

import asyncio
from collections.abc import Iterator

from resumo.errors import ResumoError
from resumo.session.messages import message_of, text_of, tool_calls
from resumo.session.prose import call_subject
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_text
from resumo.tui.app import App
from resumo.tui.dialogs import Line, Menu, Option, Question

_SPEAKERS = {"user": "you", "assistant": "agent", "bashExecution": "!"}
_SUMMARIES = {"compaction": "compacted", "branch_summary": "branch summary"}
_MAX_INDENT = 8


async def branch_command(app: App, _: str) -> None:
    app.live.work.require_idle()
    session = app.live.session
    prompts = [
        Option(node, text_of(session.message(node))) for node in session.branch() if node.role == "user"
    ]
    if not prompts:
        raise ResumoError("No prompts to branch from yet.")
    if node := await app.screen.ask(Menu("New session from before this prompt", prompts, len(prompts) - 1)):
        text = await app.live.branch(node)
        app.redraw_session()
        app.say("Branched to a new session")
        app.take_back([text])


async def tree_command(app: App, _: str) -> None:
    live = app.live
    live.work.require_idle()
    if not (node := await _choose_node(app)):
        return
    is_prompt = node.role == "user"  # choosing a prompt means asking it differently
    target = node.parent if is_prompt else _after_results(live.session, node)
    on_the_way = live.session.branch()
    left = on_the_way[on_the_way.index(target) + 1 :] if target in on_the_way else on_the_way
    if target in on_the_way and not any(each.role for each in left):
        app.say("Already at this point")
        return
    text = text_of(live.session.message(node))
    question = Question("Summarise the branch that you leave?", ["yes", "no"])
    if (answer := await app.screen.ask(question) if live.agent.model else "no") is None:
        return
    summarise = answer == "yes"
    with app.status.showing("Summarising..." if summarise else "Moving..."):
        await live.move(target, summarise=summarise)
    app.redraw_session()
    app.say("Moved to the chosen point. The other branch is still in /tree.")
    app.take_back([text] if is_prompt else [])


async def _choose_node(app: App) -> Node | None:
    """Ctrl+L labels the selected entry and comes back to the tree."""
    selected_id = None
    while True:
        session = app.live.session
        with app.status.showing("Reading..."):
            options = await asyncio.to_thread(list, _outline(session))
        if not options:
            raise ResumoError("No messages yet.")
        active = set(session.branch())
        wanted = [
            n
            for n, row in enumerate(options)
            if (row.value.id == selected_id if selected_id else row.value in active)
        ]
        menu = Menu("Enter moves here, Ctrl+L labels", options, wanted[-1] if wanted else 0)
        labelling: list[Node | None] = []

        @menu.keys.add("c-l")
        def label(_: object, menu: Menu[Node] = menu, labelling: list[Node | None] = labelling) -> None:
            labelling.append(menu.selection)
            menu.close(menu.selection)

        node = await app.screen.ask(menu)
        if not (node and labelling):
            return node
        selected_id = node.id
        text = await app.screen.ask(Line("Label (empty clears it): ", session.labels().get(node.id, "")))
        if text is not None:
            app.live.agent.writer.append("label", {"targetId": node.id, "label": text.strip()})


def _outline(session: Session) -> Iterator[Option[Node]]:
    """Prompts, replies and summaries, depth first. A line of talk stays in one column until it branches."""
    children: dict[Node | None, list[Node]] = {}
    labels, active = session.labels(), set(session.branch())
    everything = session.tree.children()
    walk: list[tuple[Node, Node | None]] = [(root, None) for root in reversed(everything.get(None, []))]
    while walk:
        node, above = walk.pop()
        if node.role in _SPEAKERS or node.type in _SUMMARIES or node.id in labels:
            children.setdefault(above, []).append(node)
            above = node
        walk += [(child, above) for child in reversed(everything.get(node, []))]

    def below(parent: Node | None, indent: str) -> list[tuple[Node, str, str]]:
        nodes = children.get(parent, [])
        if len(nodes) == 1:
            return [(nodes[0], indent, indent)]
        indent = indent[-3 * _MAX_INDENT :]
        marks = [("├─ ", "│  ")] * (len(nodes) - 1) + [("└─ ", "   ")]
        return [
            (node, indent + lead, indent + rest) for node, (lead, rest) in zip(nodes, marks, strict=False)
        ][::-1]

    rows = below(None, "")
    while rows:
        node, lead, indent = rows.pop()
        label = f"[{labels[node.id]}] " if node.id in labels else ""
        yield Option(node, label + _describe(session, node), lead + ("• " if node in active else "  "))
        rows += below(node, indent)


def _describe(session: Session, node: Node) -> str:
    message = message_of(session.entry(node)) or {}
    calls = [f"{as_text(call.get('name'))} {call_subject(call)[:200]}" for call in tool_calls(message)]
    text = text_of(message) or as_text(message.get("summary") or message.get("command")) or ", ".join(calls)
    speaker = _SPEAKERS.get(node.role) or _SUMMARIES.get(node.type) or node.role or node.type
    return f"{speaker}: {text or as_text(message.get('errorMessage'))}"


def _after_results(session: Session, node: Node) -> Node:
    """A reply and the results of its calls are one point of the conversation."""
    children = session.tree.children()
    last = following = node
    while (below := children.get(following)) and (following := below[0]).role in ("toolResult", ""):
        if following.role:
            last = following
        elif following.type != "custom":
            break
    return last
