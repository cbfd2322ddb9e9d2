"""Exported pages for tests, and a session that uses every part of the page."""

from pathlib import Path

from resumo.export.page.write import write_page
from resumo.formats.opening import open_file
from support.sessions import Script, call

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

_REPLY = """The parser is **fixed**. See [the docs](https://example.com/docs).

| Case | Result |
|---|---|
| empty | `None` |

- [x] parse
- [ ] release

```python
def parse(text):  # tolerant
    return text.strip() or "none"
```
"""


def page_of(source, briefing=None):
    """Export a `Script`, a session file or a `Session` to `page.html` in the current directory."""
    source = source.save() if isinstance(source, Script) else source
    page = Path("page.html").absolute()
    with page.open("wb") as out:
        write_page(open_file(source) if isinstance(source, Path) else source, out, briefing)
    return page


def use_tool(script, name, output="", /, *, details=None, failed=False, **arguments):
    """Add a call and its result. Returns the call's id."""
    call_id = f"call{len(script.entries)}"
    script.assistant(call(call_id, name, **arguments))
    script.result(call_id, name, output, details=details, isError=failed)
    return call_id


def image(mime_type="image/png"):
    return {"type": "image", "mimeType": mime_type, "data": PIXEL}


def showcase():
    """Three turns on the active branch, and one that was left. The first prompt's id is `e2`."""
    script = Script(title="Fix the parser", cwd="/work/app")
    script.add("model_change", model="local/first-model")
    first = script.user("Why does the parser crash?", image())
    script.assistant({"type": "thinking", "thinking": "Perhaps an empty string."}, "Let me look.")
    use_tool(script, "read", "def parse(text):\n    return text[0]", path="/work/app/parser.py", offset=7)
    log = "\n".join(f"step {number}" for number in range(2000)).replace("step 1900", "the buried needle")
    colours = "".join(f"\x1b[{code}mcolour {code}\x1b[0m " for code in range(30, 38))
    use_tool(script, "bash", f"{colours}\n{log}", details={"exitCode": 2}, failed=True, command="make test")
    diff = (
        " 7|def parse(text):\n-8|    return text[0]  # first\n+8|    return text[:1]  # first\n+9|    # done"
    )
    use_tool(script, "edit", "Edited", details={"diff": diff}, path="/work/app/parser.py")
    use_tool(script, "write", "Written", path="notes.md", content="# Notes\nNone yet.\n")
    tasks = [{"content": "Find it", "status": "completed"}, {"content": "Ship it", "status": "in_progress"}]
    use_tool(script, "todo_write", details={"phases": [{"name": "Work", "tasks": tasks}]})
    fork = script.assistant(_REPLY)

    script.turn("Rewrite it in Rust", "A needle on the branch that was left.")
    script.leaf = fork
    script.add("branch_summary", summary="Rust was *considered*.", fromId=fork)
    script.user("Keep Python")
    script.assistant("Half a rep", stopReason="aborted")
    script.add("compaction", summary="The parser was mended.", firstKeptEntryId=first, tokensBefore=90000)
    script.add("label", targetId=first, label="start here")
    script.add("custom_message", customType="reminder", content="An injected note", display=False)
    script.message("bashExecution", command="git status", output="clean", exitCode=0)
    script.user("Now release it")
    script.assistant(model="second-model", stopReason="error", errorMessage="Rate limit reached")
    return script
