import asyncio
import os
import signal

from resumo import ToolOutput
from resumo.agent.artifacts import MAX_OUTPUT_BYTES
from resumo.session.messages import text_of
from support.live import ask, calling, conversation, scripted, use_tool
from support.processes import eventually, is_running, pid_in

WITH_A_CHILD = "set -m; sleep 600 & echo $! > child; echo started; wait"  # in a process group of its own


async def test_both_streams_and_the_exit_code_are_in_the_result(project):
    result = await use_tool("bash", command="pwd; echo oops >&2; exit 3")
    assert result["text"] == f"{project}\noops\n\nCommand exited with code 3"
    assert (result["isError"], result["details"]) == (True, {"exitCode": 3})


async def test_a_timeout_stops_the_whole_process_group():
    result = await use_tool("bash", command=WITH_A_CHILD, timeout=1.5)
    assert result["text"] == "started\n\nCommand timed out after 1.5 seconds"
    eventually(lambda: not is_running(pid_in("child")))


async def test_output_is_streamed_and_an_abort_keeps_it_and_stops_the_group():
    async with scripted(calling("bash", command=WITH_A_CHILD), auto_approve=True) as live:
        async for event in live.prompt("go"):
            if isinstance(event, ToolOutput):
                await live.work.abort()
    assert conversation(live.session)[-1] == "started\n\n\nAborted by the user."
    eventually(lambda: not is_running(pid_in("child")))


async def test_a_command_that_leaves_a_server_behind_returns():
    result = await use_tool("bash", command="timeout 600 sleep 600 & echo $! > child; echo up")
    assert is_running(pid_in("child"))
    os.kill(pid_in("child"), signal.SIGKILL)
    assert result["text"] == "up"


async def test_a_command_that_never_stops_printing_can_be_aborted():
    async with scripted(calling("bash", command="yes"), auto_approve=True, in_memory=True) as live:
        turn = asyncio.create_task(ask(live, "go"))
        await asyncio.sleep(0.5)
        await live.work.abort()
        await turn
    assert conversation(live.session)[-1].endswith("Aborted by the user.")


async def test_long_output_goes_to_an_artifact_that_read_follows_in_a_fork_too():
    replies = (
        calling("bash", command="seq 6500000"),
        "done",
        calling("read", path="artifact://0", offset=3_000_000, limit=1),
        "done",
    )
    async with scripted(*replies, auto_approve=True) as live:
        shown = text_of((await ask(live, "count"))[2])
        original = live.session.artifacts / "0.bash.log"
        assert original.stat().st_size > 50_000_000
        assert original.stat().st_mode & 0o777 == 0o600
        await live.fork()
        original.unlink()
        read = text_of((await ask(live, "look"))[2])
    assert len(shown) < MAX_OUTPUT_BYTES
    assert shown.startswith("1\n2\n") and shown.endswith("\n6500000") and "artifact://0" in shown
    assert read.startswith("3000000\n")


async def test_an_artifact_that_is_a_link_is_not_followed(home):
    (home / "secret").write_text("hidden")
    async with scripted("hi", calling("read", path="artifact://0"), "done") as live:
        await ask(live, "hello")
        live.session.artifacts.mkdir()
        (live.session.artifacts / "0.bash.log").symlink_to(home / "secret")
        assert text_of((await ask(live, "look"))[2]) == "This session has no artifact://0."


async def test_a_command_that_the_user_runs_is_recorded():
    async with scripted() as live:
        [event async for event in live.run_command("echo hi; exit 2", in_context=False)]
    saved = live.session.message(live.session.tree.leaf)
    assert (saved["output"], saved["exitCode"], saved["excludeFromContext"]) == ("hi\n", 2, True)
