import subprocess
from pathlib import Path

import pytest

from resumo import LiveSession, ResumoError, Tool, ToolResult
from support.live import ask, calling, conversation, notices, scripted
from support.needs import program

EXAMPLES = Path(__file__).parents[2] / "examples" / "extensions"


def announcing(path, word):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"async def setup(api):\n    api.notify({word!r})\n")
    return path


async def test_extensions_come_from_the_agent_directory_and_the_flag_but_never_from_the_project(
    agent_dir, project
):
    announcing(agent_dir / "resumo/extensions/a.py", "mine")
    for folder in ("extensions", ".resumo/extensions", ".xcsh/agent/resumo/extensions"):
        announcing(project / folder / "b.py", "the project's")
    async with LiveSession(extensions=[announcing(project / "c.py", "named")]) as live:
        assert notices(live) == "mine\nnamed"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def setup(api:", "SyntaxError"),
        ("x = 1", "no setup(api)"),
        ("def setup(api): api.on('session_swich', print)", 'no event "session_swich"'),
    ],
)
async def test_an_extension_that_fails_to_load_is_named_and_the_others_load(project, source, cause):
    (project / "bad.py").write_text(source)
    async with LiveSession(extensions=["bad.py", announcing(project / "good.py", "loaded")]) as live:
        failure, success = live.ui.notices
    assert "bad.py" in failure.text and cause in failure.text
    assert success.text == "loaded"


def test_a_named_extension_must_exist():
    with pytest.raises(ResumoError, match=r"File not found: gone\.py"):
        LiveSession(extensions=["gone.py"])


async def test_a_tools_long_output_is_bounded_and_its_bug_is_an_error_result():
    async with scripted(calling("long"), calling("buggy"), "done") as live:
        live.api("test").register_tool(Tool("long", "", {}, lambda arguments, context: "x" * 10**6))
        live.api("test").register_tool(Tool("buggy", "", {}, lambda arguments, context: 1 / 0))
        await ask(live, "go")
    assert "Read artifact://0" in conversation(live.session)[2]
    assert (live.session.artifacts / "0.long.log").stat().st_size == 10**6
    assert conversation(live.session)[4] == "ZeroDivisionError: division by zero"


async def test_the_notes_example_keeps_its_notes_with_the_session():
    async with scripted(
        calling("note", text="cache is stale"), "noted", extensions=[EXAMPLES / "notes.py"]
    ) as live:
        await ask(live, "go")
        path = live.session.path
        await live.new()
        live.commands["notes"].run("")
        await live.resume(path)
        live.commands["notes"].run("")
    assert notices(live) == "No notes yet.\n- cache is stale"


async def test_the_guard_example_cancels_a_switch_while_there_are_changes(project):
    subprocess.run([program("git"), "init", "-q"], check=True)
    async with LiveSession(extensions=[EXAMPLES / "guard_dirty_tree.py"]) as live:
        assert await live.new()
        (project / "draft").touch()
        assert not await live.new()


async def test_what_a_failed_extension_had_registered_is_taken_back(project):
    (project / "half.py").write_text(
        "import sys\n"
        "def setup(api):\n"
        "    api.on('session_before_switch', lambda _: {'cancel': True})\n"
        "    api.register_command('half', '', print)\n"
        "    sys.exit(3)\n"
    )
    async with LiveSession(extensions=["half.py"]) as live:
        assert await live.new()
    assert "SystemExit: 3" in notices(live) and live.commands == {}


async def test_a_result_that_cannot_be_saved_becomes_an_error_result():
    async with scripted(calling("odd"), "done") as live:
        live.api("test").register_tool(
            Tool("odd", "", {}, lambda *_: ToolResult("x", details={"a": object()}))
        )
        await ask(live, "go")
    assert conversation(live.session)[2].startswith("TypeError")
