"""What a tool is. Built-in tools and those of extensions are the same thing."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from resumo.agent.approvals import Permission
from resumo.agent.artifacts import Artifacts
from resumo.agent.events import ToolOutput
from resumo.session.briefing import ToolSpec
from resumo.session.jsonl import Json
from resumo.session.session import Session
from resumo.settings import Settings


class ToolContext(Struct, frozen=True):
    cwd: Path
    session: Session
    artifacts: Artifacts
    settings: Settings


class ToolResult(Struct, frozen=True):
    text: str
    is_error: bool = False
    details: Json | None = None
    """Saved and drawn, but not sent to the model."""
    images: tuple[Json, ...] = ()
    """Image blocks."""


Outcome = ToolResult | str
Run = Callable[
    [Any, ToolContext], Outcome | Awaitable[Outcome] | AsyncGenerator[ToolOutput | ToolResult, None]
]
"""A plain function, which runs in a thread; a coroutine; or a generator of output that ends with the result."""


class Tool(Struct, frozen=True):
    name: str
    description: str
    parameters: Json | type[Struct]
    """A JSON Schema, and `run` gets a dict; or a struct, and `run` gets a checked instance of it."""
    run: Run
    permission: Callable[[Any, ToolContext], Permission | None] | None = None
    """What the user must allow before this call runs, if anything."""

    @property
    def spec(self) -> ToolSpec:
        if isinstance(self.parameters, dict):
            return ToolSpec(self.name, self.description, self.parameters)
        definitions = msgspec.json.schema(self.parameters)["$defs"]
        schema = definitions.pop(self.parameters.__name__)
        return ToolSpec(self.name, self.description, _inlined(schema, definitions))

    def parse(self, arguments: Json) -> object:
        """Raises `msgspec.ValidationError`. Lenient about types, since models send "5" for 5."""
        if isinstance(self.parameters, dict):
            return arguments
        return msgspec.convert(arguments, self.parameters, strict=False)


def _inlined(schema: Any, definitions: Json) -> Any:
    """Small local models follow a schema better without references and class names in it."""
    match schema:
        case {"$ref": str(reference)}:
            return _inlined(definitions[reference.rpartition("/")[2]], definitions)
        case dict():
            kept = {
                key: value for key, value in schema.items() if not (key == "title" and isinstance(value, str))
            }
            return {key: _inlined(value, definitions) for key, value in kept.items()}
        case list():
            return [_inlined(item, definitions) for item in schema]
    return schema
