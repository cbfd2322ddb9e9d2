"""Damages session files in ways that keep them JSON, and drives a reader over the result."""

import json
from contextlib import suppress
from importlib import import_module

from resumo.errors import ResumoError
from resumo.export.dump import dump
from resumo.formats.opening import open_file
from resumo.session.briefing import recorded_briefing
from resumo.session.context import build_context
from resumo.session.jsonl import read_records
from resumo.session.todos import open_todos, recorded_todos

ODD_VALUES = [None, True, 0, -1, 2.5, 1e308, 10**400, "", "x", "\ud83d", "\0", "../..", [], [None], [{}], {}]


def exercise(reader, path):
    """Do what commands do with a file. Only `ResumoError` is an acceptable failure, and is let pass."""
    with suppress(ResumoError):
        session = open_file(path)
        dump(build_context(session), recorded_briefing(session))
        open_todos(recorded_todos(session))
        session.usage(), session.labels(), session.title, session.warnings, list(session.entries())
    if reader != "page":
        module = import_module(f"resumo.formats.{reader}")
        with open(path, "rb") as file:
            records = [record for _, record in read_records(file, [])]
        module.glance(records[:8], records[-8:], path)
        for record in records:
            module.messages_in(record)


def mutated(data, random):
    """Drop, repeat or move a line, or change one value: to an odd one, or to another from the file."""
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    if random.random() < 0.2:
        line = lines.pop(at)
        for _ in range(random.randrange(3)):
            lines.insert(random.randint(0, len(lines)), line)
    elif slots := _slots(record := _parsed(lines[at])):
        holder, key = random.choice(slots)
        donors = _slots(_parsed(random.choice(lines)))
        values = [other[name] for other, name in donors if name == key or random.random() < 0.1]
        if random.random() < 0.15:
            del holder[key]
        else:
            holder[key] = random.choice(values if values and random.random() < 0.5 else ODD_VALUES)
        with suppress(RecursionError):  # nested as deeply as `json` reads, and now a little more
            lines[at] = json.dumps(record, separators=(",", ":")).encode()
    return b"\n".join(lines)


def _parsed(line):
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _slots(value):
    slots, holders = [], [value]
    for holder in holders:
        for key in holder if isinstance(holder, dict) else range(len(holder) if type(holder) is list else 0):
            slots.append((holder, key))
            holders.append(holder[key])
    return slots
