"""Text that the user typed while the agent was at work."""

from msgspec import Struct

from resumo.formats.claude.records import messages_in
from resumo.formats.claude.steps import Place, Step, Thread
from resumo.formats.glance import first_prompt
from resumo.session.jsonl import Json
from resumo.session.messages import text_of


class _Queued(Struct, frozen=True):
    text: str
    place: Place
    typed_during: Step | None


class TypedAhead:
    """Replays the `queue-operation` records, so that each queued prompt is in the thread once."""

    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self._waiting: list[_Queued] = []
        self._delivered: dict[str, tuple[Step, Place]] = {}

    def follow(self, record: Json, place: Place) -> None:
        """A prompt that is removed from the queue was given to the model mid-turn, often with no record."""
        named = text_of(record).strip()  # older versions name the text only when it is added
        match record.get("operation"):
            case "enqueue" if text := first_prompt(messages_in(record)):
                self._waiting.append(_Queued(text, place, self._thread.leaf))
            case "dequeue":
                del self._waiting[:1]
            case "remove" if self._waiting:
                queued = self._take(named or self._waiting[0].text)
                if queued and record.get("reason") != "pulled_back":
                    self._deliver(queued)
            case "popOne" if self._waiting:  # taken back into the editor
                self._take(named or self._waiting[-1].text)
            case "popAll":
                self._waiting.clear()

    def _take(self, text: str) -> _Queued | None:
        position = next((at for at, queued in enumerate(self._waiting) if queued.text == text), None)
        return None if position is None else self._waiting.pop(position)

    def _deliver(self, queued: _Queued) -> None:
        if step := self._thread.leaf:
            step.places.append(queued.place)
            self._delivered[queued.text] = step, queued.place

    def forget(self, record: Json, *, delivered: bool) -> None:
        """The prompt has a record of its own, so the queue's copy is not needed."""
        if not (self._waiting or delivered):
            return
        text = first_prompt(messages_in(record))
        if not self._take(text) and delivered and text in self._delivered:
            step, place = self._delivered.pop(text)
            step.places.remove(place)

    def finish(self) -> None:
        """What was never sent is kept as a branch of its own, where no model takes it for an instruction."""
        steps = self._thread.steps
        for queued in self._waiting:
            steps.append(Step(len(steps), queued.typed_during, [queued.place], is_unsent=True))
