"""The `bash` tool."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from msgspec import Meta, Struct

from resumo.agent.approvals import Permission
from resumo.agent.artifacts import BoundedOutput
from resumo.agent.events import ToolOutput
from resumo.agent.shell import Command
from resumo.agent.tool import Tool, ToolContext, ToolResult


class Arguments(Struct):
    command: str
    timeout: (
        Annotated[float, Meta(description="Seconds. Give it for a command that needs minutes.")] | None
    ) = None


async def bash(arguments: Arguments, context: ToolContext) -> AsyncGenerator[ToolOutput | ToolResult, None]:
    output = BoundedOutput(context.artifacts, "bash")
    command = Command(
        arguments.command, context.cwd, output, arguments.timeout or context.settings.bash_timeout
    )
    try:
        async with aclosing(command.run()) as pieces:
            async for piece in pieces:
                yield piece
    finally:
        text = output.finish().removesuffix("\n") or "(no output)"
    failure = command.stopped or (
        f"Command exited with code {command.exit_code}" if command.exit_code else ""
    )
    yield ToolResult(
        f"{text}\n\n{failure}" if failure else text, bool(failure), {"exitCode": command.exit_code}
    )


BASH = Tool(
    "bash",
    "Run a bash command in the project directory and get its output. It has no terminal and no input.",
    Arguments,
    bash,
    lambda arguments, _: Permission("run commands", arguments.command),
)
