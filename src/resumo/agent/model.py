"""What the loop needs from a model. Messages are in the session's own shape."""

from collections.abc import AsyncGenerator
from typing import Protocol

from msgspec import Struct

from resumo.agent.events import Notice, TextDelta, ThinkingDelta
from resumo.errors import ResumoError
from resumo.session.briefing import Briefing
from resumo.session.clock import now_ms
from resumo.session.jsonl import Json
from resumo.session.messages import untimed_reply
from resumo.settings import ThinkingLevel

UNPARSED = "INVALID_JSON"
"""The only key of a call's arguments when they are no JSON object. It holds what the model wrote."""


class Request(Struct, frozen=True):
    briefing: Briefing
    messages: list[Json]
    """The context as the session holds it, whatever state that is in."""
    thinking: ThinkingLevel = "off"
    session_id: str = ""
    """Lets a provider route requests with the same prefix to the same cache."""


class Reply(Struct, frozen=True):
    """The last event of a stream: a whole assistant message, ready to be saved."""

    message: Json


ModelEvent = TextDelta | ThinkingDelta | Notice | Reply


class ModelError(ResumoError):
    """A request failed for good. The message is one line."""


class ContextOverflow(ModelError):
    """The provider says that the history does not fit the model's window."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window
        """The real window, if the provider named it."""


class Model(Protocol):
    @property
    def provider(self) -> str: ...

    @property
    def id(self) -> str: ...

    @property
    def api(self) -> str:
        """The wire protocol, by the name that assistant messages record."""

    @property
    def context_window(self) -> int:
        """In tokens. It may be an estimate until `load` has run."""

    def load(self) -> None:
        """Do the slow set-up, such as imports. It blocks, and may be called again and from any thread."""

    def stream(self, request: Request) -> AsyncGenerator[ModelEvent, None]:
        """Ends with a `Reply` or raises `ModelError`. Cancelling the task that reads it stops the request."""


def model_name(model: Model) -> str:
    return f"{model.provider}/{model.id}"


def assistant_message(model: Model, content: list[Json], stop_reason: str) -> Json:
    reply = untimed_reply(content, stop_reason, api=model.api, provider=model.provider, model=model.id)
    return reply | {"timestamp": now_ms()}
