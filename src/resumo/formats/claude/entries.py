"""The second pass over a transcript: decodes one step at a time and makes its entries."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from resumo.formats import parts
from resumo.formats.chain import Chain, Losses, Tip, converted_session
from resumo.formats.claude.details import Tasks, details_of
from resumo.formats.claude.facts import best_title, identify
from resumo.formats.claude.outline import Outline
from resumo.formats.claude.records import convert
from resumo.formats.claude.sidechains import SidechainFiles
from resumo.formats.claude.steps import Step, Thread
from resumo.formats.subagents import SUBAGENT, UNREADABLE
from resumo.session.clock import to_ms
from resumo.session.jsonl import Damage, Json, records_in
from resumo.session.messages import tool_calls
from resumo.session.reading import open_for_reading
from resumo.session.session import Session
from resumo.session.usage import add_usage_fields
from resumo.session.values import as_number, as_object, as_text

_MAX_NESTING = 8


def read(file: IO[bytes], path: Path) -> Session:
    damage: list[Damage] = []
    losses = Losses()
    transcript = _Transcript(file, SidechainFiles(path), damage, losses, depth=0)
    outline, first = transcript.outline, transcript.thread.first
    title = best_title(outline.titles, outline.positions)
    facts = identify(first, path, title=title, is_subagent=transcript.thread is not outline.main)
    started = to_ms(first.get("timestamp"))
    return converted_session("claude", facts, started, transcript.all_entries(title), damage, losses)


class _Transcript:
    def __init__(
        self, file: IO[bytes], files: SidechainFiles, damage: list[Damage], losses: Losses, *, depth: int
    ) -> None:
        self.outline = Outline(file, damage, losses)
        self._inline = [thread for thread in self.outline.sidechains if thread.steps]
        # A sub-agent's own file has nothing but a sidechain.
        self.thread = (
            self.outline.main if self.outline.main.steps or not self._inline else self._inline.pop(0)
        )
        self._file, self._files, self._damage, self._losses, self._depth = file, files, damage, losses, depth

    def all_entries(self, title: str | None) -> Iterator[Json]:
        chain = Chain(to_ms(self.thread.first.get("timestamp")))
        yield from self._entries(self.thread.steps, self.thread.leaf, chain)
        while self._inline:  # their call is not in the file, as with Claude Code's own warm-up
            yield _subagent_entry(chain, {}, self._branch(self._inline.pop(0)))
        yield from chain.finish(title)

    def _branch(self, thread: Thread) -> list[Json]:
        steps, step = [], thread.leaf
        while step:
            steps.append(step)
            step = step.parent
        self._depth += 1
        entries = list(self._entries(steps[::-1], thread.leaf, Chain(to_ms(thread.first.get("timestamp")))))
        self._depth -= 1
        return entries

    def _entries(self, steps: list[Step], leaf: Step | None, chain: Chain) -> Iterator[Json]:
        """Leaves the chain's tip at `leaf`."""
        ends: dict[Step | None, tuple[Tip, Tasks]] = {None: (Tip(), {})}
        first_ids: dict[Step | None, str] = {}
        for step in steps:
            chain.tip, tasks = ends[step.parent]
            first_ids[step] = chain.next_id
            messages, shown = self._messages(step)
            calls = {call["id"]: call for message in messages[:1] for call in tool_calls(message)}
            for message in messages:
                if message["role"] == "toolResult" and (call := calls.get(message["toolCallId"])):
                    details, tasks = details_of(call, message, shown[call["id"]], tasks)
                    message |= {"toolName": call["name"]} | ({"details": details} if details else {})
                elif message["role"] == "compactionSummary":
                    message["tokensBefore"] = int(as_number(step.tokens_before))
                    if step.first_kept in first_ids:
                        message["firstKeptEntryId"] = first_ids[step.first_kept]
                yield from chain.add_message(message)
            for call in calls.values():
                if entries := self._delegated(call, as_text(shown.get(call["id"], {}).get("agentId"))):
                    yield _subagent_entry(chain, call, entries)
            if step.is_unsent:
                yield chain.add("label", {"targetId": chain.tip.id, "label": "queued, never sent"})
            ends[step] = chain.tip, tasks
        chain.tip = ends[leaf][0]

    def _messages(self, step: Step) -> tuple[list[Json], dict[str, Json]]:
        """The step's messages in the order that providers want, and each result's `toolUseResult`."""
        replies, results = [], []
        others: list[Json] = []
        shown = {}
        for place in step.places:
            line = os.pread(self._file.fileno(), place.size, place.start)
            for _, _, record in records_in(line, place.line, self._damage):
                for message in convert(record, self._losses):
                    if record.get("type") == "assistant":
                        replies.append(message)
                    elif message["role"] == "toolResult":
                        results.append(message)
                        shown[message["toolCallId"]] = as_object(record.get("toolUseResult"))
                    elif _is_output_of(message, others[-1:]):
                        others[-1]["output"] = message["output"]
                    else:
                        others.append(message)
        for piece in replies[1:]:
            parts.extend_reply(replies[0], piece)
            replies[0]["usage"] = piece["usage"]  # each piece repeats it, and early ones undercount
        return replies[:1] + results + others, shown

    def _delegated(self, call: Json, agent_id: str) -> list[Json]:
        """The entries of the sub-agent that a call started. Without a result, it is known by its prompt."""
        prompt = as_text(call["arguments"].get("prompt")) if call["name"] in ("Task", "Agent") else ""
        if not (prompt or agent_id):
            return []
        if self._depth >= _MAX_NESTING:
            self._losses[f"sub-agents nested more than {_MAX_NESTING} deep"] += 1
            return []
        for thread in self._inline:
            if thread.prompt == prompt or (agent_id and thread.first.get("agentId") == agent_id):
                self._inline.remove(thread)
                return self._branch(thread)
        path = self._files.take(agent_id, prompt)
        return self._from_file(path) if path else []

    def _from_file(self, path: Path) -> list[Json]:
        damage: list[Damage] = []
        try:
            with open_for_reading(path) as file:
                transcript = _Transcript(file, self._files, damage, self._losses, depth=self._depth)
                entries = transcript._branch(transcript.thread)
        except OSError:
            self._damage.append(UNREADABLE)
            return []
        self._damage += [Damage(None, f"{path.name}, {found}") for found in damage]
        return entries


def _is_output_of(message: Json, before: list[Json]) -> bool:
    """A command that the user ran and its output are two records."""
    awaited = any(earlier["role"] == "bashExecution" and not earlier["output"] for earlier in before)
    return awaited and message["role"] == "bashExecution" and not message["command"]


def _subagent_entry(chain: Chain, call: Json, entries: list[Json]) -> Json:
    """It has a `usage` of its own, so that the session's totals include the sub-agent."""
    arguments = as_object(call.get("arguments"))
    name = as_text(arguments.get("subagent_type")) or as_text(arguments.get("description")) or "Sub-agent"
    spenders = (entry.get("message", entry) for entry in entries)
    usage = add_usage_fields([spender["usage"] for spender in spenders if "usage" in spender])
    # With the id first, they are not mistaken for the session's own entries if their line is ever torn.
    nested = [{"id": entry["id"], **entry} for entry in entries]
    data = {"toolCallId": call.get("id"), "name": name, "entries": nested}
    return chain.add("custom", {"customType": SUBAGENT, "data": data, "usage": usage})
