"""Text that the user typed while the agent was at work."""

from resumo.formats.claude.records import messages_in
from resumo.formats.claude.steps import Place, Step, Thread
from resumo.formats.glance import first_prompt
from resumo.session.jsonl import Json
from resumo.session.messages import text_of


class TypedAhead:
    """Replays the `queue-operation` records, so that each queued prompt is in the thread once."""

    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self._waiting: list[tuple[str, Place]] = []
        self._delivered: dict[str, tuple[Step, Place]] = {}

    def follow(self, record: Json, place: Place) -> None:
        """A prompt that is removed from the queue was given to the model mid-turn, often with no record."""
        named = text_of(record).strip()  # older versions name the text only when it is added
        match record.get("operation"):
            case "enqueue" if text := first_prompt(messages_in(record)):
                self._waiting.append((text, place))
            case "dequeue":
                del self._waiting[:1]
            case "remove" if self._waiting:
                queued = self._take(named or self._waiting[0][0])
                if queued and record.get("reason") != "pulled_back":
                    self._deliver(*queued)
            case "popOne" if self._waiting:  # taken back into the editor
                self._take(named or self._waiting[-1][0])
            case "popAll":
                self._waiting.clear()

    def _take(self, text: str) -> tuple[str, Place] | None:
        position = next((at for at, queued in enumerate(self._waiting) if queued[0] == text), None)
        return None if position is None else self._waiting.pop(position)

    def _deliver(self, text: str, place: Place) -> None:
        if step := self._thread.leaf:
            step.places.append(place)
            self._delivered[text] = step, place

    def forget(self, text: str, *, delivered: bool) -> None:
        """The prompt has a record of its own, so the queue's copy is not needed."""
        text = text.strip()
        if not self._take(text) and delivered and text in self._delivered:
            step, place = self._delivered.pop(text)
            step.places.remove(place)

    def finish(self) -> None:
        """Keep what was typed even if the session ended before it was sent."""
        for queued in self._waiting:
            self._deliver(*queued)
