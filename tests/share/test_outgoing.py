"""What of a session leaves, and what stays behind."""

import base64
import json
import random
from pathlib import Path

import pytest

from resumo.errors import ResumoError
from resumo.formats.opening import open_file
from resumo.session.briefing import Briefing, ToolSpec
from resumo.session.context import build_context
from resumo.session.todos import recorded_todos
from resumo.share.outgoing import redacted
from resumo.share.pipeline import prepare_share
from support.command import resumo
from support.needs import samples
from support.secrets import development_set, github_token, leaked, unpacked_page
from support.sessions import Script, call, chat
from support.transcripts import Claude

PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(600)).decode()
IMAGE = {"type": "image", "mimeType": "image/png", "data": PICTURE}

FIELDS = {
    "title": lambda script, text: script.add(
        "session_info", name=f"{script.entries[-1].get('name', '')}\n\n{text}"
    ),
    "model": lambda script, text: script.add("model_change", model=text),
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
    "label": lambda script, text: script.add("label", targetId=script.user("a"), label=text),
    "system prompt": lambda script, text: script.add("session_init", systemPrompt=text),
    "unknown entry": lambda script, text: script.add("novelty", deep=[[{"down": text}]]),
    "object key": lambda script, text: script.add("novelty", data={text: 1}),
    "image data": lambda script, text: script.user({**IMAGE, "data": text}),
    "sub-agent": lambda script, text: script.add(
        "custom", customType="resumo.subagent", data={"toolCallId": "c", "entries": chat(text).entries}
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
    assert (session.tree.leaf.parent.id, len(session.tree.nodes), session.warnings) == (
        "e4",
        7,
        [],
    )  # then its title


def test_account_identifiers_and_signatures_stay_behind():
    script = chat("hello", providerPromptCacheKey="opaque")
    script.add("credential_pin", provider="anthropic", hash="opaque")
    thinking = {"type": "thinking", "thinking": "hm", "thinkingSignature": "opaque"}
    script.assistant(thinking, {"type": "redactedThinking", "data": "opaque"}, responseId="opaque")
    script.assistant({**call("c", "x"), "thoughtSignature": "opaque"}, providerPayload={"items": ["opaque"]})
    script.add("custom", customType="resumo.subagent", data={"toolCallId": "c", "entries": [*script.entries]})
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


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        ("projects/-home-alice-proj/x", "projects/~-proj/x"),
        ("\\/home\\/alice\\/proj %2Fhome%2Falice%2Fproj", "~\\/proj ~%2Fproj"),
        ("a\nC:\\Users\\alice\\proj c:\\\\Users\\\\alice C--Users-alice-proj", "a\n~\\proj ~ ~-proj"),
        ("my-home-alice /home/alice2 \x1c:\\Users\\alice", "my-home-alice /home/alice2 \x1c:\\Users\\alice"),
    ],
)
def test_the_home_directory_goes_in_other_spellings_too(spelled, expected):
    session = outgoing(chat(spelled, cwd="/home/alice/proj")).session
    assert build_context(session).messages[0]["content"][0]["text"] == expected


def test_the_home_of_a_session_from_windows_becomes_a_tilde():
    assert outgoing(chat("hello", cwd="D:\\Users\\alice\\proj")).session.cwd == "~\\proj"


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
        script.result(name, "task", "done", details={"results": [{"id": f"0-{name}"}]})
        script.assistant("after")
        chat(f"work of {name} with {github_token()}").save(f"session/0-{name}.jsonl")
    session = outgoing(script).session
    assert [node.role or node.type for node in session.branch()][2:] == ["toolResult", "custom", "assistant"]
    assert "work of Kept with [REDACTED-github-pat-1]" in everything(session)
    assert "work of Left" not in everything(session)
    assert "work of Left" in everything(outgoing(script, all_branches=True).session)


def delegate(script, call_id, name, reported=None):
    script.assistant(call(call_id, "task", tasks=[{"id": name}]))
    if reported:
        script.result(call_id, "task", "done", details={"results": [{"id": reported}]})


def test_a_fork_does_not_share_the_subagents_of_the_turns_that_it_left_behind():
    script = Script()
    early = script.turn("question", "answer")
    delegate(script, "c", "Payroll", "0-Payroll")
    chat("salaries").save("session/0-Payroll.jsonl")
    fork = open_file(Path(resumo("fork", script.save(), "--at", early).stdout.strip()))
    assert (fork.artifacts / "0-Payroll.jsonl").exists()
    assert "salaries" not in everything(redacted(fork, None, all_branches=False, images=True).session)


def test_neither_a_repeated_name_nor_a_repeated_call_id_brings_a_subagent_along():
    script = Script()
    root = script.user("go")
    delegate(script, "c1", "Explore")
    delegate(script, "c2", "Other", "1-Other")
    script.leaf = root
    delegate(script, "c2", "Explore", "2-Explore")
    inner = chat("wanted outer")
    delegate(inner, "c3", "Deep", "Deep")
    inner.save("session/2-Explore.jsonl")
    chat("wanted inner").save("session/2-Explore/Deep.jsonl")
    for name in ("0-Explore", "1-Other", "0-Explore/Deep", "0-Explore/2-Explore"):
        chat("left behind").save(f"session/{name}.jsonl")
    Path("session/3-Unreadable.jsonl").write_text("junk")
    session = outgoing(script).session
    assert (everything(session).count("wanted"), "left behind" in everything(session)) == (2, False)
    assert session.warnings == ["a sub-agent's transcript could not be read"]


