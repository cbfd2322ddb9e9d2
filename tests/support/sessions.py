"""Writes made-up session files by hand, without using resumo's own writer."""

import json
import os
from pathlib import Path

TIME = "2026-07-01T10:00:00.000Z"


def text(words):
    return {"type": "text", "text": words}


def call(call_id, name, /, **arguments):
    return {"type": "toolCall", "id": call_id, "name": name, "arguments": arguments}


class Script:
    """A version 3 session. Each method adds an entry below `leaf` and returns its id."""

    def __init__(self, **header):
        defaults = {"id": os.urandom(8).hex(), "timestamp": TIME, "cwd": os.getcwd()}
        self.header = {"type": "session", "version": 3, **defaults, **header}
        self.entries = []
        self.leaf = None

    @property
    def id(self):
        return self.header["id"]

    def add(self, kind, **fields):
        links = {"id": f"e{len(self.entries) + 1}", "parentId": self.leaf}
        self.entries.append({"type": kind, **links, "timestamp": TIME, **fields})
        self.leaf = self.entries[-1]["id"]
        return self.leaf

    def message(self, role, **fields):
        return self.add("message", message={"role": role, "timestamp": 1782900000000, **fields})

    def user(self, *content, **fields):
        return self.message("user", content=_blocks(content), **fields)

    def assistant(self, *content, **fields):
        blocks = _blocks(content)
        counts = {"input": 10, "output": 5, "cacheRead": 0, "cacheWrite": 0}
        cost = {"input": 0.01, "output": 0.01, "cacheRead": 0, "cacheWrite": 0, "total": 0.02}
        defaults = {
            "api": "openai-completions",
            "provider": "local",
            "model": "m",
            "usage": {**counts, "totalTokens": 15, "cost": cost},
            "stopReason": "toolUse" if any(block["type"] == "toolCall" for block in blocks) else "stop",
        }
        return self.message("assistant", content=blocks, **defaults | fields)

    def result(self, call_id, name, *content, **fields):
        fields = {"isError": False, **fields}
        return self.message(
            "toolResult", toolCallId=call_id, toolName=name, content=_blocks(content), **fields
        )

    def turn(self, prompt, reply):
        self.user(prompt)
        return self.assistant(reply)

    def lines(self):
        """As JavaScript writes them: compact, raw Unicode, and lone surrogates as escapes."""
        records = [self.header, *self.entries]
        texts = [json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records]
        return [line.encode("utf-8", "backslashreplace") + b"\n" for line in texts]

    def save(self, place="session.jsonl"):
        """Write to a file, or into a folder under the name that xcsh would give."""
        path = Path(place).absolute()
        if path.suffix != ".jsonl":
            path /= f"2026-07-01T10-00-00-000Z_{self.id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(self.lines()))
        return path


def chat(*texts, **header):
    """A session of alternating prompts and replies."""
    script = Script(**header)
    for number, words in enumerate(texts):
        (script.assistant if number % 2 else script.user)(words)
    return script


def records(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line.strip()]


def _blocks(content):
    return [text(block) if isinstance(block, str) else block for block in content]
