"""The loop: ask the model, run its tools, repeat. Each message is on disk before the next step starts."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from resumo.agent.artifacts import BoundedOutput
from resumo.agent.calls import run_call, save_result
from resumo.agent.compaction import compact, is_nearly_full
from resumo.agent.events import Event, MessageSaved, Notice, TextDelta, ThinkingDelta
from resumo.agent.mentions import mention_entries
from resumo.agent.model import (
    ContextOverflow,
    Model,
    ModelError,
    Reply,
    Request,
    assistant_message,
    model_name,
)
from resumo.agent.shell import Command
from resumo.agent.state import AgentState
from resumo.agent.tool import ToolResult
from resumo.session.clock import now_ms
from resumo.session.context import context_messages, recorded_model, recorded_thinking_level
from resumo.session.jsonl import Json
from resumo.session.messages import model_change, text_block, tool_calls, user_message

Events = AsyncGenerator[Event, None]


async def run_turn(agent: AgentState, prompt: str | None, *, attached: str = "") -> Events:
    """Answer a prompt, or with None carry on from where the session stands.

    `attached` is sent along as it is: no `@path` in it is looked up. A request that fails is recorded and
    raises `ModelError`. Cancelling keeps the part of the reply that had arrived.
    """
    agent.require_model()
    queues = agent.queues
    event: Event
    record_choices(agent)
    if prompt is not None:
        for event in _save_prompt(agent, prompt, attached):
            yield event
        while queues.next_turn:
            yield _save_custom(
                agent, {"customType": "extension", "content": queues.next_turn[0], "display": True}
            )
            queues.next_turn.popleft()
    while True:
        calls: list[Json] = []
        async with aclosing(_reply(agent)) as events:
            async for event in events:
                if isinstance(event, MessageSaved):
                    calls = tool_calls(event.message)
                yield event
        async with aclosing(_run_calls(agent, calls)) as events:
            async for event in events:
                yield event
        waiting = queues.steering or (None if calls else queues.follow_up)
        if not calls and not waiting:
            return
        while waiting:
            saved = _save_prompt(agent, waiting[0])
            waiting.popleft()
            for event in saved:
                yield event
            waiting = queues.steering


def record_choices(agent: AgentState) -> None:
    """Bring the session's model and thinking level up to date with the agent's."""
    agent.writer.make_writable()
    if (model := agent.model) and recorded_model(agent.session) != model_name(model):
        agent.writer.append("model_change", model_change(model.provider, model.id))
    if recorded_thinking_level(agent.session) != agent.thinking:
        agent.writer.append("thinking_level_change", {"thinkingLevel": agent.thinking})


async def run_user_command(agent: AgentState, line: str, *, in_context: bool) -> Events:
    """Run a command that the user typed, and record it also if it is aborted."""
    output = BoundedOutput(agent.tool_context().artifacts, "bash")
    command = Command(line, agent.cwd, output)
    try:
        async with aclosing(command.run()) as pieces:
            async for piece in pieces:
                yield piece
    finally:
        message: Json = {"role": "bashExecution", "command": line, "output": output.finish()}
        message |= {} if command.exit_code is None else {"exitCode": command.exit_code}
        message |= {"cancelled": command.exit_code is None, "truncated": output.is_cut}
        message |= {"excludeFromContext": not in_context, "timestamp": now_ms()}
        agent.writer.append_message(message)
    yield MessageSaved(message)


def _save_prompt(agent: AgentState, prompt: str, attached: str = "") -> list[MessageSaved]:
    message = user_message("\n\n".join(filter(None, [prompt, attached])))
    agent.writer.append_message(message)
    return [
        MessageSaved(message),
        *(_save_custom(agent, file) for file in mention_entries(prompt, agent.cwd)),
    ]


def _save_custom(agent: AgentState, fields: Json) -> MessageSaved:
    agent.writer.append("custom_message", fields)
    return MessageSaved({"role": "custom", **fields})


async def _reply(agent: AgentState) -> Events:
    """One reply, after a compaction if the context is nearly full or the provider says that it is."""
    model = await agent.loaded_model()
    window = agent.window
    must_compact = agent.settings.auto_compact and is_nearly_full(agent, window)
    for may_retry in (agent.settings.auto_compact, False):
        if must_compact:
            async with aclosing(compact(agent, window=window, automatic=True)) as events:
                async for event in events:
                    yield event
        try:
            async with aclosing(_request(agent, model, record_overflow=not may_retry)) as events:
                async for event in events:
                    yield event
            return
        except ContextOverflow as overflow:
            if not may_retry:
                raise
            if overflow.window:
                agent.learned_windows[model_name(model)] = overflow.window
            must_compact, window = True, overflow.window or window // 2


async def _request(agent: AgentState, model: Model, *, record_overflow: bool) -> Events:
    messages = [message for _, message in context_messages(agent.session)]
    request = Request(agent.briefing(), messages, agent.thinking, agent.session.id)
    thinking: list[str] = []
    text: list[str] = []
    reply: Json | None = None

    def save_unfinished(stop_reason: str, error: str) -> None:
        content = [{"type": "thinking", "thinking": "".join(thinking)}] if thinking else []
        content += [text_block("".join(text))] if text else []
        agent.writer.append_message({**assistant_message(model, content, stop_reason), "errorMessage": error})

    try:
        async with aclosing(model.stream(request)) as events:
            async for event in events:
                if isinstance(event, Reply):
                    reply = event.message
                    continue
                if isinstance(event, TextDelta | ThinkingDelta):
                    (text if isinstance(event, TextDelta) else thinking).append(event.text)
                yield event
        if reply is None:
            raise ModelError("The model's stream ended without a reply.")
    except (asyncio.CancelledError, GeneratorExit):
        save_unfinished("aborted", "Aborted by the user.")
        raise
    except ModelError as error:
        if record_overflow or not isinstance(error, ContextOverflow):
            save_unfinished("error", str(error))
        raise
    agent.writer.append_message(reply)
    yield MessageSaved(reply)
    if reply.get("stopReason") == "length":
        yield Notice("The reply reached the model's output limit and was cut off.", "warning")


async def _run_calls(agent: AgentState, calls: list[Json]) -> Events:
    """One at a time, so that approvals and output do not interleave and steering can skip the rest."""
    for number, call in enumerate(calls):
        if number and agent.queues.steering:
            yield save_result(agent, call, ToolResult("Skipped: the user sent a new message.", is_error=True))
            continue
        async with aclosing(run_call(agent, call)) as events:
            async for event in events:
                yield event
