import re

import pytest
from playwright.sync_api import expect

from resumo.session.briefing import Briefing, ToolSpec
from support.pages import page_of, showcase, use_tool
from support.sessions import Script, call, chat


def opened(page, name):
    card = page.locator(".card", has=page.get_by_text(name, exact=True)).first
    if card.get_attribute("open") is None:
        card.locator("summary").first.click()
    return card


def rows(card, kind):
    return [text.removesuffix("\n") for text in card.locator(f".row.{kind}").all_text_contents()]


def test_it_opens_on_the_title_the_facts_and_the_conversation(visit):
    script = showcase()
    script.entries[-1]["timestamp"] = "2026-07-01T11:05:00.000Z"
    page = visit(
        page_of(script, Briefing("Be brief.", (ToolSpec("grep", "Finds text", {"type": "object"}),)))
    )
    assert page.title() == page.inner_text("h1") == "Fix the parser"
    facts = ["Jul 1, 2026", "m, second-model", "3 turns", "1 h 5 min", "150 tokens", "$0.20"]
    assert page.locator(".facts li").all_inner_texts() == facts
    expect(page.locator(".prompt").first).to_be_in_viewport()
    for summary, folded in [("System prompt", "Be brief."), ("1 tool", "Finds text")]:
        expect(page.get_by_text(folded)).to_be_hidden()
        page.get_by_text(summary, exact=True).click()
        expect(page.get_by_text(folded)).to_be_visible()


def test_the_date_is_on_the_readers_clock_as_the_messages_times_are(visit):
    page = visit(page_of(showcase()), timezone_id="Pacific/Pago_Pago")
    expect(page.locator(".facts time")).to_contain_text("Jun 30")
    expect(page.locator(".prompt time").first).to_contain_text("Jun 30")


def test_a_session_without_a_name_is_titled_by_its_first_prompt_cut_at_a_word(visit):
    assert visit(page_of(chat("ls", "Hello", "Explain the build"))).title() == "ls"
    assert visit(page_of(chat("wording\n" * 30))).title() == " ".join(["wording"] * 11) + "…"
    expect(visit(page_of(Script())).get_by_text("This session has no messages.")).to_be_visible()


def test_prose_has_tables_coloured_code_images_and_folded_thinking(tour):
    assert tour.locator(".prose td").all_inner_texts() == ["empty", "None"]
    assert tour.locator(".code .keyword").all_inner_texts() == ["def", "return", "or"]
    assert tour.inner_text(".code .comment") == "# tolerant"
    expect(tour.locator(".prompt img")).to_have_js_property("naturalWidth", 1)
    expect(tour.locator(".thinking .prose")).to_be_hidden()
    tour.click(".thinking summary")
    expect(tour.locator(".thinking .prose")).to_be_visible()


def test_what_happened_between_messages_is_marked(tour):
    expect(tour.locator(".setting")).to_have_text("Model local/first-model")
    expect(tour.locator(".ending")).to_have_text(["Aborted", "Error Rate limit reached"])
    marks = ["Summary of a branch that was left", "Context compacted from 90,000 tokens"]
    expect(tour.locator(".milestone summary")).to_have_text(marks)
    expect(tour.locator(".prompt").first.locator(".label")).to_have_text("start here")
    expect(opened(tour, "User ran").get_by_text("clean").first).to_be_visible()


def test_a_model_is_marked_when_it_changes_but_not_just_above_its_first_reply(visit):
    script = chat("one")
    for model in ["first", "second"]:
        script.add("model_change", model=f"local/{model}")
        script.assistant("Yes", model=model)
    expect(visit(page_of(script)).locator(".setting:visible")).to_have_text(["Model local/second"])


def test_of_a_run_of_changes_to_one_setting_only_the_last_is_marked(visit):
    script = Script()
    for level in ["low", "medium", "high"]:
        script.add("thinking_level_change", thinkingLevel=level)
    expect(visit(page_of(script)).locator(".setting:visible")).to_have_text(["Thinking high"])


