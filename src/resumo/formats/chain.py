"""Turns the messages of another agent's file into linked version 3 entries."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct, structs

from resumo.formats.glance import Glance
from resumo.session.clock import to_iso
from resumo.session.header import VERSION, with_title
from resumo.session.jsonl import Damage, Json
from resumo.session.messages import model_change
from resumo.session.reading import session_from
from resumo.session.session import Agent, Session

Losses = Counter[str]
"""How many of each kind of thing could not be converted."""


class Tip(Struct, frozen=True):
    """The end of a branch, and the settings in force there."""

    id: str | None = None
    model: tuple[str, str] = ("", "")
    """Provider and id."""
    thinking_level: str = ""


class Chain:
    """Makes entries below `tip`, which a reader moves to start another branch.

    Ids count up from 1, so they are the same each time a file is read.
    """

    def __init__(self, time: int = 0) -> None:
        self.tip = Tip()
        self.time = time
        """The last time that was known, in Unix milliseconds. It stands in for a missing one."""
        self.next_id = "00000001"
        self._count = 0

    def add(self, kind: str, fields: Json) -> Json:
        tip, own = self.tip, self.next_id
        self.tip = Tip(own, tip.model, tip.thinking_level)
        self._count += 1
        self.next_id = f"{self._count + 1:08x}"
        return {"type": kind, "id": own, "parentId": tip.id, "timestamp": to_iso(self.time), **fields}

    def add_message(self, message: Json) -> Iterator[Json]:
        """The message's entry, after a change of model if it is a reply from another one."""
        self.time = message["timestamp"] = message.get("timestamp") or self.time
        role = message["role"]
        if role in ("custom", "compactionSummary"):
            fields = {key: value for key, value in message.items() if key not in ("role", "timestamp")}
            if role == "custom":
                yield self.add("custom_message", fields)
            else:  # a compaction that names itself keeps nothing older
                yield self.add("compaction", {"firstKeptEntryId": self.next_id, **fields})
            return
        if role == "assistant":
            message["model"] = message["model"] or self.tip.model[1]
            yield from self.use_model(message["provider"], message["model"])
        yield self.add("message", {"message": message})

    def use_model(self, provider: str, model: str) -> Iterator[Json]:
        if model and (provider, model) != self.tip.model:
            self.tip = structs.replace(self.tip, model=(provider, model))
            yield self.add("model_change", model_change(provider, model))

    def use_thinking_level(self, level: str) -> Iterator[Json]:
        if level != self.tip.thinking_level:
            self.tip = structs.replace(self.tip, thinking_level=level)
            yield self.add("thinking_level_change", {"thinkingLevel": level})

    def finish(self, title: str | None) -> Iterator[Json]:
        """Record the title. The last entry is the leaf, so this also makes the tip's branch active."""
        if title or (self._count and self.tip.id != f"{self._count:08x}"):
            yield self.add("session_info", {"name": title or ""})


def converted_session(
    agent: Agent, facts: Glance, started: int, entries: Iterable[Json], damage: list[Damage], losses: Losses
) -> Session:
    """`damage` and `losses` may go on filling while `entries` is consumed."""
    header = {"type": "session", "version": VERSION, "id": facts.id, "timestamp": to_iso(started)}
    header |= {"cwd": facts.cwd} | ({"parentSession": facts.parent} if facts.parent else {})
    session = session_from(chain([with_title(header, facts.title, "auto")], entries))
    session.agent = agent
    session.damage[:0] = sorted(damage, key=lambda found: found.line or 0)
    session.damage += [Damage(None, f"not converted: {kind} ({count})") for kind, count in losses.items()]
    return session
