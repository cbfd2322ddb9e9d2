"""What of a session leaves, and what stays behind."""

import base64
import json
import random
from pathlib import Path

import pytest

from resumo.formats.opening import open_file
from resumo.session.briefing import Briefing, ToolSpec
from resumo.session.context import build_context
from resumo.share.outgoing import redacted
from resumo.share.pipeline import prepare_share
from support.command import resumo
from support.needs import samples
from support.secrets import development_set, github_token, leaked, unpacked_page
from support.sessions import Script, call, chat

PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(600)).decode()
IMAGE = {"type": "image", "mimeType": "image/png", "data": PICTURE}

FIELDS = {
    "title": lambda script, text: script.add("session_info", name=text),
    "header": lambda script, text: script.header.setdefault("notes", []).append(text),
    "prompt": lambda script, text: script.user(text),
    "reply": lambda script, text: script.assistant(text),
    "thinking": lambda script, text: script.assistant({"type": "thinking", "thinking": text}),
    "error": lambda script, text: script.assistant(stopReason="error", errorMessage=text),
    "argument": lambda script, text: script.assistant(call("c", "write", path="a", content=text)),
    "result": lambda script, text: script.result("c", "bash", text),
    "details": lambda script, text: script.result("c", "edit", details={"files": [{"diff": text}]}),
    "execution": lambda script, text: script.message("bashExecution", command="env", output=text),
    "compaction": lambda script, text: script.add("compaction", summary=text, firstKeptEntryId="e1"),
    "branch summary": lambda script, text: script.add("branch_summary", summary=text, fromId="e1"),
    "label": lambda script, text: script.add("label", targetId="e1", label=text),
    "system prompt": lambda script, text: script.add("session_init", systemPrompt=text),
    "unknown entry": lambda script, text: script.add("novelty", deep=[[{"down": text}]]),
    "object key": lambda script, text: script.add("custom", data={text: 1}),
    "image data": lambda script, text: script.user({**IMAGE, "data": text}),
    "sub-agent": lambda script, text: script.add(
        "custom", customType="resumo.subagent", data={"name": "a", "entries": chat(text).entries}
    ),
}


def outgoing(script, briefing=None, *, all_branches=False, images=True):
    return redacted(open_file(script.save()), briefing, all_branches=all_branches, images=images)


def everything(session):
    return json.dumps([session.header, *session.entries()], ensure_ascii=False)


@pytest.mark.parametrize("field", [*FIELDS, "briefing"])
def test_no_kind_of_secret_in_this_field_reaches_the_page(field, handler):
    handler("share.py", "")
    secrets = development_set()
    script, tools = chat("hello"), []
    for planted in secrets:
        FIELDS.get(field, lambda _, text: tools.append(ToolSpec("t", text)))(script, planted.text)
    briefing = Briefing("\n".join(tool.description for tool in tools), tuple(tools))
    with prepare_share(open_file(script.save()), briefing) as prepared:
        page = unpacked_page(prepared.preview.read_text())
    assert len(secrets) >= 60
    assert page.count("[REDACTED-") >= len(secrets)
    assert [planted.kind for planted in secrets if leaked(planted, page)] == []


def test_the_check_for_leaks_sees_every_secret_in_an_unredacted_page():
    secrets = development_set()
    script = chat("hello")
    for planted in secrets:
        FIELDS["details"](script, planted.text)
    page = unpacked_page(resumo("export", script.save(), "-").stdout)
    assert all(leaked(planted, page) for planted in secrets)


def branched():
    script = Script()
    root = script.turn("first", "reply")
    script.turn("abandoned, DB_PASSWORD=marzipan", "reply")
    script.add("session_info", name="Named elsewhere")
    script.leaf = root
    script.turn("kept, with marzipan", "reply")
    return script


def test_only_the_active_branch_leaves_but_the_others_still_give_secrets_away():
    result = outgoing(branched())
    assert "abandoned" not in everything(result.session)
    assert "kept, with [REDACTED-password-1]" in everything(result.session)
    assert (result.session.title, result.secrets) == ("Named elsewhere", {"password": 1})


def test_all_branches_keep_their_leaf_even_when_the_last_entry_is_private():
    script = branched()
    script.leaf = "e4"
    script.message("bashExecution", command="cat diary", output="dear diary", excludeFromContext=True)
    session = outgoing(script, all_branches=True).session
    assert "diary" not in everything(session)
    assert (session.tree.leaf.id, len(session.tree.nodes), session.warnings) == ("e4", 7, [])