def test_damage_is_stated_and_the_entries_around_it_keep_their_cards(visit):
    script = chat("one")
    use_tool(script, "bash", "the output", command="ls")
    path = script.save()
    path.write_bytes(b"".join([*script.lines()[:2], b"garbage\n", *script.lines()[2:]]))
    page = visit(page_of(path))
    expect(page.locator(".damage")).to_contain_text("line 3: not valid JSON")
    expect(opened(page, "bash")).to_contain_text("the output")


def test_a_command_shows_its_colours_and_exit_status_and_long_output_folds(tour):
    card = opened(tour, "bash")
    assert card.locator("summary").first.inner_text().split() == ["bash", "make", "test", "exit", "2"]
    expect(card.locator(".red")).to_have_text("colour 31")
    assert card.bounding_box()["height"] < 600
    card.get_by_role("button", name="Show all 2,001 lines").click()
    card.get_by_role("button", name="Show more").click()
    expect(card.get_by_text("step 1999")).to_be_visible()


def test_edits_reads_and_todo_lists_have_views_of_their_own(tour):
    edit = opened(tour, "edit")
    assert edit.locator("summary").first.inner_text().split() == ["edit", "parser.py", "+2", "−1"]
    assert rows(edit, "removed") == ["    return text[0]  # first"]
    assert "".join(edit.locator(".added .changed").all_inner_texts()) == ":1"
    expect(opened(tour, "read").locator(".row").last).to_have_attribute("data-number", "8")
    expect(opened(tour, "write")).to_contain_text("None yet.")
    expect(opened(tour, "todo_write").locator(".completed")).to_have_text("Find it")


def test_other_agents_tools_are_drawn_as_well(visit):
    script = chat("go")
    use_tool(script, "Edit", file_path="a.py", old_string="a\nb\nc", new_string="a\nB\nc\nd")
    use_tool(script, "MultiEdit", file_path="b.py", edits=[{"old_string": "x", "new_string": "y"}] * 2)
    use_tool(script, "edit", details={"diff": "    ...\n- 9 1 old\n+ 9 2 new"}, path="pi.py")
    diffs = {"c.py": " |o\n-|p\n+|q", "d.py": "+1|r", "e.py": ""}
    files = [{"path": path, "diff": diff} for path, diff in diffs.items()]
    use_tool(script, "apply_patch", details={"perFileResults": files}, input="*** Begin Patch")
    use_tool(script, "shell", details={"exitCode": 3}, command=["bash", "-lc", "ls -l"])
    use_tool(script, "Read", "    41→first\n    42→second", file_path="f.txt")
    use_tool(script, "update_plan", plan=[{"step": "Think", "status": "in_progress"}])
    use_tool(script, "WebSearch", "Three results", query="tea", options={"safe": True})
    page = visit(page_of(script))
    for name, removed, added in [
        ("Edit", ["b"], ["B", "d"]),
        ("MultiEdit", ["x", "x"], ["y", "y"]),
        ("edit", ["1 old"], ["2 new"]),
        ("apply_patch", ["p"], ["q", "r"]),
    ]:
        assert (rows(opened(page, name), "removed"), rows(opened(page, name), "added")) == (removed, added)
    expect(opened(page, "apply_patch").locator(".subject")).to_have_text("c.py, d.py, e.py")
    expect(opened(page, "shell").locator("summary").first).to_have_text("shellls -lexit 3")
    expect(opened(page, "Read").locator('[data-number="42"]')).to_have_text("second")
    expect(opened(page, "update_plan").locator(".in_progress")).to_have_text("Think")
    expect(opened(page, "WebSearch")).to_contain_text(re.compile(r"options.safe: true\s+Three results"))


