"""Real sessions, checked against their own raw records or against their agent's loader."""

import json
import random
import re
from collections import Counter
from importlib import import_module

import pytest

from resumo.formats.opening import open_file
from resumo.formats.subagents import SUBAGENT
from resumo.session.context import build_context
from resumo.session.fork import write_fork
from resumo.session.messages import text_of, tool_calls
from support.mutation import exercise, mutated
from support.needs import sample, samples
from support.sessions import records
from support.transcripts import messages_of, save_records

READERS = {"claude-code": "claude", "codex": "codex", "pi": "pi", "xcsh": "pi", "omp": "pi"}


def all_messages(session):
    for entry in session.entries():
        nested = entry["data"]["entries"] if entry.get("customType") == SUBAGENT else [entry]
        yield from (inner["message"] for inner in nested if inner["type"] == "message")


def converted(session):
    found = {"prompts": Counter(), "calls": Counter(), "results": Counter()}
    for message in all_messages(session):
        found["calls"].update((call["id"], call["name"]) for call in tool_calls(message))
        if message["role"] == "toolResult":
            found["results"][message["toolCallId"]] += 1
        elif message["role"] == "user":
            found["prompts"][text_of(message)] += 1
    return found


def is_typed(text):
    return not re.match(r"<[a-z_-]+>|\[Request interrupted|# AGENTS\.md", text)


@pytest.mark.parametrize("path", samples("pi", "xcsh", "omp"))
def test_a_pi_family_sample_gives_what_its_own_loader_gives(path):
    before = path.read_bytes()
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    session = open_file(path)
    context = build_context(session)
    found = {
        "entryCount": len(session.tree.nodes),
        "activeBranchEntryCount": len(session.branch()),
        "activeBranchMessageCount": sum(node.type == "message" for node in session.branch()),
        "contextMessageCount": len(context.messages),
        "contextRoles": [message["role"] for message in context.messages],
        "model": context.model,
        "thinkingLevel": context.thinking_level,
    }
    assert found == {key: expected[key] for key in found}
    assert session.warnings == []
    assert path.read_bytes() == before


@pytest.mark.parametrize("path", samples("claude-code"))
def test_no_prompt_call_or_result_of_claude_code_is_lost_or_doubled(path):
    raw = [record for file in (path, *path.with_suffix("").rglob("*.jsonl")) for record in records(file)]
    prompts, calls, results = Counter(), Counter(), Counter()
    for record in raw:
        content = record.get("message", {}).get("content", [])
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "tool_use":
                calls[block["id"], block["name"]] += 1
            elif block["type"] == "tool_result":
                results[block["tool_use_id"]] += 1
            elif block["type"] == "text" and record["type"] == "user" and is_typed(block["text"]):
                prompts[block["text"]] += not (record.get("isMeta") or record.get("isCompactSummary"))
    queued = [record["content"] for record in raw if record.get("operation") == "enqueue"]
    prompts |= Counter(filter(is_typed, queued))
    session = open_file(path)
    assert converted(session) == {"prompts": prompts, "calls": calls, "results": results}
    assert session.warnings == []


@pytest.mark.parametrize("path", samples("codex"))
def test_no_prompt_call_or_result_of_codex_is_lost_or_doubled(path):
    items = [record.get("payload", record) for record in records(path) if record.get("type") != "event_msg"]
    texts = [block["text"] for item in items if item.get("role") == "user" for block in item["content"]]
    assert converted(open_file(path)) == {
        "prompts": Counter(filter(is_typed, texts)),
        "calls": Counter((item["call_id"], item["name"]) for item in items if "name" in item),
        "results": Counter(item["call_id"] for item in items if "output" in item),
    }


@pytest.mark.parametrize("path", samples("claude-code", "codex"))
def test_every_result_directly_follows_its_call_and_knows_its_tool(path):
    session = open_file(path)
    waiting = {}
    for message in build_context(session).messages:
        if message["role"] == "toolResult":
            assert message["toolName"] == waiting.pop(message["toolCallId"])
        else:
            assert not waiting
            waiting = {call["id"]: call["name"] for call in tool_calls(message)}


@pytest.mark.parametrize("path", samples("claude-code", "codex"))
def test_a_conversion_is_portable_and_the_same_each_time(path, tmp_path):
    session = open_file(path)
    header, *entries = records(write_fork(session, tmp_path).path)
    assert entries == list(open_file(path).entries())
    assert header["cwd"].startswith("/")
    seen = {None}
    for entry in entries:
        assert entry["parentId"] in seen
        assert entry["id"] not in seen
        assert entry["timestamp"] > "2025"
        seen.add(entry["id"])
    assert {node.role for node in session.tree.nodes} <= {
        "",
        "user",
        "assistant",
        "toolResult",
        "bashExecution",
    }
    for reply in messages_of(session, "assistant"):
        assert {"api", "provider", "model", "stopReason"} <= set(reply)
        assert reply["usage"]["cost"]["total"] == 0


@pytest.mark.parametrize(
    "name", ["0.118-exec-command", "0.130-aborted", "0.147-paginated", "0.66-apply-patch"]
)
def test_codex_usage_adds_up_to_its_own_running_total(name):
    path = sample(f"codex/{name}.jsonl")
    counts = [record["payload"]["info"] for record in records(path) if record["payload"].get("info")]
    assert open_file(path).usage().tokens == counts[-1]["total_token_usage"]["total_tokens"]


def test_parallel_calls_do_not_make_branches_but_a_rewind_does():
    parallel = open_file(sample("claude-code/2.1.39-auto-compact-parallel.jsonl"))
    assert parallel.branch() == parallel.tree.nodes
    rewound = open_file(sample("claude-code/2.1.42-rewind.jsonl"))
    prompts = [text_of(message) for message in build_context(rewound).messages if message["role"] == "user"]
    assert (len(prompts), len(messages_of(rewound, "user"))) == (4, 7)
    assert prompts[1].startswith("I actually don't like")


@pytest.mark.parametrize("path", samples())
def test_a_glance_and_single_records_agree_with_the_whole_session(path):
    reader = import_module(f"resumo.formats.{READERS[path.parent.name]}")
    raw, session = records(path), open_file(path)
    glance = reader.glance(raw[:40], raw[-40:], path)
    assert (glance.id, glance.cwd, glance.title) == (session.id, session.cwd, session.title)
    assert glance.first_prompt == "".join(text_of(m).strip() for m in messages_of(session, "user")[:1])
    assert not glance.is_subagent
    single = [message for record in raw for message in reader.messages_in(record)]
    for role in ("user", "toolResult"):
        texts = {text_of(message) for message in single if message["role"] == role}
        assert texts >= {text_of(message) for message in messages_of(session, role)}


@pytest.mark.parametrize("path", samples())
def test_wrong_types_and_broken_links_never_crash_a_reader(path, tmp_path):
    chance = random.Random(path.name)
    small = [record for record in records(path)[:24] if len(str(record)) < 30_000]
    original = save_records(small, tmp_path / "session.jsonl").read_bytes()
    for _ in range(15):
        data = original
        for _ in range(12):
            data = mutated(data, chance)
        (tmp_path / "session.jsonl").write_bytes(data)
        exercise(READERS[path.parent.name], tmp_path / "session.jsonl")
        assert (tmp_path / "session.jsonl").read_bytes() == data
