import os

from resumo import export_session, open_session
from support.sessions import chat
from support.terminal import ENTER, ESCAPE, Terminal


def quit_app(app):
    app.enter("/quit")
    assert app.wait_for_exit() == 0


def test_continue_after_new_does_not_go_back(start, store):
    app = start("--resume", chat("the old talk", "1").save(store))
    app.enter("/new")
    app.wait_for("New session")
    quit_app(app)
    assert "the old talk" not in start("--continue").text


def test_starting_and_quitting_does_not_make_continue_forget(start, store):
    quit_app(start("--resume", chat("the old talk", "1").save(store)))
    quit_app(start())
    assert "the old talk" in start("--continue").text


def test_two_terminals_in_one_project_each_continue_their_own(start, terminal, store, agent_dir, project):
    paths = [chat(word, "1").save(store) for word in ("left talk", "right talk")]
    with Terminal() as other:
        for each, path in zip((terminal, other), paths, strict=True):
            quit_app(start("--resume", path, on=each))
        assert "left talk" in start("--continue", on=terminal).text
        assert "right talk" in start("--continue", on=other).text
        name = os.ttyname(other.theirs).removeprefix("/dev/").replace("/", "-")
    assert (agent_dir / "terminal-sessions" / name).read_text() == f"{project}\n{paths[1]}\n"


def test_continue_ignores_a_breadcrumb_to_a_sub_agent_or_from_another_project(
    start, terminal, store, agent_dir, project
):
    path = chat("the main talk", "1").save(store)
    helper = chat("a sub-agent", "1").save(path.with_suffix("") / "0-Task.jsonl")
    crumb = (
        agent_dir / "terminal-sessions" / os.ttyname(terminal.theirs).removeprefix("/dev/").replace("/", "-")
    )
    crumb.parent.mkdir()
    for lines in f"{project}\n{helper}\n", f"/somewhere/else\n{chat('not ours', '1').save()}\n":
        crumb.write_text(lines)
        app = start("--continue")
        assert "the main talk" in app.text
        quit_app(app)


def test_a_session_in_use_is_offered_as_a_fork_and_is_free_once_its_owner_dies(start, store):
    path = chat("one", "1").save(store)
    owner = start("--continue")
    with Terminal() as second:
        second.run("--continue").wait_for("is open in another process. Continue in a fork? [y/N]")
        second.enter("n")
        assert second.wait_for_exit() == 1
        assert list(store.iterdir()) == [path]

        second.run("--continue").wait_for("[y/N]")
        second.enter("y")
        second.wait_for("thinking off")
        quit_app(second)
        assert len(list(store.iterdir())) == 2

        owner.kill()
        start("--resume", path, on=second)


def test_another_projects_session_is_forked_here_only_on_a_yes(terminal, agent_dir, store, project):
    script = chat("from afar", "1", cwd="/somewhere/else")
    script.save(agent_dir / "sessions/--somewhere-else--")
    question = "Session found in different project: /somewhere/else. Fork into current directory? [y/N]"
    terminal.run("--resume", script.id).wait_for(question)
    terminal.enter("")
    assert terminal.wait_for_exit() == 1
    assert f'Session "{script.id}" is in another project (/somewhere/else).' in terminal.text
    assert not store.exists()

    terminal.run("--resume").wait_for("from afar")
    terminal.type(ENTER)
    terminal.wait_for(question)
    terminal.enter("y")
    terminal.wait_for("thinking off")
    fork = open_session(*store.iterdir())
    assert (fork.cwd, fork.header["parentSession"]) == (str(project), script.id)


def test_the_picker_says_when_there_is_nothing_or_nothing_was_chosen(terminal, store):
    terminal.run("--resume").wait_for_exit()
    assert terminal.text == "No sessions found"
    path = chat("only one", "1").save(store)
    terminal.run("--resume").wait_for("only one")
    terminal.type(ESCAPE)
    terminal.wait_for_exit()
    assert "No session selected" in terminal.text
    assert list(store.iterdir()) == [path]


def test_no_breadcrumb_leads_xcsh_to_a_file_that_it_would_erase(start, agent_dir, store):
    app = start("--resume", export_session(chat("one", "1").save(), "page.html"))
    assert not (agent_dir / "terminal-sessions").exists()
    app.enter("two")
    app.wait_for("Continuing in a fork")
    quit_app(app)
    (crumb,) = (agent_dir / "terminal-sessions").iterdir()
    assert crumb.read_text().splitlines()[1] == str(*store.iterdir())
