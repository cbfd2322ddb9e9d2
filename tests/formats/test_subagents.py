from pathlib import Path

import pytest

from resumo.formats import claude, pi
from resumo.formats.opening import open_file
from resumo.formats.subagents import SUBAGENT, stored_subagents
from resumo.session.fork import write_fork
from support.sessions import Script, call, chat, records
from support.transcripts import CLAUDE_ID, Claude, context_of, outline, use


def said_by(subagent):
    return outline(entry["message"] for entry in subagent["entries"] if entry["type"] == "message")


def embedded(entries):
    return [entry["data"] for entry in entries if entry.get("customType") == SUBAGENT]


def delegating(agent_id=None, **shared):
    script = Claude(**shared)
    script.user("go")
    script.assistant(use("a", "Task", prompt="explore", subagent_type="Explore"))
    if agent_id:
        script.result("a", "report", toolUseResult={"agentId": agent_id})
    return script


def explorer():
    script = Claude(isSidechain=True)
    script.turn("explore", "found it")
    return script


def test_inline_sub_agents_are_matched_to_their_calls_and_stay_out_of_the_context():
    script = delegating()
    calls = script.assistant(use("b", "Task", prompt="review"), "msg_1")
    for prompt in "review", "explore", "warm up":
        script.user(prompt, isSidechain=True, parentUuid=None)
        script.assistant(f"did {prompt}", isSidechain=True)
    script.result("a", parentUuid=calls)
    script.result("b")
    session = open_file(script.save())
    assert context_of(session) == ["user: go", "assistant: <a> <b>", "toolResult: done", "toolResult: done"]
    assert [(found["toolCallId"], said_by(found)[1]) for found in embedded(session.entries())] == [
        ("a", "assistant: did explore"),
        ("b", "assistant: did review"),
        (None, "assistant: did warm up"),
    ]
    assert session.usage().output == 4 * 5


@pytest.mark.parametrize("folder", [".", f"{CLAUDE_ID}/subagents", f"{CLAUDE_ID}/subagents/deeper"])
def test_a_sub_agents_file_is_found_by_its_id(folder):
    explorer().save(f"{folder}/agent-x1.jsonl")
    session = open_file(delegating("x1").save())
    [found] = embedded(session.entries())
    assert (found["toolCallId"], found["name"]) == ("a", "Explore")
    assert said_by(found) == ["user: explore", "assistant: found it"]
    assert list(stored_subagents(session)) == []


def test_a_sub_agent_that_never_reported_is_found_by_its_prompt():
    explorer().save(f"{CLAUDE_ID}/subagents/agent-x1.jsonl")
    assert len(embedded(open_file(delegating().save()).entries())) == 1


def test_sub_agents_that_name_each_other_are_read_once():
    delegating("x2", isSidechain=True).save("agent-x1.jsonl")
    delegating("x1", isSidechain=True).save("agent-x2.jsonl")
    [first] = embedded(open_file(delegating("x1").save()).entries())
    [second] = embedded(first["entries"])
    assert embedded(second["entries"]) == []


def test_neither_an_id_nor_a_link_leads_to_another_file(tmp_path):
    secret = explorer().save(tmp_path / "secret.jsonl")
    Path("agent-").mkdir()
    Path("agent-x1.jsonl").symlink_to(secret)
    Path(CLAUDE_ID).mkdir()
    Path(CLAUDE_ID, "subagents").symlink_to(explorer().save(tmp_path / "away/agent-x2.jsonl").parent)
    for agent_id in "x1", "x2", "/../../../secret":
        assert embedded(open_file(delegating(agent_id).save()).entries()) == []


def test_a_sub_agents_own_file_opens_and_is_marked_for_listings():
    script = explorer()
    path = script.save("agent-x1.jsonl")
    assert context_of(open_file(path)) == ["user: explore", "assistant: found it"]
    assert claude.glance(script.records, [], path).is_subagent
    own = Script()
    own.add("session_init", task="explore")
    assert pi.glance(records(own.save()), [], own.save()).is_subagent


def test_a_fork_has_claude_codes_sub_agents_as_entries_and_not_as_files(store):
    explorer().save(f"{CLAUDE_ID}/subagents/agent-x1.jsonl")
    Path(CLAUDE_ID, "long-output.txt").write_text("output")
    fork = write_fork(open_file(delegating("x1").save()), store).path
    assert list(store.rglob("*.jsonl")) == [fork]
    assert (fork.with_suffix("") / "long-output.txt").read_text() == "output"
    assert len(embedded(open_file(fork).entries())) == 1


def test_a_torn_sub_agent_entry_never_leaks_into_the_conversation(store):
    explorer().save("agent-x1.jsonl")
    fork = write_fork(open_file(delegating("x1").save()), store).path
    whole, expected = fork.read_bytes(), context_of(open_file(fork))
    for end in range(whole.index(SUBAGENT.encode()), len(whole)):
        if whole[end - 1 : end] == b"}":
            fork.write_bytes(whole[:end])
            assert context_of(open_file(fork)) == expected


def with_task(call_id, name, file_stem=None):
    script = chat("go")
    script.assistant(call(call_id, "task", tasks=[{"id": name}]))
    if file_stem:
        script.result(call_id, "task", "done", details={"results": [{"id": file_stem}]})
    return script


def test_stored_sub_agents_come_with_their_calls_nested_ones_too():
    path = with_task("a", "Parent", "0-Parent").save()
    assert list(stored_subagents(open_file(path))) == []
    with_task("b", "Child").save("session/0-Parent.jsonl")
    chat("dig", "dug").save("session/0-Parent.1-Child.jsonl")
    chat("stray").save("session/0-Parent/Stray.jsonl")
    found = list(stored_subagents(open_file(path)))
    assert [(each["name"], each["toolCallId"]) for each in found] == [
        ("0-Parent", "a"),
        ("0-Parent.1-Child", "b"),
        ("Stray", None),
    ]
    assert said_by(found[1]) == ["user: dig", "assistant: dug"]


def test_a_linked_stored_sub_agent_is_left_out_and_an_unreadable_one_reported(tmp_path):
    session = open_file(chat("go").save())
    Path("session").mkdir()
    Path("session/0-Link.jsonl").symlink_to(chat("secret").save(tmp_path / "secret.jsonl"))
    Path("session/1-Empty.jsonl").touch()
    assert list(stored_subagents(session)) == []
    assert session.warnings == ["a sub-agent's transcript could not be read"]


def test_a_call_whose_result_names_its_file_does_not_claim_another_of_the_same_name():
    script = with_task("interrupted", "Explore")
    script.assistant(call("repeated", "task", tasks=[{"id": "Explore"}]))
    script.result("repeated", "task", details={"results": [{"id": "1-Explore"}]})
    for name in ("0-Explore", "1-Explore"):
        chat("look").save(f"session/{name}.jsonl")
    found = stored_subagents(open_file(script.save()))
    assert [each["toolCallId"] for each in found] == ["interrupted", "repeated"]
