import random
import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from resumo.export.page.assets import content_security_policy, script
from resumo.session.briefing import Briefing, ToolSpec
from support.browser import READY
from support.pages import image, page_of, showcase, use_tool
from support.sessions import Script, call, chat

MARKUP = """List<T> </script><style>p{top:0}</style><!-- <img src=x onerror=alert(1)> "' {title} {0} &amp"""


def test_markup_in_any_field_is_shown_as_typed(visit):
    session = Script(title=MARKUP, cwd=MARKUP, timestamp=MARKUP)
    session.add("model_change", model=MARKUP, role=MARKUP)
    session.add("thinking_level_change", thinkingLevel=MARKUP)
    session.add("label", targetId=session.user(MARKUP), label=MARKUP)
    thinking = {"type": "thinking", "thinking": MARKUP}
    session.assistant(
        thinking, f"```{MARKUP}\n{MARKUP}\n```", model=MARKUP, stopReason="error", errorMessage=MARKUP
    )
    use_tool(session, MARKUP, MARKUP, **{MARKUP: MARKUP})
    use_tool(session, "bash", MARKUP, command=MARKUP)
    use_tool(session, "edit", path=MARKUP, old_text="a", new_text=MARKUP)
    session.add("compaction", summary=MARKUP)
    session.add("custom_message", customType=MARKUP, content=MARKUP, display=True)
    session.add(
        "custom", customType="resumo.subagent", data={"name": MARKUP, "entries": chat(MARKUP).entries}
    )
    session.add(MARKUP, id=MARKUP, note=MARKUP)
    page = visit(page_of(session, Briefing(MARKUP, (ToolSpec(MARKUP, MARKUP, {MARKUP: "\ud83d"}),))))
    page.keyboard.press("e")
    places = "h1, .origin, .facts, .briefing > *, .setting, .label, .prose, .ending, .card, .subagent b"
    expect(page.locator(".speaker").first).to_contain_text(MARKUP)
    for text in page.locator(places).all_text_contents():
        assert MARKUP in text
    assert page.title() == MARKUP
    assert page.locator("img, main style, script:not([data-part])").count() == 1


def test_a_block_of_html_keeps_its_lines(visit):
    typed = "<div>\n  <b>one</b>\n</div>"
    assert visit(page_of(chat("go", typed))).inner_text(".reply .prose").strip() == typed


def test_only_web_links_are_live_and_nothing_is_fetched(visit):
    links = "[a](javascript:alert(1)) [b](JaVaScRiPt:x) [c](data:text/html,x) [d](file:///x) [e](//x) [f](#x)"
    session = chat(
        "go", f"{links} <javascript:x> [web](https://example.invalid/) ![cat](https://example.invalid/c.png)"
    )
    session.user(image('image/png" onerror="alert(1)'), image("image/svg+xml"), {**image(), "data": '"><b>'})
    page = visit(page_of(session))
    live = page.locator("main a[href]")
    assert live.all_inner_texts() == ["web", "[image: cat]"]
    expect(live.first).to_have_attribute("rel", "noopener noreferrer")
    expect(page.get_by_text("An image that cannot be shown")).to_have_count(3)


def test_the_policy_stops_a_script_that_got_into_the_page(browser):
    path = page_of(chat("hello"))
    path.write_text(path.read_text().replace("<main>", "<main><script>window.ran = true</script>"))
    with browser.new_page(offline=True) as page:
        page.goto(path.as_uri())
        page.wait_for_selector(READY)
        assert page.evaluate("window.ran") is None


def test_the_page_is_valid_utf8_without_control_bytes():
    odd = "".join(map(chr, range(32))) + "\x7f \ud83d &#27; &#1; \x1b[31mred"
    session = chat(odd, odd, title=odd, cwd=odd)
    session.assistant(call("a", odd), model=odd, stopReason="error", errorMessage=odd)
    html = page_of(session, Briefing(odd)).read_bytes().decode()
    assert not re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", html)
    assert "\ufffd" in html


def test_an_unknown_entry_and_malformed_arguments_get_plain_cards(visit):
    session = chat("go")
    session.add("hologram", payload={"depth": 3})
    session.assistant({**call("a", "edit"), "arguments": "{not json"}, call("b", "bash", command=[7]))
    page = visit(page_of(session))
    page.keyboard.press("e")
    expect(page.locator(".card .row")).to_have_text(["payload.depth: 3", "{not json", "command.0: 7"])


@pytest.mark.parametrize("seed", range(4))
def test_fields_of_any_type_never_break_the_page(visit, seed):
    rng = random.Random(seed)
    odd = [None, True, -1, 1e300, "", "\ud83d", "constructor", [], [None, {}], {}, {"toString": 1}]

    def mangled(value):
        if rng.random() < 0.07:
            return rng.choice(odd)
        if isinstance(value, dict):
            return {key: mangled(inner) for key, inner in value.items()}
        return list(map(mangled, value)) if isinstance(value, list) else value

    session = Script(cwd=rng.choice(odd), timestamp=rng.choice(odd))
    model = showcase()
    model.add(
        "custom", customType="resumo.subagent", data={"name": "inner", "entries": showcase().entries[:6]}
    )
    model.message("fileMention", files=[{"path": "a.py", "content": "x", "image": image()}])
    for entry in model.entries * 12:
        fields = {
            key: mangled(value) for key, value in entry.items() if key not in ("type", "id", "parentId")
        }
        session.add(entry["type"], **fields)
    session.user("the last prompt")
    page = visit(page_of(session))
    page.keyboard.press("e")
    page.get_by_role("button", name="Files changed").click()
    page.wait_for_selector(".changed-file")
    page.wait_for_selector(".piece:not(.drawn)", state="detached")
    page.fill("#query", "the last prompt")
    expect(page.locator(".prompt").last).to_be_in_viewport()


def test_it_works_when_written_into_a_document_that_is_never_closed(visit, project):
    html = page_of(showcase()).read_text()
    (project / "viewer.html").write_text(
        f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{content_security_policy()}"><p>'
    )
    page = visit(project / "viewer.html", "#key=k&entry=e24", ready="p")
    page.wait_for_load_state()
    page.evaluate("html => { document.write(html) }", html)
    expect(page.locator(".target")).to_contain_text("Now release it")
    page.fill("#query", "buried")
    expect(page.locator("#count")).to_have_text("1 of 1")
    assert page.evaluate("document.readyState") == "loading"


def test_the_joined_script_has_no_clashing_names_and_cannot_end_its_element():
    names = Counter(re.findall(r"(?m)^(?:async )?(?:function\*?|const|let) (\w+)", script()))
    assert names["start"] == max(names.values()) == 1
    assert not re.search("</script|<!--", script(), re.IGNORECASE)
