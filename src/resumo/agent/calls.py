"""Runs one tool call to its saved result."""

import asyncio
import inspect
from collections.abc import AsyncGenerator
from contextlib import aclosing

import msgspec

from resumo.agent.artifacts import bounded
from resumo.agent.events import Event, MessageSaved, ToolOutput, ToolStarted
from resumo.agent.model import UNPARSED
from resumo.agent.state import AgentState
from resumo.agent.tool import ToolContext, ToolResult
from resumo.errors import EXTENSION_FAULTS, describe
from resumo.session.jsonl import Json, encode
from resumo.session.messages import text_block, tool_result
from resumo.threads import in_background

_KEPT_ON_ABORT = 8000


async def run_call(agent: AgentState, call: Json) -> AsyncGenerator[Event, None]:
    """Whatever the tool does, and also on an abort, the call gets a result in the session."""
    context = agent.tool_context()
    result = ToolResult("The tool gave no result.", is_error=True)
    output = ""
    try:
        yield ToolStarted(call)
        async with aclosing(_attempt(agent, call, context)) as steps:
            async for step in steps:
                if isinstance(step, ToolOutput):
                    output = (output + step.text)[-_KEPT_ON_ABORT:]
                    yield step
                else:
                    encode(step)  # fails here, and not when it is saved, if it is not JSON
                    result = step
    except (asyncio.CancelledError, GeneratorExit):
        save_result(agent, call, ToolResult(f"{output}\n\nAborted by the user.".lstrip(), is_error=True))
        raise
    except EXTENSION_FAULTS as error:  # a tool's failure is for the model to handle
        result = ToolResult(describe(error), is_error=True)
    text = bounded(result.text, context.artifacts, call["name"])
    yield save_result(agent, call, msgspec.structs.replace(result, text=text))


def save_result(agent: AgentState, call: Json, result: ToolResult) -> MessageSaved:
    content = [text_block(result.text), *result.images]
    message = tool_result(call, content, is_error=result.is_error, details=result.details)
    agent.writer.append_message(message)
    return MessageSaved(message)


async def _attempt(
    agent: AgentState, call: Json, context: ToolContext
) -> AsyncGenerator[ToolOutput | ToolResult, None]:
    if not (tool := agent.tools.get(call["name"])):
        yield ToolResult(
            f"There is no tool {call['name']}. Use one of: {', '.join(agent.tools)}.", is_error=True
        )
        return
    if UNPARSED in call["arguments"]:
        yield ToolResult("Invalid arguments: they are not a whole JSON object.", is_error=True)
        return
    try:
        arguments = tool.parse(call["arguments"])
    except msgspec.ValidationError as error:
        yield ToolResult(f"Invalid arguments: {error}", is_error=True)
        return
    permission = tool.permission(arguments, context) if tool.permission else None
    if permission and not await agent.approvals.allows(permission):
        yield ToolResult(f"Refused: the user has not allowed you to {permission.action}.", is_error=True)
        return
    # For a coroutine or a generator this only makes the object, which then runs here on the loop.
    outcome = await asyncio.wrap_future(in_background(lambda: tool.run(arguments, context)))
    if isinstance(outcome, AsyncGenerator):
        async with aclosing(outcome):
            async for step in outcome:
                yield step
        return
    result = await outcome if inspect.isawaitable(outcome) else outcome
    yield result if isinstance(result, ToolResult) else ToolResult(str(result))
