"""One pass over a rollout, which is a linear log, holding one response at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, TypedDict

from resumo.formats import parts
from resumo.formats.chain import Chain, Losses, Tip, converted_session
from resumo.formats.codex.facts import glance
from resumo.formats.codex.items import convert, item_messages, reply
from resumo.formats.codex.lineage import inherited_records, meta_in
from resumo.formats.codex.tools import judge
from resumo.formats.detect import head_records
from resumo.session.clock import to_ms
from resumo.session.jsonl import Damage, Json, skim_records
from resumo.session.messages import text_of, tool_calls
from resumo.session.session import Session
from resumo.session.usage import usage_field
from resumo.session.values import as_number, as_object, as_objects, as_text

_HEAD_RECORDS = 12
_KEPT_PROMPT_CHARACTERS = 80_000
"""Codex keeps about 20,000 tokens of the latest prompts beside a summary."""
_THINKING_LEVELS = ("minimal", "low", "medium", "high", "xhigh")
_ENCRYPTED = "Codex's summary is encrypted, so the messages that it stood for stay in the context instead."


class _Item(TypedDict, total=False):
    type: Any
    id: Any
    role: Any
    content: Any
    summary: Any
    encrypted_content: Any
    call_id: Any
    name: Any
    arguments: Any
    input: Any
    output: Any
    action: Any
    status: Any
    tools: Any
    result: Any
    revised_prompt: Any


class _Payload(_Item, total=False):
    model: Any
    effort: Any
    info: Any
    num_turns: Any
    message: Any
    replacement_history: Any


class _Record(_Item, total=False):
    """The bulk that is left out is in the events: whole copies of each tool's output."""

    timestamp: Any
    ordinal: Any
    payload: _Payload


class _Start(NamedTuple):
    """Where the context begins: its first entry, and the summary of what is older."""

    id: str
    summary: str = ""


def read(file: IO[bytes], path: Path) -> Session:
    head = list(islice(head_records(file, []), _HEAD_RECORDS))
    facts, meta = glance(head, [], path), meta_in(head)
    damage: list[Damage] = []
    if not meta:
        damage.append(Damage(1, "the header is missing; the entries were read without it"))
    file.seek(0)
    started = to_ms(meta.get("timestamp"))
    rollout = _Rollout(started, as_text(meta.get("model_provider")) or "openai")
    inherited = (record for _, _, record in inherited_records(meta, path, damage, _Record))
    own = (record for *_, record in skim_records(file, _Record, damage))
    entries = rollout.entries(chain(inherited, own), facts.title)
    return converted_session("codex", facts, started, entries, damage, rollout.losses)


