"""What a model is told before the conversation: the system prompt and the tools."""

from msgspec import Struct

from resumo.session.jsonl import Json
from resumo.session.messages import text_of
from resumo.session.session import Session
from resumo.session.values import as_object, as_objects, as_text


class ToolSpec(Struct, frozen=True):
    name: str
    description: str = ""
    parameters: Json = {}
    """A JSON Schema."""


class Briefing(Struct, frozen=True):
    system_prompt: str = ""
    tools: tuple[ToolSpec, ...] = ()


def recorded_briefing(session: Session) -> Briefing:
    """The briefing that the session itself holds. Most hold none; pi's and sub-agents' do."""
    texts: list[str] = []
    sections: Json = {}
    tools: dict[str, ToolSpec] = {}
    for node in session.branch():
        if node.type == "session_init":
            entry = session.entry(node)
            texts = [as_text(entry.get("systemPrompt"))]
            tools = {tool.name: tool for tool in _tools(entry.get("tools"))}
        elif node.role == "system":  # the first is the whole prompt, later ones are changes to it
            message = session.message(node)
            texts.append(text_of(message))
            sections |= as_object(message.get("sections"))
            for tool in _tools(message.get("toolsRemoved")):
                tools.pop(tool.name, None)
            tools |= {tool.name: tool for tool in _tools(message.get("toolsAdded"))}
    parts = [*texts, *map(as_text, sections.values())]
    return Briefing("\n\n".join(filter(None, parts)), tuple(tools.values()))


def _tools(value: object) -> list[ToolSpec]:
    """Tools are listed by name alone or in full."""
    listed = (
        [{"name": item} if isinstance(item, str) else item for item in value] if type(value) is list else []
    )
    return [
        ToolSpec(
            as_text(tool.get("name")), as_text(tool.get("description")), as_object(tool.get("parameters"))
        )
        for tool in as_objects(listed)
    ]
