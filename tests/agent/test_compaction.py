import random

import pytest

from resumo import LiveSession, ResumoError, build_context, export_session, open_session
from resumo.session.messages import text_of
from support.live import ask, conversation, scripted
from support.model_server import ModelServer
from support.sessions import Script, call, chat


def long_chat(turns):
    return chat(
        *(f"{kind} {number} " + "word " * 200 for number in range(turns) for kind in ("ask", "answer"))
    )


async def test_compacting_by_hand_keeps_the_last_turn_and_passes_the_focus_on():
    async with scripted("the summary", ref=chat("one", "1", "two", "2").save()) as live:
        [event async for event in live.compact("the numbers")]
    request = text_of(live.agent.model.requests[0].messages[0])
    assert "[user]\none" in request and "two" not in request and request.endswith("the numbers")
    assert conversation(open_session(live.session.path)) == ["compactionSummary", "two", "2"]
    assert "## User\n\none" in export_session(live.session, "all.md").read_text()


async def test_one_turn_is_nothing_to_compact():
    async with scripted(ref=chat("one", "1").save()) as live:
        with pytest.raises(ResumoError, match="Nothing to compact"):
            [event async for event in live.compact()]


async def test_a_history_far_larger_than_the_window_is_summarised_in_steps_that_each_fit():
    async with scripted(*["note"] * 40, ref=long_chat(40).save(), window=4000) as live:
        await ask(live, "go on")
    *steps, last = live.agent.model.requests
    sent = "".join(text_of(step.messages[0]) for step in steps)
    assert len(steps) > 5
    assert all(len(text_of(step.messages[0])) < 4000 * 2 for step in steps)
    assert "ask 0 " in sent and "ask 20 " in sent
    assert (last.messages[0]["role"], text_of(last.messages[-1])) == ("compactionSummary", "go on")


async def test_automatic_compaction_can_be_turned_off(configure):
    configure("auto_compact = false")
    async with scripted("ok", ref=long_chat(40).save(), window=4000) as live:
        await ask(live, "go on")
    assert len(live.agent.model.requests[0].messages) == 81


async def test_a_failed_summary_leaves_the_history_as_it_was():
    path = long_chat(3).save()
    before = path.read_bytes()
    async with scripted("", ref=path) as live:
        with pytest.raises(ResumoError, match="empty summary"):
            [event async for event in live.compact()]
    assert path.read_bytes() == before


async def test_when_the_provider_says_that_the_history_is_too_long_it_is_compacted_and_sent_again():
    with ModelServer() as server:
        server.fail(400, "This model's maximum context length is 8000 tokens. However, you sent 9000 tokens.")
        async with LiveSession(long_chat(10).save(), model="local/m", base_url=server.url) as live:
            await ask(live, "go on")
    messages = conversation(live.session)
    assert (messages[0], messages[-2:]) == ("compactionSummary", ["go on", "ok"])


@pytest.mark.parametrize("seed", range(20))
async def test_the_kept_part_never_starts_with_a_result_and_holds_the_new_prompt(seed):
    rng, script = random.Random(seed), Script()
    for turn in range(12):
        script.user("p" * rng.randint(1, 3000))
        ids = [f"c{turn}-{number}" for number in range(rng.randint(0, 3))]
        script.assistant("a" * rng.randint(1, 3000), *(call(each, "read", path="x") for each in ids))
        for each in ids:
            script.result(each, "read", "r" * rng.randint(1, 2000))
    prompt = "n" * rng.choice([5, 5000])
    async with scripted(*["note"] * 40, ref=script.save(), window=4000) as live:
        await ask(live, prompt)
    messages = build_context(live.session).messages
    assert messages[0]["role"] == "compactionSummary"
    assert messages[1]["role"] != "toolResult"
    assert text_of(messages[-2]) == prompt
