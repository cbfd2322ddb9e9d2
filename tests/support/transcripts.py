"""Writes made-up files of Claude Code and Codex, and shows a session in a form that is easy to compare."""

import json
import sys
from pathlib import Path

from resumo.session.context import build_context
from resumo.session.messages import text_of, tool_calls
from support.sessions import TIME, text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd  # noqa: F401

CLAUDE_ID = "11111111-2222-4333-8444-555555555555"
CODEX_ID = "019d0000-0000-7000-8000-000000000001"


def outline(messages):
    """Each message as `role: text`, with the ids of its calls."""

    def line(message):
        said = text_of(message) or message.get("summary") or message.get("command")
        calls = [f"<{call['id']}>" for call in tool_calls(message)]
        return " ".join(filter(None, [f"{message['role']}:", said, *calls]))

    return [line(message) for message in messages]


def context_of(session):
    return outline(build_context(session).messages)


def messages_of(session, role):
    """On all branches."""
    return [session.message(node) for node in session.tree.nodes if node.role == role]


def save_records(records, path):
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))
    return path


def use(call_id, name="Bash", /, **arguments):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


class Claude:
    """A transcript. Each chained record goes below `leaf`, and its uuid is returned."""

    def __init__(self, **shared):
        self.shared = {"sessionId": CLAUDE_ID, "cwd": "/srv/app", "timestamp": TIME, **shared}
        self.records = []
        self.leaf = None

    def note(self, kind, **fields):
        self.records.append({"type": kind, **fields})

    def add(self, kind, **fields):
        links = {"uuid": f"u{len(self.records) + 1}", "parentUuid": self.leaf}
        self.note(kind, **links | self.shared | fields)
        self.leaf = self.records[-1]["uuid"]
        return self.leaf

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block, response=None, model="claude-x", output=5, **fields):
        message = {
            "id": response or f"msg_{len(self.records)}",
            "model": model,
            "content": [text(block) if isinstance(block, str) else block],
            "usage": {"input_tokens": 10, "output_tokens": output, "cache_read_input_tokens": 100},
        }
        return self.add("assistant", message=message, **fields)

    def result(self, call_id, content="done", is_error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error}
        return self.user([block], **fields)

    def turn(self, prompt, reply):
        self.user(prompt)
        return self.assistant(reply)

    def compact(self, summary, **metadata):
        links = {"parentUuid": None, "logicalParentUuid": self.leaf}
        self.add(
            "system", subtype="compact_boundary", compactMetadata={"preTokens": 900, **metadata}, **links
        )
        return self.user(summary, isCompactSummary=True)

    def queue(self, operation, content=None):
        self.note("queue-operation", operation=operation, **({"content": content} if content else {}))

    def save(self, path=f"{CLAUDE_ID}.jsonl"):
        return save_records(self.records, path)


def said(role, *texts):
    kind = "output_text" if role == "assistant" else "input_text"
    return {"type": "message", "role": role, "content": [{"type": kind, "text": words} for words in texts]}


class Codex:
    """A rollout in the current shape."""

    def __init__(self, **meta):
        self.records = []
        self.add("session_meta", **{"id": CODEX_ID, "timestamp": TIME, "cwd": "/srv/app", **meta})
        self.add("turn_context", model="gpt-x", effort="high")

    def add(self, kind, /, **payload):
        self.records.append({"timestamp": TIME, "type": kind, "payload": payload})

    def item(self, kind, /, **fields):
        self.add("response_item", type=kind, **fields)

    def event(self, kind, /, **fields):
        self.add("event_msg", type=kind, **fields)

    def say(self, role, *texts):
        self.add("response_item", **said(role, *texts))

    def turn(self, prompt, reply):
        self.say("user", prompt)
        self.event("user_message", message=prompt)
        self.event("agent_message", message=reply)
        self.say("assistant", reply)

    def call(self, call_id, name="exec_command", /, **arguments):
        self.item("function_call", call_id=call_id, name=name, arguments=json.dumps(arguments))

    def output(self, call_id, output="done"):
        self.item("function_call_output", call_id=call_id, output=output)

    def count(self, total, given=100, cached=60, output=7):
        last = {"input_tokens": given, "cached_input_tokens": cached, "output_tokens": output}
        self.event(
            "token_count", info={"total_token_usage": {"total_tokens": total}, "last_token_usage": last}
        )

    def save(self, folder="."):
        return save_records(self.records, Path(folder, f"rollout-2026-07-01T10-00-00-{CODEX_ID}.jsonl"))
