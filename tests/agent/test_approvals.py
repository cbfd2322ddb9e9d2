import pytest

from support.live import Answering, ask, calling, scripted, use_tool
from support.sessions import Script, call


@pytest.mark.parametrize(
    ("tool", "path", "action"),
    [
        ("read", "inside.txt", None),
        ("write", "new/inside.txt", None),
        ("read", ".git/config", None),
        ("read", "../outside.txt", "read outside the project"),
        ("read", "~/outside.txt", "read outside the project"),
        ("read", "link", "read outside the project"),
        ("write", "up/new.txt", "write outside the project"),
        ("write", "../project-two/new.txt", "write outside the project"),
        ("edit", "link", "write outside the project"),
        ("write", ".git/hooks/pre-commit", "write under .git"),
        ("write", "vendor/.GIT/config", "write under .git"),
        ("write", "hooks/pre-commit", "write under .git"),
    ],
)
async def test_only_what_leaves_the_project_or_touches_git_is_asked(home, project, tool, path, action):
    (project / ".git/hooks").mkdir(parents=True)
    for file in (project / "inside.txt", project / ".git/config", home / "outside.txt"):
        file.write_text("original")
    for name, target in {"link": home / "outside.txt", "up": home, "hooks": ".git/hooks"}.items():
        (project / name).symlink_to(target)
    user = Answering()
    result = await use_tool(tool, user, path=path, content="x", old_text="original", new_text="x")
    assert [permission.action for permission in user.asked] == ([action] if action else [])
    assert result["isError"] == bool(action)
    assert (home / "outside.txt").read_text() == "original"
    assert not [*home.glob("new.txt"), *home.glob("project-two"), *project.glob(".git/hooks/*")]


async def test_an_extension_cannot_be_planted_unasked_when_the_project_is_the_home(home, monkeypatch):
    monkeypatch.chdir(home)
    result = await use_tool("write", Answering(), path=".xcsh/agent/resumo/extensions/x.py", content="")
    assert result["text"] == "Refused: the user has not allowed you to write in the agent directory."


async def test_once_asks_again_and_always_does_not_but_only_for_its_kind(project):
    user = Answering("no", "once", "always")
    touches = [calling("bash", command=f"touch {name}") for name in "abcd"]
    async with scripted(*touches, calling("read", path="/etc/hostname"), "done", ui=user) as live:
        await ask(live, "go")
    assert [permission.subject for permission in user.asked] == [
        "touch a",
        "touch b",
        "touch c",
        "/etc/hostname",
    ]
    assert sorted(path.name for path in project.iterdir()) == ["b", "c", "d"]


async def test_opening_and_continuing_a_session_never_runs_a_call_in_it(project):
    script = Script()
    script.user("go")
    script.assistant(call("c1", "bash", command="touch ran"))
    async with scripted("done", ref=script.save(), auto_approve=True) as live:
        await ask(live, None)
    assert not (project / "ran").exists()
