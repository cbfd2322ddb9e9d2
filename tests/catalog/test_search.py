import json
import random
import re
import shutil

import pytest

from resumo.catalog.index import look_up
from resumo.catalog.listing import Scope
from resumo.catalog.project import Project
from resumo.catalog.query import highlighted, parse_query
from resumo.catalog.search import Search, ranked, search_sessions
from resumo.formats.opening import open_file
from resumo.session.messages import text_of
from support.command import resumo
from support.needs import samples
from support.sessions import Script, call, chat, records
from support.stores import aged, claude_session, codex_session, write_records


def found(query):
    """The ids of the sessions that match, which must be the same with the index and without."""
    listings = search_sessions(query, Project.at(), all_projects=True)
    scope = Scope(Project.at(), all_projects=True)
    assert look_up(scope.searched_files, [])[0] == {file.path for file in scope.searched_files}
    if terms := parse_query(query):
        scanned = ranked(Search(scope, terms).hits(use_index=False, early=True))
        assert [hit.listing.path for hit in scanned] == [listing.path for listing in listings], query
    return [listing.id for listing in listings]


@pytest.mark.parametrize(
    ("text", "matching", "others"),
    [
        ("The Login redirect", ["login", "LOG", "redirect the", '"login redirect"'], ["ogin", "login other"]),
        ("one two\nthree", ['"two three"', '"one tw', "“one two”"], ['"one three"', '"two one"', '"one tw"']),
        ("parse_config_file()", ["parse_config", "config", "file()"], ["parse_file", "parse-config"]),
        ("getHTTPResponse readFile", ["gethttp", "HTTPResp", "readfile", "file", "response"], ["ile", "ttp"]),
        ("HTTPServer utf8Decode sha256sum", ["Server", "decode", "utf8"], ["pserver", "sum", "8"]),
        ("كِتَاب שָׁלוֹם مدرسة", ["كتاب", "שלום", "كِتَاب", "مَدْرَسَة"], ["كتب", "שלם"]),
        ("see src/auth/token.py:12", ["src/auth", "token.py", "auth/token.py:12"], ["src/token.py"]),
        ("Café in São Paulo", ["cafe", "CAFÉ", "cafe\u0301", "sao"], ["afe", "cafes"]),
        ("cafe\u0301s Straße Łódź", ["cafés", "strasse", "lodz"], ["odz"]),
        ("Привет, МИР", ["привет", "мир", "ПРИВ"], ["привед"]),
        (
            "修复登录页面的重定向bug",
            ["登录", "页", "登录页面的重定向", "bug", "向bug"],
            ["登页", "登录页面重定向"],
        ),
        ("แก้ไขหน้าเข้าสู่ระบบ", ["ระบบ", "เข้าสู่"], ["เขาสู"]),
        ("यह किताब है", ["किताब", "कि"], ["कताब", "कातिब"]),
        ("a -> b in C++ 🎉 don’t", ["->", "c++", "🎉", "don't"], ["=>", "c#", "🎈"]),
        ("\x1b[31mfai\x1b[0mled half \ud83d", ["failed", "half"], ["31m"]),
        ("x" * 40 + "y", ["x" * 40 + "y", "x" * 33], ["x" * 40 + "z"]),
    ],
)
@pytest.mark.parametrize("escaped", [False, True])
def test_what_a_query_matches(text, matching, others, escaped, store):
    script = chat("0", text, id="it")
    path = script.save(store)
    if escaped:
        write_records(path, script.header, *script.entries)
    assert [query for query in matching if found(query) != ["it"]] == []
    assert [query for query in others if found(query)] == []


def test_all_that_was_said_and_done_is_searched_but_not_the_bookkeeping(store):
    script = Script(id="it", title="titleword")
    script.user("promptword", {"type": "image", "data": "imagedata", "mimeType": "image/png"})
    thinking = {"type": "thinking", "thinking": "thoughtword", "thinkingSignature": "signaturedata"}
    script.assistant(thinking, "replyword", call("c1", "edit", edits=[{"path": "src/pathword.py"}]))
    script.result("c1", "edit", "outputword")
    script.message("bashExecution", command="commandword", output="shellword")
    script.add("compaction", summary="summaryword", firstKeptEntryId="e1", tokensBefore=1)
    script.save(store)
    kinds = ["title", "prompt", "thought", "reply", "path", "output", "command", "shell", "summary"]
    assert [kind for kind in kinds if found(f"{kind}word") != ["it"]] == []
    assert found(" ".join(f"{kind}word" for kind in kinds)) == ["it"]
    assert [word for word in ("imagedata", "signaturedata", "parentId", "assistant") if found(word)] == []


def test_ranking_weighs_where_the_match_is_and_how_recent(store):
    output = chat("go", id="output")
    output.result("c1", "bash", "needle")
    aged(output.save(store), 0)
    aged(chat("go", "needle", id="new reply").save(store), 0)
    aged(chat("go", "needle", id="old reply").save(store), 30)
    aged(chat("needle", id="old prompt").save(store), 200)
    aged(chat("go", id="title", title="Needle").save(store), 200)
    assert found("needle") == ["title", "new reply", "old prompt", "output", "old reply"]


def test_titles_tolerate_typos_unless_the_word_was_really_said(store):
    chat("go", "the migration", id="titled", title="Refactor the authentication").save(store)
    assert found("refcator") == found("autentcation") == found("the refactr") == ["titled"]
    assert found("migartion") == found('"refactr"') == found("refactr other") == []
    chat("a refactr, sic", id="sic").save(store)
    assert found("refactr") == ["sic"]


