"""One quick pass that sorts a transcript's records into a tree of steps, and keeps none of their bodies.

Claude Code's own links do not make a conversation: a response is spread over several records, and each
parallel call forks the chain. Once a response and all that answers it are one step, only rewinds fork it.
"""

from typing import IO, Any, TypedDict

from resumo.formats import parts
from resumo.formats.chain import Losses
from resumo.formats.claude.facts import TITLE_FIELDS
from resumo.formats.claude.order import parents_first
from resumo.formats.claude.steps import Place, Step, Thread
from resumo.formats.claude.tags import SHELL_OUTPUT
from resumo.formats.claude.typed_ahead import TypedAhead
from resumo.session.jsonl import Damage, Json
from resumo.session.messages import blocks, text_of
from resumo.session.values import as_object, as_text


class _Block(TypedDict, total=False):
    type: str
    text: str
    id: str
    tool_use_id: str


class _Message(TypedDict, total=False):
    id: str
    content: str | list[_Block]


class _Attachment(TypedDict, total=False):
    type: str
    prompt: str | list[_Block]


class _Record(TypedDict, total=False):
    type: str
    subtype: str
    uuid: str
    parentUuid: str | None
    logicalParentUuid: str | None
    sessionId: str
    agentId: str
    forkedFrom: Any
    cwd: str
    timestamp: str
    isSidechain: bool
    isMeta: bool
    isCompactSummary: bool
    compactMetadata: Any
    message: _Message
    attachment: _Attachment
    operation: str
    reason: str
    content: str | list[_Block]
    customTitle: str
    aiTitle: str
    lastPrompt: str
    summary: str
    leafUuid: str


_Position = tuple[Thread, Step | None]


class Outline:
    def __init__(self, file: IO[bytes], damage: list[Damage], losses: Losses) -> None:
        self.main = Thread({})
        self.sidechains: list[Thread] = []
        self.titles: list[Json] = []
        self.positions: dict[str, _Position] = {}
        """By a record's uuid, what its children continue."""
        self._damage, self._losses = damage, losses
        self._latest: dict[bool, tuple[int, _Position]] = {}  # line and position, by `isSidechain`
        self._responses: dict[str, Step] = {}
        self._calls: dict[str, Step] = {}
        self._boundary: Json = {}
        self._typed_ahead = TypedAhead(self.main)

        for place, record in parents_first(file, _Record, damage):
            kind = as_text(record.get("type"))
            if as_text(record.get("uuid")):
                self._add(record, kind, place)
            elif kind == "queue-operation":
                self._typed_ahead.follow(record, place)
            elif kind in TITLE_FIELDS:
                self.titles.append(record)
            elif kind in ("user", "assistant"):
                damage.append(Damage(place.line, "a message without an id, skipped"))
        self._typed_ahead.finish()

    def _add(self, record: Json, kind: str, place: Place) -> None:
        thread, step = self._parent_of(record, place.line)
        if "cwd" not in thread.first:
            thread.first = record
        if earlier := self.positions.get(record["uuid"]):
            if kind != "progress":
                self._losses["records that repeat an earlier id"] += 1
            step = _later(step, earlier[1]) if earlier[0] is thread else step
        elif kind == "assistant":
            step = self._add_response(record, place, thread, step)
        elif kind == "user":
            step = self._add_from_user(record, place, thread, step)
        elif kind == "attachment" or record.get("subtype") == "local_command":
            if as_object(record.get("attachment")).get("type") == "queued_command":
                self._typed_ahead.forget(record, delivered=True)
            step = self._add_aside(place, thread, step)
        elif record.get("subtype") == "compact_boundary":
            self._boundary = as_object(record.get("compactMetadata"))
        elif kind not in ("system", "progress"):
            parts.lose(self._losses, "records", record)
        self.positions[record["uuid"]] = thread, step
        self._latest[thread is not self.main] = place.line, (thread, step)

    def _parent_of(self, record: Json, line: int) -> _Position:
        named = as_text(record.get("parentUuid") or record.get("logicalParentUuid"))
        aside = bool(record.get("isSidechain"))
        known = self.positions.get(named)
        if known and aside == (known[0] is not self.main):
            return known
        compacts = record.get("subtype") == "compact_boundary" or record.get("isCompactSummary")
        broken = named and not known
        previous_line, previous = self._latest.get(aside, (0, None))
        if broken and not compacts:
            outcome = f"joined to line {previous_line}" if previous else "taken as the start"
            self._damage.append(Damage(line, f"its parent is missing; {outcome}"))
        if previous and (broken or compacts or (known and not aside)):
            return previous
        if not aside:
            return self.main, None
        self.sidechains.append(Thread(record))
        return self.sidechains[-1], None

    def _begin(self, place: Place, thread: Thread, parent: Step | None, *, is_aside: bool = False) -> Step:
        step = Step(len(thread.steps), parent, [place])
        thread.steps.append(step)
        if not is_aside or parent is thread.leaf:
            thread.leaf = step
        return step

    def _add_response(self, record: Json, place: Place, thread: Thread, parent: Step | None) -> Step:
        message = as_object(record.get("message"))
        response_id = as_text(message.get("id"))
        step = self._responses.get(response_id)
        # The links are asked too, since some gateways give every response the same id.
        if response_id and step and parent and parent in (step, step.parent):
            step.places.append(place)
        else:
            step = self._responses[response_id] = self._begin(place, thread, parent)
        for block in blocks(message):
            if block.get("type") == "tool_use":
                step.has_calls = True
                self._calls[as_text(block.get("id"))] = step
        return step

    def _add_from_user(self, record: Json, place: Place, thread: Thread, parent: Step | None) -> Step | None:
        message = as_object(record.get("message"))
        for block in blocks(message):
            caller = self._calls.get(as_text(block.get("tool_use_id")))
            if block.get("type") == "tool_result" and caller and _holds(thread, caller):
                caller.places.append(place)
                return _later(parent, caller)
        if record.get("isCompactSummary"):
            return self._add_compaction(place, thread, parent)
        if record.get("isMeta"):
            return self._add_aside(place, thread, parent)
        text = text_of(message)
        if parent and text.startswith(SHELL_OUTPUT):
            parent.places.append(place)
            return parent
        if thread is self.main:
            self._typed_ahead.forget(record, delivered=False)
        thread.prompt = thread.prompt or text
        return self._begin(place, thread, parent)

    def _add_aside(self, place: Place, thread: Thread, parent: Step | None) -> Step:
        """Context that arrives while tools run stays with their step, whichever call it hangs from."""
        if parent and parent.has_calls:
            parent.places.append(place)
            return parent
        return self._begin(place, thread, parent, is_aside=True)

    def _add_compaction(self, place: Place, thread: Thread, parent: Step | None) -> Step:
        step = self._begin(place, thread, parent)
        step.tokens_before = self._boundary.get("preTokens")
        match self._boundary:
            case {"preservedSegment": {"headUuid": str(head), "tailUuid": str(tail)}}:
                pass
            case {"preservedMessages": {"uuids": [str(head), *_] as uuids}}:
                tail = as_text(uuids[-1])
            case _:
                head = tail = ""
        if head in self.positions:
            step.first_kept = self.positions[head][1]
            self.positions[tail] = thread, step  # what follows the preserved part follows the summary
        self._boundary = {}
        return step


def _holds(thread: Thread, step: Step) -> bool:
    return step.number < len(thread.steps) and thread.steps[step.number] is step


def _later(one: Step | None, other: Step | None) -> Step | None:
    return one if other is None or (one and one.number > other.number) else other
