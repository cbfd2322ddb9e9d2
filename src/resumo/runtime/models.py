"""Which model a live session talks to."""

from resumo.agent.events import Notice
from resumo.agent.model import Model, model_name
from resumo.agent.providers.choice import default_model_name, make_model
from resumo.agent.state import AgentState
from resumo.errors import ResumoError, UsageError
from resumo.session.context import recorded_model, recorded_thinking_level
from resumo.settings import THINKING_LEVELS, Settings, ThinkingLevel


class Models:
    """Makes models by name. A base URL serves only the provider that it was given with.

    So a model's name from a session file can never send a key to an address that was meant for another.
    """

    def __init__(self, settings: Settings, named: str | None, base_url: str | None) -> None:
        self._settings = settings
        pairs = (settings.model, settings.base_url), (named, base_url)
        self._addresses = {(name or "local").partition("/")[0]: url for name, url in pairs if url}

    def make(self, name: str) -> Model:
        base_url = self._addresses.get(name.partition("/")[0])
        return make_model(name, base_url=base_url, context_window=self._settings.context_window)

    def is_available(self, name: str) -> bool:
        try:
            self.make(name)
        except ResumoError:
            return False
        return True

    def restore(self, agent: AgentState) -> Notice | None:
        """Take the session's model if it is available, else keep the agent's, else the default; and say so."""
        recorded = recorded_model(agent.session)
        if agent.model and model_name(agent.model) == recorded:
            return None
        if recorded and self.is_available(recorded):
            agent.model = self.make(recorded)
            return None
        try:
            if agent.model is None and (default := self._settings.model or default_model_name()):
                agent.model = self.make(default)
        except ResumoError as error:
            return Notice(str(error), "warning")
        if not recorded:
            return None
        instead = f"Using {model_name(agent.model)}." if agent.model else "Choose one with /model to go on."
        return Notice(f"The session's model {recorded} is not available. {instead}", "warning")


def restored_thinking_level(agent: AgentState) -> ThinkingLevel:
    recorded = recorded_thinking_level(agent.session)
    known = [level for level in THINKING_LEVELS if level == recorded]
    return "xhigh" if recorded == "max" else known[0] if known else agent.settings.thinking


def parse_thinking_level(text: str) -> ThinkingLevel:
    for level in THINKING_LEVELS:
        if level == text:
            return level
    raise UsageError(f'Unknown thinking level "{text}". Use one of {", ".join(THINKING_LEVELS)}.')
