"""Drives a live session with a scripted model."""

from resumo import LiveSession, MessageSaved, ScriptedModel, ScriptedReply, build_context
from resumo.runtime.ui import Unattended
from resumo.session.messages import text_of


class Answering(Unattended):
    """A user who gives these answers to approvals, in order, and says no after that."""

    def __init__(self, *decisions):
        super().__init__()
        self.decisions, self.asked = list(decisions), []

    async def approve(self, permission):
        self.asked.append(permission)
        return self.decisions.pop(0) if self.decisions else "no"


def scripted(*replies, ref=None, window=200_000, **options):
    return LiveSession(ref, model=ScriptedModel(replies, context_window=window), **options)


def calling(name, /, **arguments):
    return ScriptedReply(calls=[(name, arguments)])


async def ask(live, prompt):
    """Run a turn and return the messages that it saved."""
    return [event.message async for event in live.prompt(prompt) if isinstance(event, MessageSaved)]


async def use_tool(name, /, ui=None, **arguments):
    """The result of one call, in a session of its own. Everything is allowed unless a `ui` is given."""
    async with scripted(calling(name, **arguments), "done", auto_approve=ui is None, ui=ui) as live:
        result = (await ask(live, "go"))[2]
    return {**result, "text": text_of(result)}


def conversation(session):
    return [text_of(message) or message["role"] for message in build_context(session).messages]


def notices(live):
    return "\n".join(notice.text for notice in live.ui.notices)