def test_results_pair_with_their_calls_and_none_is_dropped(visit):
    script = chat("go")
    script.assistant(call("a", "first"), call("b", "second"), call("c", "unanswered"))
    script.result("b", "second", "two")
    script.result("a", "first", "one")
    script.assistant(call("a", "again"))
    script.result("a", "again", "three")
    script.result("z", "stray", "four")
    page = visit(page_of(script))
    for name, output in [("first", "one"), ("second", "two"), ("again", "three"), ("stray", "four")]:
        expect(opened(page, name).locator(".row")).to_have_text([output])
    expect(opened(page, "unanswered")).to_contain_text("no result")


@pytest.mark.parametrize(
    ("name", "output", "details", "shown"),
    [
        ("read", "10:00 standup\n11:00 lunch", None, [("1", "10:00 standup"), ("2", "11:00 lunch")]),
        ("read", "1\tAlice\n2\tBob", None, [("1", "1\tAlice"), ("2", "2\tBob")]),
        ("read", "1|Alice\n2|Bob", None, [("1", "1|Alice"), ("2", "2|Bob")]),
        ("read", "a\n\n[9 more lines in file. Use offset=2 to continue.]", None, [("1", "a")]),
        ("read", "7#QX:10:00 standup", None, [("7", "10:00 standup")]),
        ("read", "7|1|Alice", {"meta": {}}, [("7", "1|Alice")]),
        ("read", "[a#1F]\n7:x", {"displayContent": {"text": "x", "startLine": 7}}, [("7", "x")]),
        ("Read", "     7\t1\tAlice", None, [("7", "1\tAlice")]),
    ],
)
def test_a_read_loses_only_the_prefix_that_its_tool_writes(visit, name, output, details, shown):
    script = chat("go")
    use_tool(script, name, output, details=details, path="data")
    card = opened(visit(page_of(script)), name)
    drawn = [
        (row.get_attribute("data-number"), row.text_content()[:-1]) for row in card.locator(".row").all()
    ]
    assert drawn == shown


def test_an_edit_shows_its_answer_and_diagnostics_and_a_line_of_dots(visit):
    script = chat("go")
    details = {"diff": "-1|x\n+1|y\n 2|...\n  ...\n 9|z", "diagnostics": {"messages": ["a.py:1 bad syntax"]}}
    use_tool(script, "edit", "Edited, but lint failed", details=details, path="a.py")
    card = opened(visit(page_of(script)), "edit")
    expect(card.locator('[data-number="2"]')).to_have_text("...")
    expect(card.locator(".gap")).to_have_count(1)
    for words in ["Edited, but lint failed", "a.py:1 bad syntax"]:
        expect(card.get_by_text(words, exact=True)).to_be_visible()


def test_a_call_above_a_fork_has_the_result_of_the_branch_in_view(visit):
    script = chat("go")
    fork = script.assistant(call("a", "edit", path="f.py", oldText="x", newText="y"))
    script.result("a", "edit", "No match", isError=True)
    script.leaf = fork
    applied = script.result("a", "edit", "Replaced")
    script.leaf = fork
    script.user("Stop instead")
    page = visit(page_of(script))
    page.get_by_role("button", name="Files changed").click()
    for badges, files in [("no result", 0), ("+1−1", 1), ("failed", 0), ("no result", 0)]:
        expect(page.locator(".card .badges")).to_have_text([badges])
        expect(page.locator("#files")).to_contain_text("f.py" if files else "No edits")
        page.get_by_label("Previous branch").click()
    expect(visit(page_of(script), f"#entry={applied}").locator(".card.target")).to_contain_text("Replaced")


def test_a_block_of_an_unknown_type_gets_a_plain_card_that_search_finds(visit):
    script = chat("go")
    script.assistant({"type": "serverTool", "block": {"query": "teapots"}}, call("a", "fetch"))
    script.result("a", "fetch", {"type": "resource", "body": {"title": "kettles"}})
    page = visit(page_of(script))
    for query, row in [("teapots", "block.query: teapots"), ("kettles", "body.title: kettles")]:
        page.fill("#query", query)
        expect(page.get_by_text(row)).to_be_visible()


