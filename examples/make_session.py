"""Makes session.jsonl, the example session: resumo itself, driven by a scripted model.

The prompts and replies are written here. The tools really run, on a small project that this script sets up.

    python examples/make_session.py
"""

import asyncio
import shutil
from pathlib import Path

import resumo
from resumo import ScriptedReply as Reply

PROJECT = Path("/tmp/slugs")
FILES = {
    "slug.py": '''\
import re


def slugify(title: str) -> str:
    """A title as it appears in a URL."""
    words = re.findall(r"[a-z0-9]+", title.lower())
    return "-".join(words)
''',
    "test_slug.py": """\
import unittest

from slug import slugify


class Slugs(unittest.TestCase):
    def test_plain(self):
        self.assertEqual(slugify("Hello, World!"), "hello-world")

    def test_accents(self):
        self.assertEqual(slugify("Crème brûlée"), "creme-brulee")
""",
}
RUN_TESTS = ("bash", {"command": "python3 -B -m unittest 2>&1"})


def plan(done):
    steps = ["Reproduce the failure", "Keep the base letter of accented ones", "Run the tests again"]
    tasks = [
        {"content": step, "status": "completed" if n < done else "pending"} for n, step in enumerate(steps)
    ]
    return ("todo_write", {"phases": [{"name": "Fix", "tasks": tasks}]})


def edit(path, old, new):
    return ("edit", {"path": path, "old_text": old, "new_text": new})


FIX = [
    Reply(
        "I'll reproduce it first.",
        [plan(0), RUN_TESTS, ("read", {"path": "slug.py"})],
        thinking="Letters are missing rather than wrong, so a pattern probably drops them. Check before guessing.",
    ),
    Reply(
        "`[a-z0-9]+` treats `è` as a separator. Decomposing first turns it into `e` plus a mark that can be dropped.",
        [
            edit("slug.py", "import re\n", "import re\nimport unicodedata\n"),
            edit(
                "slug.py",
                '    words = re.findall(r"[a-z0-9]+", title.lower())',
                '    letters = unicodedata.normalize("NFKD", title.casefold())\n'
                '    plain = "".join(c for c in letters if not unicodedata.combining(c))\n'
                '    words = re.findall(r"[a-z0-9]+", plain)',
            ),
            RUN_TESTS,
            plan(3),
        ],
    ),
    """\
Fixed, and both tests pass. `slugify` now keeps the base letter:

| Title | Before | After |
|---|---|---|
| Crème brûlée | `cr-me-br-l-e` | `creme-brulee` |
| Straße | `stra-e` | `strasse` |

**Published links change too**, so the old slugs need redirects.""",
]
LIBRARY = (
    "A library would also transliterate Greek and Cyrillic, at the cost of a dependency for one function."
)
FALLBACK = [
    Reply(
        "It comes out empty, which would collide with the index page. I'll fall back to a short hash.",
        [
            edit("slug.py", "import re\n", "import hashlib\nimport re\n"),
            edit(
                "slug.py",
                '"-".join(words)',
                '"-".join(words) or hashlib.sha256(title.encode()).hexdigest()[:8]',
            ),
            ("bash", {"command": "python3 -B -c \"from slug import slugify; print(slugify('Привет'))\""}),
        ],
    ),
    """\
A title with no Latin letters now gets a stable slug of its own:

```python
>>> len(slugify("Привет"))
8
```""",
]


async def say(live, prompt):
    async for _ in live.prompt(prompt):
        pass


async def main():
    model = resumo.ScriptedModel([*FIX, LIBRARY, *FALLBACK])
    async with resumo.LiveSession(
        model=model, cwd=PROJECT, session_dir=PROJECT / ".sessions", auto_approve=True
    ) as live:
        live.rename("Accents vanish from URL slugs")
        await say(live, 'The post "Crème brûlée" ends up at /cr-me-br-l-e. Can you fix the slugs?')
        fixed = live.session.tree.leaf
        await say(live, "Should we use a library for this instead?")
        await live.move(fixed)
        await say(live, "What happens to a title like Привет?")
    print(resumo.export_session(live.session, Path(__file__).with_name("session.jsonl"), force=True))


if __name__ == "__main__":
    PROJECT.mkdir()
    try:
        for name, text in FILES.items():
            (PROJECT / name).write_text(text)
        asyncio.run(main())
    finally:
        shutil.rmtree(PROJECT)
