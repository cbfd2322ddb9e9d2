"""Small made-up sessions in other agents' formats, and ways to look at the search index."""

import json
import os
import time
from pathlib import Path

from resumo.catalog.index import index_path
from resumo.session.lock import is_in_use
from support.sessions import TIME


def aged(path, days):
    moment = time.time() - days * 86400
    os.utime(path, (moment, moment))
    return path


def write_records(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def claude_session(root, session_id, prompt, *more, name=None, **fields):
    record = {"type": "user", "uuid": "u1", "parentUuid": None, "sessionId": session_id, "cwd": os.getcwd()}
    record |= {"timestamp": TIME, "message": {"role": "user", "content": prompt}, **fields}
    folder = "".join(character if character.isalnum() else "-" for character in record["cwd"])
    return write_records(Path(root, "projects", folder, name or f"{session_id}.jsonl"), record, *more)


def codex_session(root, session_id, prompt, *, suffix="", **fields):
    meta = {"id": session_id, "timestamp": TIME, "cwd": os.getcwd(), **fields}
    message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": prompt}]}
    return write_records(
        Path(root, "sessions/2026/07/01", f"rollout-2026-07-01T10-00-00-{session_id}{suffix}.jsonl"),
        {"timestamp": TIME, "type": "session_meta", "payload": meta},
        {"timestamp": TIME, "type": "response_item", "payload": message},
    )


def wait_for_builder():
    deadline = time.monotonic() + 120
    while is_in_use(index_path().with_suffix(".lock")):
        assert time.monotonic() < deadline, "the index was not finished"
        time.sleep(0.02)


def index_bytes():
    return b"".join(path.read_bytes() for path in index_path().parent.iterdir())