class _Rollout:
    def __init__(self, started: int, provider: str) -> None:
        self.losses = Losses()
        self._chain = Chain(started)
        self._provider, self._model = provider, ""
        self._held: list[Json] = []
        """A reply and its results. They wait for the reply's usage, which may come after them."""
        self._calls: dict[str, Json] = {}
        """Those still without a result."""
        self._last_call_id = ""
        self._start = _Start(self._chain.next_id)
        self._turns: list[tuple[Tip, _Start, str]] = []
        """The prompts on the active branch, each after the state that a rollback returns to."""
        self._total: object = None
        self._early_usage: Json | None = None
        self._context_tokens = 0

    def entries(self, records: Iterable[Json], title: str | None) -> Iterator[Json]:
        for record in records:
            payload = as_object(record.get("payload"))
            match record.get("type"), payload.get("type"):
                case "event_msg", "token_count":
                    yield from self._count_tokens(as_object(payload.get("info")))
                case "event_msg", "turn_aborted":
                    yield from self._abort(to_ms(record.get("timestamp")))
                case "event_msg", "task_started":
                    yield from self._end_turn()
                case "event_msg", "thread_rolled_back":
                    yield from self._end_turn()
                    self._roll_back(int(as_number(payload.get("num_turns"))))
                case "turn_context", _:
                    yield from self._configure(payload)
                case "compacted", _:
                    yield from self._compact(payload, to_ms(record.get("timestamp")))
                case _:
                    for message in convert(record, self.losses):
                        yield from self._add(message)
        yield from self._end_turn()
        yield from self._chain.finish(title)

    def _add(self, message: Json) -> Iterator[Json]:
        if message["role"] == "assistant":
            for call in tool_calls(message):
                call["id"] = self._last_call_id = (
                    call["id"] or f"call_{self._chain.next_id}_{len(self._held)}"
                )
                self._calls[call["id"]] = call
            if len(self._held) == 1:
                parts.extend_reply(self._held[0], message)
                return
            yield from self._release()
            self._held = [message | {"provider": self._provider, "model": self._model}]
            if self._early_usage:
                self._held[0]["usage"], self._early_usage = self._early_usage, None
        elif message["role"] == "toolResult":
            message["toolCallId"] = message["toolCallId"] or self._last_call_id  # a web search has no id
            if call := self._calls.pop(message["toolCallId"], {}):
                message["toolName"] = call["name"]
                judge(call, message)
            if self._held:
                self._held.append(message)
            else:
                yield from self._chain.add_message(message)
        elif message["role"] == "custom" and self._held and self._last_call_id in self._calls:
            self._held.append(message)
        else:
            yield from self._end_turn()
            if message["role"] == "user":
                self._turns.append((self._chain.tip, self._start, text_of(message)[:_KEPT_PROMPT_CHARACTERS]))
            yield from self._chain.add_message(message)

    def _abort(self, time: int) -> Iterator[Json]:
        """No result may follow an aborted reply, so after calls the mark is a reply of its own."""
        mark = parts.interruption(reply()) | {"provider": self._provider, "timestamp": time}
        if not self._held:
            yield from self._chain.add_message(mark)
        elif len(self._held) == 1 and not tool_calls(self._held[0]):
            self._held[0] = parts.interruption(self._held[0])
        else:
            self._held.append(mark)

    def _release(self) -> Iterator[Json]:
        held, self._held = self._held, []
        for message in held[:1] + sorted(held[1:], key=lambda later: later["role"] != "toolResult"):
            yield from self._chain.add_message(message)

    def _end_turn(self) -> Iterator[Json]:
        yield from self._release()
        yield from self._spend_aside()

    def _count_tokens(self, info: Json) -> Iterator[Json]:
        """Some versions give a response's count before its items, and all of them repeat counts."""
        total, last = info.get("total_token_usage"), as_object(info.get("last_token_usage"))
        if not last or total == self._total:
            return
        self._total = total
        given, cached, output = (
            int(as_number(last.get(key))) for key in ("input_tokens", "cached_input_tokens", "output_tokens")
        )
        usage = usage_field(input=max(given - cached, 0), output=output, cache_read=cached)
        if not usage["totalTokens"]:
            return
        self._context_tokens = usage["totalTokens"]
        if self._held and not self._held[0]["usage"]["totalTokens"]:
            self._held[0]["usage"] = usage
        else:
            yield from self._spend_aside()
            self._early_usage = usage

    def _spend_aside(self) -> Iterator[Json]:
        """Tokens that no reply accounts for, such as a compaction's."""
        if self._early_usage:
            spender = {"kind": "other", "provider": self._provider, "model": self._model}
            yield self._chain.add("usage", {**spender, "usage": self._early_usage})
            self._early_usage = None

    def _configure(self, context: Json) -> Iterator[Json]:
        self._model = as_text(context.get("model")) or self._model
        effort = context.get("effort")
        level = effort if effort in _THINKING_LEVELS else "off" if effort == "none" else None
        tip = self._chain.tip
        if (self._provider, self._model) != tip.model or level not in (None, tip.thinking_level):
            yield from self._release()
            yield from self._chain.use_model(self._provider, self._model)
            yield from self._chain.use_thinking_level(level or tip.thinking_level)

    def _roll_back(self, count: int) -> None:
        if count > 0 and self._turns:
            self._chain.tip, start, _ = self._turns[-count:][0]
            self._start = start if self._chain.tip.id else _Start(self._chain.next_id)
            del self._turns[-count:]

    def _compact(self, payload: Json, time: int) -> Iterator[Json]:
        yield from self._end_turn()
        text, history = as_text(payload.get("message")), as_objects(payload.get("replacement_history"))
        facts = {"tokensBefore": self._context_tokens, "timestamp": time}
        if not text and (not history or any(item.get("type") == "compaction" for item in history)):
            self.losses["encrypted summaries"] += 1
            # Only the latest compaction counts, so this one takes over what the context began with.
            mark = parts.summary(f"{self._start.summary}\n\n{_ENCRYPTED}".lstrip())
            yield from self._chain.add_message(mark | facts | {"firstKeptEntryId": self._start.id})
            return
        self._start = _Start(self._chain.next_id, text)
        yield from self._chain.add_message(parts.summary(text) | facts)
        # What Codex kept is in the history already, so it is repeated for the model alone.
        kept = [text_of(message) for item in history for message in item_messages(item, self.losses)]
        if kept := [said for said in (kept if history else self._latest_prompts()) if said and said != text]:
            yield from self._chain.add_message(
                parts.injected("\n\n".join(["Kept from before the summary:", *kept]))
            )

    def _latest_prompts(self) -> list[str]:
        prompts, room = [], _KEPT_PROMPT_CHARACTERS
        for *_, prompt in reversed(self._turns):
            if (room := room - len(prompt)) < 0:
                break
            prompts.append(prompt)
        return prompts[::-1]