def test_the_snippet_is_one_inert_line_around_the_match(store):
    chat("go", "é " * 5000 + "before\nthe \x1b[2JNeedle\x07 after " + "filler " * 5000).save(store)
    [item] = json.loads(resumo("search", "needle", "--json").stdout)
    assert re.fullmatch("…[é ]+ before the Needle after [filer ]+…", item["snippet"])
    assert "before the Needle after" in resumo("search", "needle").stdout


def test_highlights_land_on_the_text_as_it_was_written():
    pieces = highlighted("Größe 漢字 cafe\u0301 x", parse_query("grosse 字 cafe"))
    assert [text for text, matches in pieces if matches] == ["Größe", "字", "cafe\u0301"]


def test_other_projects_are_searched_only_when_asked(store):
    chat("needle", cwd="/elsewhere").save(store)
    assert resumo("search", "needle").stdout == ""
    assert "/elsewhere" in resumo("search", "needle", "--all").stdout
    assert resumo("search", "needle", "--all", "--agent", "pi").stdout == ""


@pytest.mark.parametrize("seed", range(3))
def test_any_text_is_a_query_and_the_index_never_changes_its_answer(seed, store):
    rng = random.Random(seed)
    pieces = [
        *"abAB1 \n\t\"'\\*^-_/.:()%\0éÉßİς漢字ิ→🎉™ﬁ\u0301\ud83d\x1b",
        "AND",
        "NOT",
        "NEAR(",
        "\x1b[1m",
        " ",
    ]

    def babble(longest):
        return "".join(rng.choices(pieces, k=rng.randint(1, longest)))

    texts = [[babble(30) for _ in range(4)] for _ in range(12)]
    for said in texts:
        chat(*said).save(store)
    answers = []
    for _ in range(60):
        source = rng.choice(rng.choice(texts))
        start = rng.randrange(len(source))
        answers += [found(babble(3)), found(source[start : start + rng.randint(1, 6)])]
    assert sum(0 < len(answer) < len(texts) for answer in answers) > 40


@pytest.mark.parametrize("sample", samples())
def test_a_real_session_is_found_by_a_word_from_its_middle(sample, store):
    store.mkdir(parents=True)
    shutil.copy(sample, store)
    session = open_file(sample)
    said = (session.message(node) for node in session.tree.nodes if node.role in ("user", "assistant"))
    words = re.findall(r"(?<!\S)[a-z]{2,}(?!\S)", " ".join(map(text_of, said)))
    assert found(words[len(words) // 2]) == [session.id]


def test_a_query_may_start_with_a_dash(store):
    chat("git push --force-with-lease").save(store)
    assert "git push" in resumo("search", "--all", "--", "--force-with").stdout
    for query in (["--force-with"], ["->"], ["git", "--force"]):
        assert "Put `--` before" in resumo("search", *query, status=2).stderr


def test_a_sub_agents_text_is_found_under_its_parent_also_when_it_grows(home, store):
    ours = chat("delegate", id="ours").save(store)
    helper = chat("zebra task")
    helper.save(ours.with_suffix("") / "0-Helper.jsonl")
    theirs = claude_session(home / ".claude", "c1a0de00-0000-4000-8000-000000000001", "delegate")
    inner = claude_session(home / ".claude", "c1", "run tree -L 3", name="agent-1.jsonl", isSidechain=True)
    (theirs.with_suffix("") / "subagents").mkdir(parents=True)
    inner.rename(theirs.with_suffix("") / "subagents" / inner.name)
    assert (found("zebra delegate"), found('"tree -L 3"'), found("zebra tree")) == (
        ["ours"],
        [theirs.stem],
        [],
    )
    assert [one.snippet for one in search_sessions("tree", Project.at())] == ["run tree -L 3"]
    helper.assistant("quagga")
    helper.save(ours.with_suffix("") / "0-Helper.jsonl")
    assert found("quagga") == ["ours"]


def test_a_reverted_codex_thread_is_one_session_with_the_history_that_it_inherits(home):
    thread = "c0de0000-0000-4000-8000-000000000002"
    first = codex_session(home / ".codex", thread, "aardvark")
    base = {"thread_id": thread, "end_ordinal_exclusive": 2}
    live = codex_session(home / ".codex", thread, "cheetah", suffix=f"_{thread[:-1]}3", history_base=base)
    first.write_text(first.read_text() + first.read_text().splitlines()[1].replace("aardvark", "badger"))
    assert [(one.path, one.label) for one in search_sessions("", Project.at())] == [(live, "aardvark")]
    assert (found("aardvark cheetah"), found("badger")) == ([thread], [])


def test_the_start_of_an_id_finds_its_session(store):
    chat("go", id="160cf32d7146d92a").save(store)
    assert (found("160CF3"), found("160")) == (["160cf32d7146d92a"], [])


def test_fields_of_the_wrong_type_break_no_search(home, store):
    script = chat("prompt", "reply", title="title", parentSession="parent")
    script.assistant(call("c1", "bash", command="ls"))
    script.add("session_info", name="name")
    originals = [
        script.save(store),
        claude_session(home / ".claude", "c1", "prompt", {"type": "custom-title", "customTitle": "title"}),
        codex_session(home / ".codex", "c2", "prompt"),
    ]
    rng = random.Random(1)

    def spoiled(value):
        if rng.random() < 0.08:
            return rng.choice([None, 1, [], [[]], {}, "\ud83d", "\0", "session_info"])
        if isinstance(value, dict):
            return {key: spoiled(item) for key, item in value.items()}
        return [*map(spoiled, value)] if isinstance(value, list) else value

    for path in originals:
        for number in range(100):
            write_records(path.with_name(f"{number}.jsonl"), *map(spoiled, records(path)))
    assert {script.id, "c1", "c2"} <= set(found("prompt"))
    assert script.id[:13] in resumo("list", "--all").stdout