def test_account_identifiers_and_signatures_stay_behind():
    script = chat("hello", providerPromptCacheKey="opaque")
    script.add("credential_pin", provider="anthropic", hash="opaque")
    thinking = {"type": "thinking", "thinking": "hm", "thinkingSignature": "opaque"}
    script.assistant(thinking, {"type": "redactedThinking", "data": "opaque"}, responseId="opaque")
    script.assistant({**call("c", "x"), "thoughtSignature": "opaque"}, providerPayload={"items": ["opaque"]})
    script.add("custom", customType="resumo.subagent", data={"entries": list(script.entries)})
    script.add("compaction", summary="s", preserveData={"openaiRemoteCompaction": {"provider": "opaque"}})
    session = outgoing(script).session
    assert "opaque" not in everything(session)
    assert (len(session.branch()), session.warnings) == (5, [])


def test_the_home_directory_becomes_a_tilde(home):
    script = chat(f"{home}/a\n{home} {home}work /Users/pat/b", cwd="/Users/pat/code")
    session = outgoing(script).session
    assert (session.cwd, build_context(session).messages[0]["content"][0]["text"]) == (
        "~/code",
        f"~/a\n~ {home}work ~/b",
    )


def test_a_short_home_is_not_replaced_inside_other_paths(monkeypatch):
    monkeypatch.setenv("HOME", "/nohome")
    assert r"~/a src/nohome/b\n~" in everything(outgoing(chat("/nohome/a src/nohome/b\n/nohome")).session)


def test_images_are_counted_and_can_be_left_out():
    script = Script()
    script.user(IMAGE, f"![a](data:image/png;base64,{PICTURE})")
    script.add("compaction", summary="s", preserveData={"frames": [PICTURE]})
    kept, dropped = outgoing(script), outgoing(script, images=False)
    assert (kept.images, kept.secrets, everything(kept.session).count(PICTURE)) == (3, {}, 3)
    assert (dropped.images, everything(dropped.session).count("[image left out]")) == (0, 3)
    assert PICTURE not in everything(dropped.session)


def test_stored_subagents_come_along_redacted_unless_their_branch_stays_behind():
    script = Script()
    root = script.user("go")
    for name in ("Left", "Kept"):
        script.leaf = root
        script.assistant(call(name, "task", tasks=[{"id": name}]))
        script.result(name, "task", "done")
        script.assistant("after")
        chat(f"work of {name} with {github_token()}").save(f"session/0-{name}.jsonl")
    session = outgoing(script).session
    assert [node.role or node.type for node in session.branch()][2:] == ["toolResult", "custom", "assistant"]
    assert "work of Kept with [REDACTED-github-pat-1]" in everything(session)
    assert "work of Left" not in everything(session)
    assert "work of Left" in everything(outgoing(script, all_branches=True).session)


def test_damage_is_still_reported():
    lines = chat("a", "b", "c").lines()
    Path("broken.jsonl").write_bytes(b"".join([*lines[:2], b"{broken\n", *lines[3:]]))
    session = open_file(Path("broken.jsonl"))
    assert redacted(session, None, all_branches=False, images=True).session.warnings == session.warnings != []


@pytest.mark.parametrize("format", ["html", "md", "jsonl"])
def test_export_redacts_in_every_format(format, configure):
    configure("[redact]\npatterns = ['Project \\w+']")
    path = chat(f"Project Falcon uses {github_token()}").save()
    text = unpacked_page(resumo("export", path, "-", "--format", format, "--redact").stdout)
    assert "[REDACTED-custom-1] uses [REDACTED-github-pat-1]" in text
    assert github_token() not in text


@pytest.mark.parametrize("path", samples())
def test_real_sessions_keep_their_conversation_and_raise_few_alarms(path):
    session = open_file(path)
    result = redacted(session, None, all_branches=False, images=True)
    before, after = (build_context(each).messages for each in (session, result.session))
    assert [message["role"] for message in after] == [
        message["role"] for message in before if not message.get("excludeFromContext")
    ]
    # One session prints web pages with their anti-forgery and session tokens.
    assert sum(result.secrets.values()) <= (9 if "2.1.39" in path.name else 0)
