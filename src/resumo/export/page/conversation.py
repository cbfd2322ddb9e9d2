"""Renders a session piece by piece, and gathers the index by which the script finds its way."""

from collections.abc import Iterator

from msgspec import Struct

from resumo.export.page.pieces import pieces_of
from resumo.export.page.transcript import Transcript
from resumo.formats.page import part
from resumo.formats.subagents import SUBAGENT, stored_subagents
from resumo.session.jsonl import Json, encode
from resumo.session.session import Session
from resumo.session.tree import Node
from resumo.session.values import as_text


class Rendered(Struct):
    position: int
    active: bool
    html: str


class _Subagent(Struct):
    number: int
    html: str
    calls: list[str]


class Conversation:
    """Entries are known by their position in the file. Sub-agents from other files come after them."""

    def __init__(self, session: Session) -> None:
        self.transcript = Transcript()
        self.subagent_parts: list[bytes] = []
        self._session = session
        self._pieces: list[Json] = []
        self._subagents: dict[str, list[_Subagent]] = {}
        for number, data in enumerate(stored_subagents(session), len(session.tree.nodes)):
            entry = {"type": "custom", "customType": SUBAGENT, "data": data}
            self.subagent_parts.append(part("subagent", encode(entry) + b"\n", number))
            own = Transcript()
            rendered = _Subagent(number, own.entry(number, entry), own.calls)
            self._subagents.setdefault(as_text(data.get("toolCallId")), []).append(rendered)

    def render(self, branch: list[Node]) -> Iterator[Rendered]:
        """The pieces of `branch` come first."""
        session, transcript = self._session, self.transcript
        number_of = {node: number for number, node in enumerate(session.tree.nodes)}
        for position, piece in enumerate(pieces_of(session.tree, branch)):
            if piece.parent != position - 1:
                transcript.speaker = None
            numbers = [number_of[node] for node in piece.nodes]
            html = [
                transcript.node(number, session, node)
                for number, node in zip(numbers, piece.nodes, strict=True)
                if node.role != "toolResult"
            ]
            for subagent in self._take_subagents(transcript.calls):
                numbers.append(subagent.number)
                html.append(subagent.html)
            transcript.calls.clear()
            self._pieces.append({"parent": piece.parent, "entries": numbers})
            yield Rendered(position, piece.active, "".join(html))
        if unclaimed := list(self._take_subagents(list(self._subagents))):  # they go below the leaf
            leaf = len(number_of) - 1
            holders = (position for position, piece in enumerate(self._pieces) if leaf in piece["entries"])
            self._pieces.append({"parent": next(holders, -1), "entries": [each.number for each in unclaimed]})
            yield Rendered(len(self._pieces) - 1, False, "".join(each.html for each in unclaimed))

    def index(self) -> Json:
        """Complete once all is rendered."""
        nodes = self._session.tree.nodes
        return {
            "ids": [node.id for node in nodes],
            "pieces": self._pieces,
            "prompts": self.transcript.prompts,
            "models": [model for model in self.transcript.models if model],
            "labels": list(self._session.labels().items()),
            "usage": {
                number: (node.usage.tokens if node.role == "assistant" else 0, node.usage.cost.total)
                for number, node in enumerate(nodes)
                if node.usage
            },
        }

    def _take_subagents(self, calls: list[str]) -> Iterator[_Subagent]:
        """Those that the calls started, each followed by those that it started in turn."""
        for call in calls if self._subagents else ():
            for subagent in self._subagents.pop(call, []):
                yield subagent
                yield from self._take_subagents(subagent.calls)
