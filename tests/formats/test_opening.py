"""Files as editors, archivers and accidents leave them, in each format."""

import codecs
import gzip
import json
import os
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import pytest

from resumo.errors import NotASession, ResumoError
from resumo.formats.compression import MAX_UNPACKED_BYTES
from resumo.formats.opening import open_file
from resumo.session.jsonl import MAX_LINE_BYTES, MAX_NESTING
from support.command import resumo
from support.sessions import Script, call, chat
from support.transcripts import Claude, Codex, context_of, use, zstd

SAVED_AS = {
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n\n"),
    "no final newline": lambda data: data.rstrip(),
    "gzip": gzip.compress,
    "zstd": zstd.compress,
}


@pytest.fixture(params=[Script, Claude, Codex], ids=["pi", "claude", "codex"])
def script(request):
    script = request.param()
    script.turn("héllo", "there")
    return script


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_way_that_a_file_was_saved_makes_no_difference(script, way):
    path = script.save()
    clean = open_file(path)
    expected = clean.header, list(clean.entries())
    path.write_bytes(data := SAVED_AS[way](path.read_bytes()))
    session = open_file(path)
    assert (session.header, list(session.entries())) == expected
    assert session.warnings == []
    assert session.appendable == (isinstance(script, Script) and way not in ("gzip", "zstd"))
    assert path.read_bytes() == data


@pytest.mark.parametrize("way", ["gzip", "zstd"])
def test_an_archive_that_is_cut_short_gives_what_it_still_has_and_says_so(script, way):
    for _ in range(300):
        script.turn(os.urandom(1000).hex(), "ok")
    path = script.save()
    packed = SAVED_AS[way](path.read_bytes())
    path.write_bytes(packed[: len(packed) * 3 // 4])
    session = open_file(path)
    assert 100 < len(context_of(session)) < 600
    assert "the archive is cut short" in session.warnings[-1]


def test_odd_characters_survive_every_operation(script):
    words = "a\u2028b\u0085c\ud83dd"
    script.turn(words, words)
    path = script.save()
    before = path.read_bytes()
    assert "a\u2028b" in resumo("dump", path).stdout
    resumo("export", path, "page.html")
    for copy in path, Path("page.html"), Path(resumo("fork", path).stdout.strip()):
        assert context_of(open_file(copy))[-2:] == [f"user: {words}", f"assistant: {words}"]
    assert path.read_bytes() == before


def test_an_ascii_locale_makes_no_difference():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "héllo" in resumo("dump", chat("héllo").save(), env=os.environ | locale).stdout


def test_a_lone_surrogate_in_a_title_is_shown_listed_and_forked(store):
    path = chat("hi", title="half \ud83d").save(store)
    assert open_file(Path(resumo("fork", path).stdout.strip())).title == "half \ud83d"
    assert "half \ufffd" in resumo("show", path).stdout
    assert "half \ufffd" in resumo("list").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"Dear diary\n", "it is not a session"),
        (b'{"name": "data"}\n', "it is not a session of xcsh"),
        (json.dumps(Script().header, indent=2).encode(), "pretty-printed JSON"),
        (Script(version=4).lines()[0], "it has version 4"),
        (b"\x1f\x8b nonsense", "the archive is damaged"),
        (b"<!doctype html><p>hi", "a web page that resumo did not export"),
    ],
    ids=["empty", "text", "other JSON", "pretty-printed", "newer", "bad archive", "web page"],
)
def test_a_file_that_is_no_session_is_refused_with_the_cause_and_untouched(home, project, content, cause):
    (project / "file.jsonl").write_bytes(content)
    assert cause in resumo("fork", "file.jsonl", status=1).stderr
    assert sorted(home.rglob("*")) == [project, project / "file.jsonl"]
    assert (project / "file.jsonl").read_bytes() == content


def test_what_is_not_a_file_is_refused_without_waiting(project):
    os.mkfifo("pipe.jsonl")
    for name, cause in (
        (".", "it is a folder"),
        ("pipe.jsonl", "not a regular file"),
        ("gone", "File not found"),
    ):
        with pytest.raises(ResumoError, match=cause):
            open_file(Path(name))


@contextmanager
def memory_below(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def test_a_line_above_the_limit_is_skipped_in_bounded_memory():
    script = chat("before", "after")
    *first, last = script.lines()
    with open("session.jsonl", "wb") as file:
        file.writelines(first)
        file.seek(MAX_LINE_BYTES + 1, os.SEEK_CUR)  # a hole, which takes no room on disk
        file.write(b"\n" + last)
    with memory_below(32 << 20):
        session = open_file(Path("session.jsonl"))
    assert context_of(session) == ["user: before", "assistant: after"]
    assert session.warnings == ["line 3: longer than 256 MB, skipped"]


def test_an_archive_bomb_is_refused_in_bounded_memory():
    size = 64 << 20
    Path("bomb.jsonl.zst").write_bytes(zstd.compress(bytes(size)) * (MAX_UNPACKED_BYTES // size + 1))
    with memory_below(16 << 20), pytest.raises(NotASession, match="it unpacks to more than 8 GB"):
        open_file(Path("bomb.jsonl.zst"))


@pytest.mark.parametrize("depth", [MAX_NESTING - 10, MAX_NESTING + 1, 980, 1_000_000])
def test_a_record_nested_too_deeply_is_skipped_and_named(script, depth):
    if isinstance(script, Codex):
        script.item("local_shell_call", call_id="a", action={"deep": "HERE"})
    else:
        script.assistant((use if isinstance(script, Claude) else call)("a", "tool", deep="HERE"))
    script.turn("after", "fine")
    path = script.save()
    path.write_bytes(path.read_bytes().replace(b'"HERE"', b"[" * depth + b"]" * depth))
    dumped = resumo("dump", path)
    assert "héllo" in dumped.stdout and "fine" in dumped.stdout
    assert ("[[[" in dumped.stdout) == (depth < MAX_NESTING)
    assert ("nested too deeply" in dumped.stderr) == (depth > MAX_NESTING)


def test_memory_does_not_grow_with_the_size_of_the_messages(script):
    for _ in range(200):
        script.turn("more", "x" * 100_000)
    path = script.save()
    with memory_below(4 << 20):
        session = open_file(path)
    assert len(session.tree.nodes) > 400
