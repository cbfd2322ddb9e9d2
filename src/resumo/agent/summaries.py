"""Has the model summarise messages, in as many steps as its window needs."""

from collections.abc import Iterator
from contextlib import aclosing

from resumo.agent.history import as_plain_messages
from resumo.agent.model import ContextOverflow, Model, ModelError, Reply, Request
from resumo.agent.state import AgentState
from resumo.session.briefing import Briefing
from resumo.session.context import ancestry
from resumo.session.jsonl import Json
from resumo.session.messages import message_of, text_of, tool_calls, user_message
from resumo.session.prose import value_text
from resumo.session.tree import Node
from resumo.session.usage import add_usage_fields

_SYSTEM_PROMPT = """\
You write the hand-over note for a coding session. The agent that reads it will see nothing else of these turns.
Cover, under short headings: the user's goals and constraints, in their own words where that matters; what was done;
what was decided and why; the files and commands involved; errors that are still open; and the next steps.
Keep paths, names and error text exact. Do not answer or continue the conversation: reply with the note alone."""

_TOOL_TEXT_CHARS = 2000
_SMALLEST_STEP_CHARS = 2000


async def summarise(model: Model, messages: list[Json], *, window: int, focus: str = "") -> tuple[str, Json]:
    """The summary, and the usage of the requests that made it."""
    rest = "\n\n".join(_transcript(messages))
    step = window * 3 // 2  # in characters: under half of the window for code and English
    summary, usages = "", []
    while rest or not summary:
        parts = [f"<note-so-far>\n{summary}\n</note-so-far>"] if summary else []
        parts.append(f"<conversation>\n{rest[:step]}\n</conversation>")
        parts.append("Bring the note up to date." if summary else "Write the note.")
        parts += [f"Give most care to this: {focus}"] if focus else []
        try:
            reply = await _ask(model, "\n\n".join(parts))
        except ContextOverflow:
            if (step := min(step, len(rest)) // 2) < _SMALLEST_STEP_CHARS:
                raise
            continue
        if not (summary := text_of(reply).strip()):
            raise ModelError("The model wrote an empty summary, so the history was left as it is.")
        usages.append(reply["usage"])
        rest = rest[step:]
    return summary, add_usage_fields(usages)


async def summarise_branch(agent: AgentState, target: Node | None) -> Json | None:
    """The fields of a `branch_summary` for what a move to `target` leaves behind, if that holds any message."""
    shared = set(ancestry(target))
    left = [node for node in agent.session.branch() if node not in shared]
    if not (messages := list(filter(None, map(message_of, agent.session.entries(left))))):
        return None
    model = await agent.loaded_model()
    summary, usage = await summarise(model, messages, window=agent.window)
    return {"fromId": target.id if target else "root", "summary": summary, "usage": usage}


async def _ask(model: Model, prompt: str) -> Json:
    async with aclosing(model.stream(Request(Briefing(_SYSTEM_PROMPT), [user_message(prompt)]))) as events:
        replies = [event.message async for event in events if isinstance(event, Reply)]
    return replies[0] if replies else {}


def _transcript(messages: list[Json]) -> Iterator[str]:
    """What people and the model said goes in whole; of tool traffic only the two ends."""
    for message in as_plain_messages(messages):
        text = text_of(message)
        if message["role"] == "toolResult":
            yield f"[result of {message.get('toolName')}]\n{_clipped(text)}"
        elif text:
            yield f"[{message['role']}]\n{text}"
        for call in tool_calls(message):
            yield f"[call to {call.get('name')}]\n{_clipped(value_text(call.get('arguments')))}"


def _clipped(text: str) -> str:
    half = _TOOL_TEXT_CHARS // 2
    return text if len(text) <= _TOOL_TEXT_CHARS else f"{text[:half]}\n[...]\n{text[-half:]}"