def test_an_inline_subagent_that_no_call_claims_goes_only_with_all_branches():
    script = Claude()
    script.turn("go", "done")
    script.user("stray", isSidechain=True, parentUuid=None)
    assert "stray" not in everything(outgoing(script).session)
    assert "stray" in everything(outgoing(script, all_branches=True).session)


@pytest.mark.parametrize("all_branches", [False, True])
def test_what_the_preview_does_not_show_stays_behind(all_branches):
    script = chat("hello", title="hidden", parentSession="/hidden.jsonl", additionalDirectories=["/hidden"])
    private = script.message("bashExecution", command="hidden", excludeFromContext=True)
    script.add("label", targetId=private, label="hidden")
    script.add("context_edit", targetId=private, replacement={"content": "hidden"})
    script.add("context_edit", targetId="e1", replacement={"content": "edited"})
    for target, label in [
        (script.user("more"), "hidden"),
        (script.leaf, ""),
        ("e1", "hidden"),
        ("e1", "start"),
    ]:
        script.add("label", targetId=target, label=label)
    script.add("session_info", name="hidden")
    script.add("title_change", title="Final", previousTitle="hidden")
    script.add("custom", customType="user_todo_edit", data={"phases": [{"name": "Plan"}]})
    script.add("custom", customType="an-extension", data="hidden")
    session = outgoing(script, all_branches=all_branches).session
    assert "hidden" not in everything(session)
    assert (session.title, session.labels(), session.warnings) == ("Final", {"e1": "start"}, [])
    assert recorded_todos(session) == [{"name": "Plan"}]
    assert build_context(session).messages[0]["content"] == "edited"


def test_signatures_go_at_any_depth_but_a_calls_own_arguments_stay():
    arguments = {"responseId": "mine", "blocks": [{"type": "redactedThinking", "encrypted_content": "mine"}]}
    script = chat("hello")
    search = {"type": "anthropicServerTool", "block": {"content": [{"encrypted_content": "opaque"}]}}
    script.assistant(search, call("c", "subagent", **arguments))
    blocks = [{"type": "thinking", "signature": "opaque"}, {"type": "redactedThinking", "data": "opaque"}]
    script.result("c", "subagent", details={"results": [{"responseId": "opaque", "content": blocks}]})
    text = everything(outgoing(script).session)
    assert ("opaque" in text, json.dumps(arguments) in text) == (False, True)


@pytest.mark.parametrize(
    "word", ["ollama", "toolResult", "parentId", "assistant", "message", "content", "command", "description"]
)
def test_a_password_that_is_one_of_the_formats_words_goes_from_the_text_alone(word):
    def session_with(password):
        script = Script()
        script.add("model_change", model="ollama/qwen3")
        script.assistant(call("c", "bash", command="cat .env"), provider="ollama")
        script.result("c", "bash", f'password: "{password}"')
        script.add(
            "custom", customType="resumo.subagent", data={"toolCallId": "c", "entries": [*script.entries]}
        )
        script.user(f"log in with {password}")
        return script

    briefing = Briefing("", (ToolSpec("bash", "Runs it"),))
    result = outgoing(session_with(word), briefing)
    assert (list(result.session.entries()), result.briefing) == (
        session_with("[REDACTED-password-1]").entries,
        briefing,
    )


def test_a_key_file_is_known_by_the_call_that_read_it():
    key = random.Random(0).randbytes(16).hex()
    script = chat("go")
    script.assistant(call("c", "read", path="config/master.key"), "Reading it. " * 100)
    script.result("c", "read", key)
    assert key not in everything(outgoing(script).session)


def test_the_summary_names_the_system_prompt_and_subagents_only_if_they_go(handler):
    def extras(script, briefing=None):
        with prepare_share(open_file(script.save()), briefing) as prepared:
            return " ".join(line for line in prepared.summary if line.startswith("With:"))

    handler("share.py", "")
    script = chat("go")
    assert extras(script) == ""
    assert "AGENTS.md" in extras(script, Briefing("Be brief"))
    script.message("system", content="Be brief")
    delegate(script, "c", "A", "0-A")
    chat("work").save("session/0-A.jsonl")
    assert "AGENTS.md" in extras(script)
    assert "sub-agent transcripts" in extras(script)


def test_a_session_with_nothing_that_may_leave_is_refused(handler):
    handler("share.py", "")
    script = Script()
    script.add("model_change", model="a/b")
    script.message("bashExecution", command="ls", excludeFromContext=True)
    with pytest.raises(ResumoError, match="Nothing to share"), prepare_share(open_file(script.save())):
        pass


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
