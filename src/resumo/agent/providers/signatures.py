"""The JSON that sessions keep in a block's signature, laid out as pi and xcsh have it."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from pydantic_ai.messages import ThinkingPart


class MessageItem(Struct, omit_defaults=True):
    """Names a piece of text to OpenAI's Responses API."""

    v: int = 0
    id: Annotated[str, Meta(pattern="^msg[A-Za-z0-9_-]{1,61}$")] | None = None
    phase: str | None = None


class Summary(Struct, tag_field="type", tag="summary_text"):
    text: str


class ReasoningItem(Struct, tag_field="type", tag="reasoning"):
    """Thinking, as OpenAI's Responses API gives it and wants it back."""

    id: Annotated[str, Meta(pattern="^rs[A-Za-z0-9_-]{1,62}$")]
    encrypted_content: Annotated[str, Meta(min_length=1)]
    summary: list[Summary] = []


class ReasoningDetail(Struct, omit_defaults=True):
    """Thinking, as OpenRouter gives it and wants it back."""

    type: Literal["reasoning.text", "reasoning.summary", "reasoning.encrypted"]
    id: str | None = None
    format: str | None = None
    index: int | None = None
    text: str | None = None
    summary: str | None = None
    signature: str | None = None
    data: str | None = None

    @classmethod
    def of(cls, part: ThinkingPart) -> Self:
        details = part.provider_details or {}
        detail = cls(details["type"], part.id, details.get("format"), details.get("index"))
        match detail.type:
            case "reasoning.text":
                detail.text, detail.signature = part.content, part.signature
            case "reasoning.summary":
                detail.summary = part.content
            case "reasoning.encrypted":
                detail.data = part.signature
        return detail

    def to_part(self) -> ThinkingPart:
        return ThinkingPart(
            self.text or self.summary or "",
            id=self.id,
            signature=(self.data or "") if self.type == "reasoning.encrypted" else self.signature,
            provider_name="openrouter",
            provider_details={"type": self.type, "format": self.format, "index": self.index},
        )
