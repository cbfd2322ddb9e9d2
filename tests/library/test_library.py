import re
import subprocess
import sys
from pathlib import Path

import pytest

import resumo
from support.sessions import chat

ROOT = Path(__file__).parents[2]


def test_importing_loads_nothing_and_touches_nothing(home):
    code = (
        "import sys, resumo; print([name for name in sys.modules if name.startswith(('resumo.', 'msgspec'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
    assert [path.name for path in home.iterdir()] == ["project"]


def test_the_names_that_type_checkers_see_are_the_names_that_exist():
    typed = re.findall(r" as (\w+)$", Path(resumo.__file__).read_text(), re.MULTILINE)
    assert sorted(typed) == resumo.__all__
    assert all(getattr(resumo, name) for name in resumo.__all__)


def test_a_session_is_listed_found_opened_dumped_exported_and_forked(store):
    script = chat("where is the xylophone", "in the attic", title="Search")
    path = script.save(store)
    assert [listing.path for listing in resumo.list_sessions()] == [path]
    assert "xylophone" in resumo.search_sessions("xylophone")[0].snippet
    session = resumo.open_session(script.id[:5])
    assert (session.title, resumo.build_context(session).model) == ("Search", "local/m")
    assert "in the attic" in resumo.dump_session(session)
    page = resumo.export_session(session, "out.html")
    fork = resumo.open_session(resumo.fork_session(page).path)
    assert list(fork.entries()) == script.entries


def test_failures_are_resumo_errors():
    with pytest.raises(resumo.ResumoError, match="File not found"):
        resumo.open_session(Path("gone.jsonl"))


def test_the_examples_in_the_manual_run(store):
    chat("the login redirect loops", "fixed").save(store)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        done = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout
