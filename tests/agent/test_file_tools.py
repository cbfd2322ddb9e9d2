import base64
import os
import random
import re

import pytest

from resumo.session.diffs import numbered_diff
from support.live import use_tool


async def test_read_gives_a_range_and_says_how_to_go_on(project):
    (project / "a.txt").write_text("".join(f"line {number}\n" for number in range(1, 11)))
    result = await use_tool("read", path="a.txt", offset=3, limit="2")
    assert result["text"] == "line 3\nline 4\n\n[Lines 3 to 4. There is more: read on with offset=5.]"


async def test_every_byte_of_one_huge_line_can_be_reached(project):
    content = "".join(map(str, range(30_000)))
    (project / "min.js").write_text(content)
    seen, offset = "", 1
    while offset:
        text, _, note = (await use_tool("read", path="min.js", offset=offset))["text"].partition("\n\n[")
        seen += text
        offset = note and int(re.search(r"offset=(\d+)", note)[1])
    assert seen == content


async def test_read_attaches_an_image(project):
    (project / "shot.PNG").write_bytes(b"\x89PNG pixels")
    image = (await use_tool("read", path="shot.PNG"))["content"][1]
    assert (image["mimeType"], base64.b64decode(image["data"])) == ("image/png", b"\x89PNG pixels")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "missing"}, "File not found"),
        ({"path": "program"}, "binary"),
        ({"path": "pipe"}, "not a regular file"),
        ({"path": "short", "offset": 9}, "only 1 lines"),
        ({"path": "artifact://7"}, "no artifact://7"),
        ({"file": "short"}, "missing required field `path`"),
    ],
)
async def test_a_read_that_cannot_work_names_the_cause(project, arguments, cause):
    (project / "program").write_bytes(b"\x7fELF\0\0")
    (project / "short").write_text("one\n")
    os.mkfifo(project / "pipe")
    result = await use_tool("read", **arguments)
    assert result["isError"]
    assert cause in result["text"]


async def test_write_creates_folders_and_keeps_the_mode_of_a_file_it_replaces(project):
    await use_tool("write", path="bin/run", content="old")
    (project / "bin/run").chmod(0o755)
    await use_tool("write", path="bin/run", content="new")
    assert (project / "bin/run").read_text() == "new"
    assert (project / "bin/run").stat().st_mode & 0o777 == 0o755
    assert os.listdir(project / "bin") == ["run"]


async def test_edit_keeps_line_ends_a_bom_and_bytes_that_are_not_utf8(project):
    (project / "a.txt").write_bytes(b"\xef\xbb\xbfcaf\xe9\r\none\r\ntwo\r\nunix\n")
    result = await use_tool("edit", path="a.txt", old_text="one\ntwo", new_text="1\n\\2\n3")
    assert (project / "a.txt").read_bytes() == b"\xef\xbb\xbfcaf\xe9\r\n1\r\n\\2\r\n3\r\nunix\n"
    assert result["details"]["diff"].split("\n")[1:] == [
        "-2|one",
        "-3|two",
        "+2|1",
        "+3|\\2",
        "+4|3",
        " 5|unix",
    ]


@pytest.mark.parametrize(("old", "cause"), [("z", "is not in"), ("a", "2 times"), ("", "length >= 1")])
async def test_an_edit_that_is_not_exact_changes_nothing(project, old, cause):
    (project / "a.txt").write_text("a b a")
    assert cause in (await use_tool("edit", path="a.txt", old_text=old, new_text="x"))["text"]
    assert (project / "a.txt").read_text() == "a b a"


async def test_edit_can_replace_every_occurrence_and_goes_through_a_link(project):
    (project / "a.txt").write_text("a b a")
    (project / "link").symlink_to("a.txt")
    await use_tool("edit", path="link", old_text="a", new_text="x", all=True)
    assert (project / "a.txt").read_text() == "x b x"
    assert (project / "link").is_symlink()


@pytest.mark.parametrize("seed", range(30))
def test_applying_a_diff_gives_the_new_text(seed):
    rng = random.Random(seed)
    old = [rng.choice("abc") for _ in range(rng.randint(1, 60))]
    new = list(old)
    for _ in range(3):
        position = rng.randrange(len(new))
        new[position : position + rng.randint(0, 1)] = rng.choices("abx", k=rng.randint(1, 2))
    rows = re.findall(r"^([+-]) *(\d+)\|(.*)$", numbered_diff("\n".join(old), "\n".join(new)), re.MULTILINE)
    removed = {int(number) for sign, number, _ in rows if sign == "-"}
    rebuilt = [line for number, line in enumerate(old, 1) if number not in removed]
    for sign, number, line in rows:
        if sign == "+":
            rebuilt.insert(int(number) - 1, line)
    assert rebuilt == new
