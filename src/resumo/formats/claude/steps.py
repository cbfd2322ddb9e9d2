"""The units that a transcript is sorted into. They say where their records are, and hold no bodies."""

from msgspec import Struct

from resumo.session.jsonl import Json


class Place(Struct, frozen=True, gc=False):
    line: int
    start: int
    size: int


class Step(Struct, eq=False):
    """A prompt, a compaction, or a response with its results."""

    number: int
    parent: "Step | None"
    places: list[Place]
    has_calls: bool = False
    is_unsent: bool = False
    """A prompt that was still in the queue when the session ended."""
    tokens_before: object = None
    first_kept: "Step | None" = None
    """For a compaction, where the history that it preserves begins."""


class Thread:
    """The conversation of the main agent or of one sub-agent. Parents come before their children."""

    def __init__(self, first: Json) -> None:
        self.first = first
        self.prompt = ""
        self.steps: list[Step] = []
        self.leaf: Step | None = None
