import base64
import gzip
import hashlib
import random
import re
import threading
from pathlib import Path

import pytest

from resumo.errors import NotASession, ResumoError
from resumo.export.page.write import write_page
from resumo.formats import compression
from resumo.formats.opening import open_file
from resumo.session.reading import session_from
from support.command import resumo
from support.needs import samples
from support.pages import PIXEL, image, page_of, showcase
from support.sessions import Script, chat


def lines(session):
    return [session.line(node) for node in session.tree.nodes]


def assert_reads_back(source):
    session = open_file(source)
    copy = open_file(page_of(session))
    assert (copy.header, copy.agent, lines(copy)) == (session.header, session.agent, lines(session))
    assert [node.id for node in copy.branch()] == [node.id for node in session.branch()]
    assert not copy.appendable
    return copy


@pytest.mark.parametrize("sample", samples())
def test_a_real_session_reads_back_from_its_page(sample):
    assert_reads_back(sample)


@pytest.mark.parametrize("seed", range(25))
def test_a_random_damaged_tree_reads_back_from_its_page(seed):
    rng = random.Random(seed)
    script = Script()
    for _ in range(rng.randrange(150)):
        if script.entries and rng.random() < 0.15:
            script.leaf = rng.choice([None, "missing", rng.choice(script.entries)["id"]])
        words = rng.choice(
            ["é\u2028", "\ud83d", "</script>\n", "x" * rng.choice([1, 40_000, 1_200_000 // 9])]
        )
        rng.choice([script.user, script.assistant])(words)
    header, *entries = script.lines()
    quirks = [b"%b\n", b"%b\r\n", b"%b\n\n", b"\0\0%b\n", b"%b\nnot json\n", b"%b"]
    weights = [rng.choice([20, 2000]), 1, 1, 1, 1, 1]
    body = [rng.choices(quirks, weights)[0] % line.rstrip(b"\n") for line in entries]
    Path("s.jsonl").write_bytes((header + b"".join(body)).removesuffix(rng.choice([b"", b"\n"])))
    assert_reads_back(Path("s.jsonl"))


def test_a_line_larger_than_a_part_and_a_very_deep_chain_read_back():
    assert_reads_back(chat("é" * 1_500_000, *["a"] * 20_000).save())


def test_a_session_without_a_file_is_exported():
    script = chat("hello", "hi")
    session = session_from([script.header, *script.entries])
    assert lines(open_file(page_of(session))) == lines(session)


def test_images_in_the_blob_store_travel_in_the_page(agent_dir, store):
    data = base64.b64decode(PIXEL)
    blob = agent_dir / "blobs" / hashlib.sha256(data).hexdigest()
    blob.parent.mkdir(parents=True)
    blob.write_bytes(data)
    script = Script()
    script.user({**image(), "data": f"blob:sha256:{blob.name}"})
    page = page_of(script.save(store))
    blob.unlink()
    assert PIXEL.encode() in lines(open_file(page))[0]


def test_a_page_of_the_first_format_still_opens():
    session = open_file(Path(__file__).with_name("format-1.html"))
    assert (session.title, session.warnings) == ("An early page", [])
    assert [entry["message"]["content"][0]["text"] for entry in session.entries()] == ["Olá", "Hello"]


def test_commands_take_a_page_for_a_session():
    source = showcase().save()
    resumo("--export", source, "page.html")
    assert resumo("dump", "page.html").stdout == resumo("dump", source).stdout
    assert lines(open_file(Path(resumo("fork", "page.html").stdout.strip()))) == lines(open_file(source))


def test_damage_found_before_the_export_is_still_reported():
    path = chat("one", "two").save()
    path.write_bytes(path.read_bytes() + b'{"type":"mess')
    assert assert_reads_back(path).warnings == [f"before export, {open_file(path).warnings[0]}"]


def test_a_page_that_was_cut_short_says_how_much_is_missing():
    page = page_of(chat(*[str(number) * 300_000 for number in range(6)]))
    data = page.read_bytes()
    page.write_bytes(data[: data.rindex(b'data-part="lines" data-key') + 100])
    session = open_file(page)
    assert len(session.tree.nodes) == 4
    assert session.warnings == ["the page is cut short or damaged; its last 2 entries are missing"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (rb'content="resumo"', b'content="other"', "a web page that resumo did not export"),
        (rb'content="resumo"', b'content="resumo-encrypted"', "an encrypted share"),
        (rb'format" content="1"', b'format" content="2"', "a newer resumo exported it"),
        (rb'(data-key="0">)H', rb"\1?", r"the data on line \d+ of the page is damaged"),
        (rb"(?s)<main>.*", b"", "cut short or damaged"),
    ],
)
def test_a_page_that_cannot_be_read_is_refused_with_the_cause(old, new, cause):
    page = page_of(chat("hello"))
    page.write_bytes(re.sub(old, new, page.read_bytes()))
    with pytest.raises(NotASession, match=cause):
        open_file(page)


@pytest.mark.parametrize(("kind", "cause"), [(b"lines", "unpacks to more than"), (b"about", "damaged")])
def test_what_a_page_unpacks_to_is_bounded(kind, cause, monkeypatch):
    monkeypatch.setattr(compression, "MAX_UNPACKED_BYTES", 1 << 20)
    page = page_of(chat("hello"))
    bomb = base64.b64encode(gzip.compress(b" " * (4 << 20) + b"{}"))
    page.write_bytes(re.sub(rb'(data-part="%b" data-key="0">)[^<]*' % kind, rb"\1" + bomb, page.read_bytes()))
    with pytest.raises(NotASession, match=cause):
        open_file(page)


def test_a_failure_on_either_side_ends_the_export_and_its_thread():
    script = chat("hello")
    for _ in range(80):
        script.result("call", "bash", "x" * 600_000)
    script.user("bye")
    path = script.save()
    session, before = open_file(path), set(threading.enumerate())
    with open(path, "rb") as unwritable, pytest.raises(OSError, match="write"):
        write_page(session, unwritable)
    with open(path, "r+b") as file:
        file.truncate(1_000_000)
    with pytest.raises(ResumoError, match="Another program"):
        page_of(session)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()
