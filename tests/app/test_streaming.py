import random

import pytest

from resumo.terminal_text import inert
from resumo.tui.markdown import render_markdown
from resumo.tui.streaming import MarkdownStream

REPLY = """\
# Title

Some **bold** text
on two lines.

````markdown
```python
x = 1

y = 2
```
````

1. one

   more of one
2. two

| a | b |
|---|---|
| 1 | 2 |
"""


def drawn_lines(*texts):
    return [line for text in texts for line in inert(render_markdown(text, 80)).split("\n") if line]


def streamed(text, rng):
    stream, pieces = MarkdownStream(), []
    while text:
        size = rng.randint(1, 40)
        pieces += stream.feed(text[:size])
        text = text[size:]
    return [piece for piece, _ in pieces + stream.finish()]


@pytest.mark.parametrize("seed", range(10))
def test_a_reply_looks_the_same_however_it_arrives(seed):
    pieces = streamed(REPLY, random.Random(seed))
    assert len(pieces) > 3
    assert drawn_lines(*pieces) == drawn_lines(REPLY)


def test_a_long_code_block_is_drawn_in_parts_and_stays_code():
    code = [f"# *{number}*" for number in range(200)]
    pieces = streamed("\n".join(["~~~sh", *code, "~~~"]), random.Random(1))
    assert len(pieces) > 2
    assert drawn_lines(*pieces) == code


@pytest.mark.parametrize("word", ["word ", "x"])
def test_one_endless_line_does_not_pile_up(word):
    stream = MarkdownStream()
    pieces = [piece for _ in range(500) for piece, _ in stream.feed(word * 100)]
    assert len(stream.pending) < 10_000
    assert "".join([*pieces, stream.pending]).count(word.strip()) == 50_000


def test_no_address_or_table_cell_is_cut_or_dropped():
    cell = "src/" + "long_" * 30 + "name.py"
    text = f"| file | n |\n|---|---|\n| {cell} | |\n\nSee [this][1] and ![that](http://a.test/b).\n\n[1]: http://c.test/d"
    drawn = "".join("".join(drawn_lines(text)).split())
    assert all(part in drawn for part in (cell, "http://a.test/b", "http://c.test/d"))
