"""Everything that the loop works with."""

import asyncio
from collections import deque
from pathlib import Path

from msgspec import Struct, field

from resumo.agent.approvals import Approvals
from resumo.agent.artifacts import Artifacts
from resumo.agent.model import Model, model_name
from resumo.agent.system_prompt import system_prompt
from resumo.agent.tool import Tool, ToolContext
from resumo.errors import ResumoError
from resumo.session.briefing import Briefing
from resumo.session.header import artifact_folder
from resumo.session.session import Session
from resumo.session.writer import SessionWriter
from resumo.settings import Settings, ThinkingLevel
from resumo.threads import in_background

NO_MODEL = (
    "No model is set. Choose one with --model or /model PROVIDER/ID, or put ANTHROPIC_API_KEY, "
    "OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY in the environment."
)


class Queues(Struct):
    """Messages that wait for the model."""

    steering: deque[str] = field(default_factory=deque)
    """Delivered after the current tool."""
    follow_up: deque[str] = field(default_factory=deque)
    """Delivered when the turn would end."""
    next_turn: deque[str] = field(default_factory=deque)
    """From extensions, delivered with the user's next prompt."""


class AgentState(Struct):
    writer: SessionWriter
    cwd: Path
    settings: Settings
    approvals: Approvals
    tools: dict[str, Tool]
    model: Model | None = None
    thinking: ThinkingLevel = "off"
    queues: Queues = field(default_factory=Queues)
    learned_windows: dict[str, int] = {}
    """By model name: what a provider named as the window when it refused a request."""

    @property
    def window(self) -> int:
        model = self.require_model()
        return self.learned_windows.get(model_name(model), model.context_window)

    @property
    def session(self) -> Session:
        return self.writer.session

    def require_model(self) -> Model:
        if self.model is None:
            raise ResumoError(NO_MODEL)
        return self.model

    async def loaded_model(self) -> Model:
        """Once it has loaded, `window` is no longer a guess."""
        model = self.require_model()
        await asyncio.wrap_future(in_background(model.load))
        return model

    def briefing(self) -> Briefing:
        return Briefing(system_prompt(self.cwd), tuple(tool.spec for tool in self.tools.values()))

    def tool_context(self) -> ToolContext:
        self.writer.make_writable()  # or output could land in the artifact folder of a session that is only read
        path = self.writer.path
        return ToolContext(self.cwd, self.session, Artifacts(path and artifact_folder(path)), self.settings)
