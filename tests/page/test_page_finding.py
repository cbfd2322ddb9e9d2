from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import READY
from support.pages import page_of, showcase, use_tool
from support.sessions import chat

CURRENT_HIT = """() => {
    const [range] = CSS.highlights.get("current-hit") ?? [];
    const box = range?.getBoundingClientRect();
    const top = box && document.elementFromPoint(box.left + 1, box.top + box.height / 2);
    return top?.contains(range.startContainer) && top.closest(".row, p, .prose").textContent.trim();
}"""


def expect_hit(page, line):
    """The highlighted hit is in this line, and really is what a reader sees at its place."""
    page.wait_for_function(f"line => ({CURRENT_HIT})() === line", arg=line, timeout=10_000)


def clipboard(page):
    expect(page.locator("#toast")).to_contain_text("opied")
    return page.evaluate("navigator.clipboard.readText()")


def test_the_outline_lists_the_prompts_and_leads_to_them(tour):
    stops = tour.locator("#outline .words")
    expect(stops).to_have_text(["start hereWhy does the parser crash?", "Keep Python", "Now release it"])
    stops.nth(1).click()
    expect(tour.locator(".prompt", has_text="Keep Python")).to_be_focused()
    expect(tour.locator(".prompt", has_text="Keep Python")).to_be_in_viewport()


def test_the_switcher_changes_branch_and_the_choice_survives_reload(tour):
    expect(tour.locator(".switcher")).to_contain_text("Branch 2 of 2")
    tour.get_by_label("Previous branch").click()
    expect(tour.get_by_label("Previous branch")).to_be_focused()
    tour.reload()
    expect(tour.locator("#outline .words").last).to_have_text("Rewrite it in Rust")
    expect(tour.locator(".prompt .prose").last).to_have_text("Rewrite it in Rust")
    tour.get_by_label("Branch", exact=True).select_option(
        label="2. Keep Python · 2 turns · Jul 1, 10:00 AM · latest"
    )
    expect(tour.locator(".prompt .prose").last).to_have_text("Now release it")


def test_several_roots_are_branches_too(visit):
    script = chat("first start", "a")
    script.leaf = None
    script.turn("second start", "b")
    page = visit(page_of(script))
    page.get_by_label("Next branch").click()
    expect(page.locator(".prompt .prose")).to_have_text(["first start"])


def test_search_reaches_folded_output_and_other_branches(tour):
    tour.keyboard.press("/")
    tour.keyboard.type("NEEDLE")
    expect_hit(tour, "the buried needle")
    expect(tour.locator("#count")).to_have_text("1 of 2")
    expect(tour.locator("#results small")).to_have_text(["bash", "Reply · other branch"])
    tour.keyboard.press("Enter")
    expect_hit(tour, "A needle on the branch that was left.")
    tour.get_by_label("Previous hit").click()
    expect_hit(tour, "the buried needle")
    tour.press("#query", "Escape")
    assert tour.evaluate("CSS.highlights.size") == 0


def test_search_finds_text_however_it_is_stored_or_hidden(visit):
    script = chat(
        "go", "a **bold** claim\n\n**Note**: it\n\nUse `foo`.bar\n\nsee [the doc](http://a.test)s now"
    )
    script.assistant("twice (x*y)\n\nagain (x*y)")
    use_tool(script, "bash", 'col\x1b[31moured\x1b[0m\nsaid "so"\nÉCOLE', command="ls", cwd="/only/raw")
    script.add("custom_message", customType="note", content="injected words", display=False)
    page = visit(page_of(script))
    for query, line in [
        ("a bold claim", "a bold claim"),
        ("Note: it", "Note: it"),
        ("foo.bar", "Use foo.bar"),
        ("see the docs now", "see the docs now"),
        ("coloured", "coloured"),
        ('said "so"', 'said "so"'),
        ("école", "ÉCOLE"),
        ("/only/raw", "arguments.cwd: /only/raw"),
        ("injected words", "content: injected words"),
        ("(x*y)", "twice (x*y)"),
    ]:
        page.fill("#query", query)
        page.keyboard.press("Enter")
        if query == "injected words":  # first in the card's summary
            expect(page.locator("#count")).to_contain_text("(1/2)")
            page.keyboard.press("Enter")
        expect_hit(page, line)
    page.keyboard.press("Enter")
    expect_hit(page, "again (x*y)")
    page.fill("#query", "toolCallId")
    expect(page.locator("#count")).to_have_text("No hits")


def test_search_starts_at_the_view_and_goes_round(visit):
    page = visit(
        page_of(chat(*[f"message {number} of {number % 100}." for number in range(300)])), "#entry=e121"
    )
    page.fill("#query", "of 50.")
    expect_hit(page, "message 150 of 50.")
    page.fill("#query", "message 7 ")
    expect_hit(page, "message 7 of 7.")


@pytest.mark.parametrize(
    ("name", "changed", "same"),
    [
        ("Replies", ".reply > .prose", ".prompt"),
        ("Thinking", ".thinking", ".reply > .prose"),
        ("Tool calls", ".tool-call", ".failed"),
        ("Failed tool calls", ".failed", ".tool-call"),
        ("Hidden and internal entries", ".internal", ".prompt"),
    ],
)
def test_a_filter_changes_only_its_own_kind(tour, name, changed, same):
    expect(tour.locator(changed).first).to_be_attached()
    before = tour.locator(changed).first.is_visible()
    tour.get_by_role("button", name="Filters").click()
    tour.get_by_label(name, exact=True).click()
    expect(tour.locator(changed).first).to_be_visible(visible=not before)
    expect(tour.locator(same).first).to_be_visible()


