"""Properties that hold for any tree, whole or damaged."""

import random
from pathlib import Path

import pytest

from resumo.formats.opening import open_file
from resumo.session.context import build_context
from resumo.session.extract import lines_of
from resumo.session.fork import write_fork
from resumo.session.reading import session_from
from support.sessions import Script
from support.transcripts import context_of

pytestmark = pytest.mark.parametrize("seed", range(40))


def random_script(chance):
    script = Script()
    script.user("start")
    for number in range(chance.randint(1, 40)):
        earlier = chance.choice(script.entries)["id"]
        if chance.random() < 0.15:
            script.leaf = earlier if chance.random() < 0.9 else None
        words = f"text {number}"
        others = {
            "compaction": {"summary": words, "firstKeptEntryId": earlier},
            "branch_summary": {"summary": words, "fromId": earlier},
            "custom_message": {"customType": "note", "content": words, "display": False},
            "context_edit": {"targetId": earlier, "replacement": chance.choice([None, {"content": words}])},
            "label": {"targetId": earlier, "label": chance.choice(["", words])},
            "model_change": {"model": f"p/{number}"},
            "thinking_level_change": {"thinkingLevel": chance.choice(["low", "high", None])},
            "session_info": {"name": words},
            "reset_boundary": {},
            "unknown": {"data": words},
        }
        if chance.random() < 0.6:
            chance.choice([script.user, script.assistant])(words)
        else:
            kind = chance.choice(list(others))
            script.add(kind, **others[kind])
    return script


def damaged_file(script, chance):
    for entry in chance.choices(script.entries, k=3):
        entry[chance.choice(["id", "parentId"])] = chance.choice([*script.entries, {"id": "gone"}])["id"]
    lines = script.lines()
    for at in chance.choices(range(2, len(lines)), k=2):
        lines[at] = lines[at][: chance.randrange(len(lines[at]) + 1)] + chance.choice([b"", b"\n", b"\0\0"])
    Path("session.jsonl").write_bytes(b"".join(lines))
    return Path("session.jsonl")


def test_a_fork_at_any_entry_has_the_context_that_the_session_had_there(seed, tmp_path):
    chance = random.Random(seed)
    script = random_script(chance)
    source = open_file(script.save())
    at = chance.choice(source.tree.nodes)
    fork = open_file(write_fork(source, tmp_path, at=at).path)
    del script.entries[source.tree.nodes.index(at) + 1 :]
    assert build_context(fork) == build_context(open_file(script.save("then.jsonl")))
    assert (fork.warnings, fork.title) == ([], source.title)
    labels = {target: label for target, label in source.labels().items() if target in fork.tree.by_id}
    assert {target: fork.labels().get(target) for target in labels} == labels


def test_a_fork_of_a_damaged_file_has_its_context_and_the_file_is_unchanged(seed, tmp_path):
    chance = random.Random(seed)
    path = damaged_file(random_script(chance), chance)
    before = path.read_bytes()
    source = open_file(path)
    for at in None, source.tree.leaf:
        assert build_context(open_file(write_fork(source, tmp_path, at=at).path)) == build_context(source)
    assert path.read_bytes() == before


def test_leaving_out_entries_that_say_nothing_keeps_the_context(seed):
    source = open_file(random_script(random.Random(seed)).save())
    kept = [node for node in source.branch() if node.type not in ("label", "unknown", "session_info")]
    part = session_from([source.header, *lines_of(source, kept)])
    assert (context_of(part), part.warnings) == (context_of(source), [])
