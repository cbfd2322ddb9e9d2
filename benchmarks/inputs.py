"""Sessions of a given size and shape, from a seed. Their text is cut from Python's own standard library."""

import base64
import functools
import os
import random
import sysconfig
import uuid
from pathlib import Path

from support.sessions import Script, call
from support.transcripts import Claude, Codex, save_records, use

LAST_WORDS = "LASTWORDS"
"""Every session ends on them, so a terminal that shows them has drawn the end."""

_CONTEXT_BYTES = 600_000


@functools.cache
def _library():
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return "".join(file.read_text(errors="replace") for file in files)


class Writer:
    """Makes up text, and counts it."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.size = 0

    def code(self, size):
        size = min(int(size), len(_library()))
        start = self.rng.randint(0, len(_library()) - size)
        self.size += size
        return _library()[start : start + size]

    def prose(self, size):
        return " ".join(word for word in self.code(size).split() if word.isalpha()) or "Yes."

    def reply(self):
        return f"{self.prose(600)}\n\n- `{self.prose(20)}`\n- **{self.prose(60)}**\n\n```python\n{self.code(300)}\n```"

    def output(self):
        return self.code(min(self.rng.lognormvariate(7.3, 1.2), 50_000))

    def image(self, size):
        self.size += size
        data = base64.b64encode(self.rng.randbytes(size * 3 // 4)).decode()
        return {"type": "image", "data": data, "mimeType": "image/png"}

    def steps(self):
        """The calls of one turn."""
        for _ in range(self.rng.randint(1, 12)):
            self.size += 800  # the records around the text
            yield f"call_{self.rng.getrandbits(64):x}"


def _working_turn(script, writer):
    script.user(writer.prose(400))
    for call_id in writer.steps():
        thinking = {"type": "thinking", "thinking": writer.prose(300)}
        script.assistant(thinking, call(call_id, "bash", command=writer.prose(80)))
        script.result(call_id, "bash", writer.output())
    script.assistant(writer.reply())


def _tiny_turn(script, writer):
    writer.size += 600
    script.turn(writer.prose(20), writer.prose(20))


def _huge_turn(script, writer):
    script.user(writer.prose(100))
    script.assistant(call("huge", "bash", command="cat *.py"))
    script.result("huge", "bash", writer.code(4_000_000) + writer.code(4_000_000))
    script.assistant(writer.reply())


def _image_turn(script, writer):
    script.user(writer.prose(100), writer.image(200_000))
    script.assistant(writer.reply())


def _branching_turn(script, writer):
    answered = script.leaf
    for _ in range(4):
        script.leaf = answered
        writer.size += 600
        script.turn(writer.prose(200), writer.reply())


def _pi_family(take_turn, path, writer, size):
    script, compacted_at = Script(id=str(uuid.UUID(int=writer.rng.getrandbits(128), version=4))), 0
    while writer.size < size:
        take_turn(script, writer)
        if writer.size - compacted_at > _CONTEXT_BYTES:
            script.add(
                "compaction", summary=writer.prose(4000), firstKeptEntryId=script.leaf, tokensBefore=150_000
            )
            compacted_at = writer.size
    script.turn("And now?", LAST_WORDS)
    return script.save(path)


def _claude(path, writer, size):
    transcript, compacted_at = Claude(), 0
    while writer.size < size:
        transcript.user(writer.prose(400))
        for call_id in writer.steps():
            transcript.assistant(use(call_id, command=writer.prose(80)))
            output = writer.output()
            writer.size += len(output)
            transcript.result(call_id, output, toolUseResult={"stdout": output})
        transcript.assistant(writer.reply())
        if writer.size - compacted_at > _CONTEXT_BYTES:
            transcript.compact(writer.prose(4000))
            compacted_at = writer.size
    transcript.turn("And now?", LAST_WORDS)
    return transcript.save(path)


def _codex(path, writer, size):
    rollout, compacted_at = Codex(), 0
    while writer.size < size:
        rollout.turn(writer.prose(400), writer.reply())
        for call_id in writer.steps():
            rollout.call(call_id, cmd=writer.prose(80))
            rollout.output(call_id, writer.output())
            rollout.count(writer.size)
        if writer.size - compacted_at > _CONTEXT_BYTES:
            rollout.add("compacted", message=writer.prose(4000), replacement_history=[])
            compacted_at = writer.size
    rollout.turn("And now?", LAST_WORDS)
    return save_records(rollout.records, path)


SHAPES = {
    "typical": functools.partial(_pi_family, _working_turn),
    "tiny-entries": functools.partial(_pi_family, _tiny_turn),
    "huge-lines": functools.partial(_pi_family, _huge_turn),
    "images": functools.partial(_pi_family, _image_turn),
    "branches": functools.partial(_pi_family, _branching_turn),
    "claude": _claude,
    "codex": _codex,
}


def make_session(path, shape, megabytes, seed):
    return SHAPES[shape](path, Writer(seed), megabytes * 1e6)


def make_store(folder, count, seed):
    """Sessions with a median of 100 kB. The oldest alone holds the word `xylophagous`."""
    rng = random.Random(seed)
    for number in range(count):
        make_session(folder, "typical", min(rng.lognormvariate(-2.3, 1.3), 20), f"{seed}-{number}")
    _dated(folder, 2020, "OLDEST", "words " * 10_000, "Which word?", "xylophagous")
    _dated(folder, 2036, "NEWEST", "Yes.")


def _dated(folder, year, *texts):
    """Agents sort by the file's name, its time, or the times in it."""
    script, seconds = Script(timestamp=f"{year}-01-01T00:00:00.000Z"), (year - 1970) * 365.25 * 86400
    for number, words in enumerate(texts):
        (script.assistant if number % 2 else script.user)(words, timestamp=int(seconds * 1000))
    os.utime(script.save(folder / f"{year}-01-01T00-00-00-000Z_{script.id}.jsonl"), (seconds, seconds))
