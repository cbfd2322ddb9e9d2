"""Versions, the title slot and blobs."""

import base64
import hashlib

import pytest

from resumo.formats import pi
from resumo.formats.opening import open_file
from resumo.session.context import build_context
from support.sessions import Script, chat
from support.transcripts import context_of, outline, save_records


def test_version_1_is_chained_and_its_compaction_counts_from_the_header():
    script = chat("a", "b", "c")
    script.add("compaction", summary="s", firstKeptEntryIndex=2)
    script.message("hookMessage", content="hook")
    del script.header["version"]
    for entry in script.entries:
        del entry["id"], entry["parentId"]
    session = open_file(script.save())
    assert context_of(session) == ["compactionSummary: s", "assistant: b", "user: c", "custom: hook"]
    assert (session.appendable, session.warnings) == (False, [])


def test_version_2_keeps_its_ids_and_names_damage_by_the_line_in_the_file():
    script = chat("a", "lost", "c", version=2)
    script.message("hookMessage", content="hook")
    path = script.save()
    path.write_bytes(path.read_bytes().replace(b'"lost"', b'"lost'))
    session = open_file(path)
    assert context_of(session) == ["user: a", "user: c", "custom: hook"]
    assert [node.id for node in session.branch()] == ["e1", "e3", "e4"]
    assert session.warnings == [
        "line 3: not valid JSON, skipped",
        "line 4: its parent is missing; joined to line 2",
    ]


@pytest.mark.parametrize("version", ["3", None])
def test_a_version_that_is_no_number_does_not_flatten_the_branches(version):
    script = chat("a", "abandoned", version=version)
    script.leaf = "e1"
    script.assistant("b")
    assert context_of(open_file(script.save())) == ["user: a", "assistant: b"]


@pytest.mark.parametrize("version", [2, 3])
def test_the_title_slot_overrides_the_header(version):
    script = chat("a", title="old", version=version)
    records = [{"type": "title", "v": 1, "title": "new", "pad": " " * 100}, script.header, *script.entries]
    path = save_records(records, "session.jsonl")
    session = open_file(path)
    assert (session.title, session.agent, session.warnings, len(session.tree.nodes)) == ("new", "omp", [], 1)
    assert pi.glance(records, [], path).title == "new"


def test_a_glance_takes_the_last_name_and_the_first_typed_prompt():
    script = Script(title="old", parentSession="parent")
    script.add("custom_message", customType="hook", content="injected", display=False)
    script.turn("first", "reply")
    script.add("session_info", name="new")
    glance = pi.glance([script.header, *script.entries[:2]], script.entries[-1:], script.save())
    assert (glance.title, glance.first_prompt, glance.parent) == ("new", "first", "parent")
    messages = [message for entry in script.entries for message in pi.messages_in(entry)]
    assert outline(messages) == ["user: first", "assistant: reply"]


def image_data(path):
    return [block["data"] for block in build_context(open_file(path)).messages[0]["content"]]


def test_blobs_are_inlined_and_a_missing_one_stays_a_reference(agent_dir, store):
    script, names = Script(), []
    (agent_dir / "blobs").mkdir(parents=True)
    for content in b"\x89PNG", b"data:image/png;base64,AAAA":
        names.append(hashlib.sha256(content).hexdigest())
        (agent_dir / "blobs" / names[-1]).write_bytes(content)
    missing = "blob:sha256:" + "0" * 64
    images = [{"type": "image", "data": data} for data in (f"blob:sha256:{names[0]}", missing)]
    script.user(*images, providerPayload={"image_url": f"blob:sha256:{names[1]}"})
    path = script.save(store)
    assert image_data(path) == [base64.b64encode(b"\x89PNG").decode(), missing]
    assert (
        build_context(open_file(path))
        .messages[0]["providerPayload"]["image_url"]
        .startswith("data:image/png")
    )


def test_a_blob_reference_never_leads_outside_the_blob_folder(agent_dir, store):
    (agent_dir / "blobs").mkdir(parents=True)
    (agent_dir / "secret").write_text("secret")
    (agent_dir / "blobs" / ("a" * 64)).symlink_to(agent_dir / "secret")
    references = ["blob:sha256:../secret", f"blob:sha256:{agent_dir}/secret", "blob:sha256:" + "a" * 64]
    script = Script()
    script.user(*({"type": "image", "data": reference} for reference in references))
    assert image_data(script.save(store)) == references