def test_a_link_to_a_message_survives_reload_and_keeps_other_parameters(visit):
    page = visit(page_of(showcase()), "#key=a-b_c", permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#conversation")).to_be_focused()
    page.keyboard.press("d")
    page.locator(".prompt", has_text="Now release it").get_by_label("Copy a link").click()
    assert clipboard(page).endswith("page.html#key=a-b_c&entry=e24")
    page = visit(Path("page.html"), "#" + page.url.partition("#")[2])
    page.reload()
    expect(page.locator(".prompt", has_text="Now release it")).to_be_in_viewport()
    assert page.url.endswith("#key=a-b_c&theme=dark&entry=e24")


def test_a_message_of_a_sub_agent_has_a_link(visit):
    script = chat("go")
    call_id = use_tool(script, "Task", "Done")
    data = {"toolCallId": call_id, "entries": chat("Look", "Seen", "Look again").entries}
    script.add("custom", customType="resumo.subagent", data=data)
    page = visit(page_of(script), permissions=["clipboard-read", "clipboard-write"])
    page.click(".subagent > summary")
    page.locator(".thread .prompt").last.get_by_label("Copy a link").click()
    linked = visit(Path("page.html"), "#" + clipboard(page).partition("#")[2])
    expect(linked.locator(".prompt.target")).to_contain_text("Look again")
    expect(linked.locator(".target")).to_be_in_viewport()


def test_back_undoes_a_jump_and_reload_keeps_the_place_and_the_filters(visit):
    page = visit(page_of(chat(*[f"message {number}." for number in range(400)])))

    def prompt(number):
        return page.locator(".prompt", has_text=f"message {number}.")

    for number in [100, 200]:
        page.locator("#outline").get_by_text(f"message {number}.").click()
        expect(prompt(number)).to_be_focused()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Thinking").click()
    for number in [100, 0]:
        page.go_back()
        expect(prompt(number)).to_be_in_viewport()
    page.go_forward()
    expect(prompt(100)).to_be_in_viewport()
    page.keyboard.press("End")
    page.wait_for_function("() => history.state.number > 350")
    page.reload()
    expect(prompt(398)).to_be_in_viewport()
    expect(page.get_by_label("Thinking")).not_to_be_checked()


def test_unfolding_everything_shows_long_prompts_and_output_too(visit):
    script = chat("line\n" * 80)
    use_tool(script, "bash", "row\n" * 80, command="seq")
    page = visit(page_of(script))
    page.keyboard.press("e")
    expect(page.get_by_role("button", name="Show less")).to_have_count(2)
    expect(page.locator(".clamped")).to_have_count(0)
    page.keyboard.press("e")
    expect(page.locator(".clamped")).to_have_count(2)


def test_the_keyboard_steps_through_prompts_and_unfolds_everything(tour):
    for key, prompt in [("j", "Why does"), ("j", "Keep Python"), ("j", "Now release"), ("k", "Keep Python")]:
        tour.keyboard.press(key)
        expect(tour.locator(".prompt:focus")).to_contain_text(prompt)
    tour.keyboard.press("e")
    expect(tour.get_by_text("None yet.")).to_be_visible()
    tour.keyboard.press("?")
    expect(tour.locator("#keys")).to_be_visible()


def test_changed_files_lead_to_their_edits(visit):
    script = showcase()
    use_tool(script, "edit", "No match", failed=True, path="untouched.py", old_text="a", new_text="b")
    use_tool(script, "edit", path="parser.py", old_text="late", new_text="later")
    page = visit(page_of(script))
    page.get_by_role("button", name="Files changed").click()
    expect(page.locator(".changed-file summary")).to_have_text(["notes.md+2", "parser.py+3−2"])
    page.locator(".changed-file summary").last.click()
    page.locator("#files").get_by_text("Turn 3").click()
    expect(page.locator(".target .added")).to_have_text("later")
    expect(page.locator(".target")).to_be_in_viewport()


def test_the_chart_tells_context_and_cost_and_jumps_to_the_turn(tour):
    chart = tour.get_by_role("slider")
    expect(chart).to_have_attribute("aria-valuetext", "Turn 1, 15 context, $0.14")
    chart.click()
    expect(tour.locator(".target")).to_contain_text("Keep Python")
    chart.press("ArrowLeft")
    expect(tour.locator(".target")).not_to_contain_text("Keep Python")


def test_buttons_copy_the_text_as_it_was_written(tour):
    tour.locator(".code").hover()
    tour.get_by_label("Copy the code").click()
    assert clipboard(tour).startswith("def parse(text):  # tolerant\n")
    tour.locator(".reply", has=tour.locator(".code")).get_by_label("Copy the text").press("Enter")
    tour.wait_for_function("async () => (await navigator.clipboard.readText()).includes('**fixed**')")


def test_the_download_is_the_session_file(tour):
    tour.get_by_role("button", name="More").click()
    with tour.expect_download() as download:
        tour.get_by_text("Download as JSONL").click()
    assert download.value.path().read_bytes() == Path("session.jsonl").read_bytes()


def test_print_has_the_whole_branch_in_black_on_white_without_controls(visit):
    page = visit(page_of(chat(*[f"message {number} {'w' * 400}" for number in range(1600)])), "#theme=dark")
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.keyboard.press("Control+p")
    page.wait_for_function("() => window.printed")
    page.emulate_media(media="print")
    assert page.locator("article").count() == 1600
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".bar")).to_be_hidden()


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit(page_of(chat("hello")), color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(22, 23, 26)")
    page.click("#theme")
    page.reload()
    page.wait_for_selector(READY)
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
