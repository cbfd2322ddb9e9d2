import html
import random
import re

import pytest

from resumo.export.page.prose import Markdown, as_typed


def shown(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.mark.parametrize(
    "typed",
    [
        "pkg/__init__.py; rm *.tmp and a*b*c; ~5s~10s",
        r"C:\me\.config\_x &amp; <b>",
        "# comment\n    indented\n\n- old\n+ new\n\n[ERROR]: ENOENT",
        "echo `date` and ``` and `unclosed",
    ],
)
def test_a_prompt_is_shown_as_typed(typed):
    assert shown(as_typed(typed)) == typed


def test_code_in_a_prompt_is_styled():
    markup = as_typed("Run `a<b`:\n```py\nx = `1`\n```\nthen")
    assert re.findall("<code([^>]*)>([^<]*)", markup) == [
        ("", "`a&lt;b`"),
        (' class="language-py"', "x = `1`\n"),
    ]


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| `a | b` | c |", ["a | b", "c"]),
        (r"| `a \| b` | c |", ["a | b", "c"]),
        ("| a | b | c |", ["a", "b | c"]),
        ("a | b | c", ["a", "b | c"]),
    ],
)
def test_a_table_row_keeps_all_of_its_cells(row, cells):
    markup = Markdown().render(f"| x | y |\n|---|:-:|\n{row}")
    assert [shown(cell) for cell in re.findall("<td.*?</td>", markup)] == cells


def test_code_that_looks_like_a_table_or_a_definition_is_left_alone():
    code = "x | y\n--|--\n`a|b` | c | d\n[key]: value\n"
    assert shown(Markdown().render(f"|t|\n|-|\n\n```\n{code}```")) == "t" + code


def test_no_word_of_a_reply_vanishes():
    rng = random.Random(1)
    shapes = ["", "@", "| @ | @ |\n|---|---|", "| `@ | @` | @ |", "@ | @ | @ | @", "[@]: @", '[@]: @ "@"']
    shapes += ["- [@]: @", "> [@]: @", "[^@]: @", "# @", "    @", "```", "<!-- @ -->", "**@** `@`", "---"]
    for _ in range(2000):
        words = (f"w{number}x" for number in range(100))
        lines = "\n".join(rng.choices(shapes, k=6))
        text = "".join(next(words) if character == "@" else character for character in lines)
        assert re.findall(r"w\d+x", shown(Markdown().render(text))) == re.findall(r"w\d+x", text), text