def test_a_sub_agent_opens_from_its_call(visit):
    inner = chat("Look around")
    use_tool(inner, "Bash", "inner output", command="ls")
    script = chat("go")
    call_id = use_tool(script, "Task", "Done", description="Explore")
    data = {"toolCallId": call_id, "name": "Scout", "entries": inner.entries}
    script.add("custom", customType="resumo.subagent", data=data)
    script.add("custom", customType="resumo.leaf")
    page = visit(page_of(script))
    assert "resumo.leaf" not in page.text_content("main")
    page.click(".card + .subagent > summary")
    page.click(".thread .card > summary")
    expect(page.locator(".thread")).to_contain_text("inner output")


def test_sub_agents_in_the_artifact_folder_are_in_the_page(visit):
    script, parent = chat("go"), chat("Delegate this")
    use_tool(script, "task", details={"results": [{"id": "0-Parent"}]})
    parent.assistant(call("nested", "task"))
    parent.result("nested", "task", details={"results": [{"id": "0-Parent.0-Child"}]})
    parent.save("session/0-Parent.jsonl")
    chat("The grandchild's work").save("session/0-Parent.0-Child.jsonl")
    chat("Nobody asked").save("session/7-Stray.jsonl")
    page = visit(page_of(script))
    page.click(".card + .subagent > summary")
    page.click(".thread .card + .subagent > summary")
    expect(page.get_by_text("The grandchild's work")).to_be_visible()
    page.fill("#query", "nobody asked")
    expect(page.locator(".thread").get_by_text("Nobody asked")).to_be_visible()


def test_prompts_and_replies_read_without_javascript(visit):
    page = visit(page_of(showcase()), java_script_enabled=False, ready="#conversation")
    for words in ["Why does the parser crash?", "The parser is fixed", "Now release it"]:
        expect(page.get_by_text(words)).to_be_visible()
    expect(page.locator("#query")).to_be_hidden()
    assert "Rewrite it in Rust" not in page.inner_text("body")


def test_a_long_session_opens_on_its_first_turns_and_draws_the_rest_on_the_way(visit):
    path = page_of(chat(*[f"message {number} {'word ' * 60}" for number in range(6000)]))
    plain = visit(path, java_script_enabled=False, ready=".colophon")
    assert "only its opening turns are shown" in plain.inner_text("#conversation")
    page = visit(path)
    assert page.locator("article").count() < 2000
    page.keyboard.press("End")
    expect(page.locator(".reply").last).to_contain_text("message 5999")
    expect(page.locator(".reply").last).to_be_in_viewport()
    expect(page.locator("#outline [aria-current]")).to_contain_text("message 599")


def test_the_reader_keeps_their_place_while_pieces_above_are_drawn(visit):
    page = visit(
        page_of(chat(*[f"message {number} {'word ' * 60}" for number in range(6000)])), "#entry=e4001"
    )
    above = page.locator(".piece:has(+ .drawn)").filter(has_not=page.locator("article")).element_handle()
    # The same frame scrolls to the edge of what is drawn and measures, before anything above it is.
    shown = above.evaluate_handle("piece => piece.nextElementSibling.children[1]")
    top = shown.evaluate(
        "it => { it.scrollIntoView({block: 'center'}); return it.getBoundingClientRect().y }"
    )
    above.wait_for_selector("article", state="attached")
    assert abs(shown.bounding_box()["y"] - top) < 2


def test_a_very_long_message_is_cut_in_view_but_whole_on_request(visit):
    page = visit(page_of(chat("word\n" * 50_000 + "the very end")))
    expect(page.locator(".cut")).to_have_text("150,012 more characters")
    page.fill("#query", "the very end")
    expect(page.locator(".whole").get_by_text("the very end")).to_be_in_viewport()
