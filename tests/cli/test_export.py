import json
import os

import comrak
import pytest

from resumo import build_context, open_session
from support.command import resumo
from support.needs import samples
from support.sessions import Script, call, chat, records


@pytest.mark.parametrize("path", samples())
def test_every_sample_shows_exports_dumps_and_forks_unchanged(path, project):
    before = path.read_bytes()
    context = json.loads(resumo("show", path, "--json").stdout)["context"]
    assert "## Assistant" in resumo("dump", path).stdout
    for name in ("out.html", "out.md", "out.jsonl"):
        assert resumo("export", path, name).stdout == f"Exported to: {name}\n"
    for copy in ("out.html", "out.jsonl", resumo("fork", path).stdout.strip()):
        assert build_context(open_session(copy)).messages == context
    assert "## Assistant" in (project / "out.md").read_text()
    assert path.read_bytes() == before


def test_the_flag_writes_a_private_page_under_the_default_name_and_starts_nothing(project, agent_dir):
    chat("hello", "hi").save("talk.jsonl")
    done = resumo("--model", "no/such", "--export", "talk.jsonl")
    assert done.stdout == "Exported to: resumo-session-talk.html\n"
    assert (project / "resumo-session-talk.html").stat().st_mode & 0o777 == 0o600
    assert not agent_dir.exists()


def test_missing_folders_are_made_and_the_home_is_expanded(home):
    resumo("--export", chat("hello", "hi").save(), "~/my pages/new/out.html")
    assert "hello" in (home / "my pages/new/out.html").read_text()


@pytest.mark.parametrize("out", ["session.jsonl", "./sub/../session.jsonl", "soft.html", "hard.html"])
def test_the_input_is_never_the_output(project, out):
    path = chat("hello", "hi").save()
    before = path.read_bytes()
    (project / "sub").mkdir()
    (project / "soft.html").symlink_to(path)
    (project / "hard.html").hardlink_to(path)
    assert "is the session itself" in resumo("export", path, out, "--force", status=1).stderr
    assert path.read_bytes() == before


def test_a_page_is_not_exported_onto_itself():
    resumo("export", chat("hello", "hi").save(), "page.html")
    assert "is the session itself" in resumo("--export", "page.html", "page.html", status=1).stderr


@pytest.mark.parametrize("name", ["out.html", "out.md"])
def test_only_an_empty_file_or_an_earlier_export_is_replaced_without_force(project, name):
    path, out = chat("hello", "hi").save(), project / name
    out.touch()
    resumo("export", path, name)
    resumo("export", path, name)
    out.write_text("my own notes")
    assert "--force" in resumo("export", path, name, status=1).stderr
    assert out.read_text() == "my own notes"
    resumo("--export", path, name, "--force")
    assert "hello" in out.read_text()


def test_an_earlier_session_file_is_not_replaced_since_it_may_have_been_continued():
    path = chat("hello", "hi").save()
    resumo("export", path, "copy.jsonl")
    resumo("export", path, "copy.jsonl", status=1)


def test_a_failure_creates_nothing(project):
    (project / "notes.jsonl").write_text("just text\n")
    os.mkfifo(project / "pipe")
    path = chat("hello", "hi").save()
    before = sorted(project.iterdir())
    assert resumo("--export", "gone.jsonl", status=1).stderr == "File not found: gone.jsonl\n"
    assert resumo("--export", "ffff", status=1).stderr == 'Session "ffff" not found.\n'
    assert "not a session" in resumo("--export", "notes.jsonl", status=1).stderr
    assert "not a regular file" in resumo("export", path, "pipe", "--force", status=1).stderr
    assert "may end in .jsonl" in resumo("export", path, "x.jsonl", "--format", "md", status=1).stderr
    assert "Cannot write" in resumo("export", path, "notes.jsonl/out.html", status=1).stderr
    assert sorted(project.iterdir()) == before


def test_damage_is_reported_on_stderr_and_both_sides_of_it_are_exported(project):
    lines = chat("before", "lost", "after").lines()
    (project / "s.jsonl").write_bytes(b"".join([*lines[:2], b"{broken\n", lines[3]]))
    done = resumo("export", "s.jsonl", "-", "--format", "md")
    assert "Warning: line 3: not valid JSON" in done.stderr
    assert all(word in done.stdout for word in ("before", "after", "Damage"))


def test_markdown_holds_the_active_branch_with_what_came_before_a_compaction():
    script = Script(title="Plan")
    answered = script.turn("first", "one")
    script.turn("abandoned", "gone")
    script.leaf = answered
    script.add("compaction", summary="so far", firstKeptEntryId="none", tokensBefore=5)
    script.assistant(call("c", "bash", command="cat README"))
    script.result("c", "bash", "```\ninner\n```")
    text = resumo("export", script.save(), "-", "--format", "md").stdout
    assert all(part in text for part in ("# Plan", "first", "so far", "````\n```\ninner\n```\n````"))
    assert "abandoned" not in text


@pytest.mark.parametrize(
    "typed",
    [
        "<style>* {}</style> List<T> <!-- x",
        "<img src=x onerror=alert(1)>",
        "![pixel](http://tracker.test/p.png)",
        "[go](javascript:alert(1))",
        "</details></summary><script>x</script>",
        "```\nnever closed",
    ],
)
def test_markup_in_markdown_stays_text_even_for_a_trusting_viewer(typed):
    script = chat(typed, typed, title=typed)
    script.assistant({"type": "thinking", "thinking": typed}, call("c", typed, command=typed))
    script.result("c", typed, typed)
    script.user("the end")
    options = comrak.RenderOptions()
    options.unsafe_ = True
    text = resumo("export", script.save(), "-", "--format", "md").stdout.partition("\n")[2]
    html = comrak.render_markdown(text, render_options=options)
    assert not [tag for tag in ("<style", "<img", "<script", "<T>", "<!--", 'href="java') if tag in html]
    assert html.endswith("<h2>User</h2>\n<p>the end</p>\n")


def test_a_session_file_is_written_in_the_form_that_all_three_agents_read(project):
    script = Script()
    script.add("model_change", model="openrouter/a/b")
    script.turn("hello", "hi")
    slot = json.dumps({"type": "title", "v": 1, "title": "From the slot"}).encode() + b"\n"
    (project / "s.jsonl").write_bytes(slot + b"".join(script.lines()).rstrip())
    resumo("export", "s.jsonl", "out.jsonl")
    header, model, *_, name = records("out.jsonl")
    assert (header["type"], header["title"], name["name"]) == ("session", "From the slot", "From the slot")
    assert (model["provider"], model["modelId"]) == ("openrouter", "a/b")
    assert (project / "out.jsonl").read_bytes().endswith(b"\n")
