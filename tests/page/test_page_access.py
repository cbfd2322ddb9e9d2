from pathlib import Path

import pytest
from playwright.sync_api import expect

from resumo.formats.opening import open_file
from resumo.session.briefing import Briefing, ToolSpec
from resumo.session.messages import tool_calls
from support.needs import samples
from support.pages import page_of, showcase

AXE = Path(__file__).resolve().parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
KEEP_THE_OPENING = """() => {  // axe takes a second for every few thousand elements
    const later = ".piece + .piece, :is(.piece, .thread) > :nth-child(n+14), .row:nth-child(n+9), #outline li + li";
    for (const element of document.querySelectorAll(later)) element.remove();
    document.querySelector("main").hidden = false;
}"""


def serious_issues(page, *left_out):
    if not AXE.exists():
        pytest.skip("axe-core is not installed (npm install)")
    page.evaluate(AXE.read_text())
    run = "exclude => axe.run({exclude}, {resultTypes: ['violations']}).then(found => found.violations)"
    return [
        (issue["id"], [node["html"][:200] for node in issue["nodes"][:3]])
        for issue in page.evaluate(run, list(left_out))
        if issue["impact"] in ("serious", "critical")
    ]


def sideways_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_issue_with_everything_open(visit, scheme):
    briefing = Briefing("Be brief.", (ToolSpec("grep", "Finds text", {"type": "object"}),))
    page = visit(page_of(showcase(), briefing), color_scheme=scheme)
    page.keyboard.press("e")
    page.click("#filter")
    assert serious_issues(page, ".row:nth-child(n+9)") == []
    page.fill("#query", "parser")
    expect(page.locator("#count")).to_contain_text("1 of")
    assert serious_issues(page, "main") == []


def test_on_a_phone_nothing_overflows_and_the_outline_is_a_drawer(visit):
    page = visit(page_of(showcase()), **PHONE)
    page.keyboard.press("e")
    assert sideways_overflow(page) <= 0
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.get_by_role("button", name="Outline").tap()
    assert serious_issues(page, "main") == []
    page.get_by_role("navigation").get_by_text("Now release it").tap()
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator(".prompt").last).to_be_in_viewport()


@pytest.mark.parametrize("sample", samples())
def test_a_real_session_is_drawn_whole(visit, sample):
    session = open_file(sample)
    messages = [session.message(node) for node in session.branch() if node.role]
    page = visit(page_of(session), **PHONE)
    page.wait_for_selector(".piece:not(.drawn)", state="detached")
    prompts = sum(message["role"] == "user" for message in messages)
    assert page.locator(".piece > .prompt").count() == prompts
    assert page.locator(".piece > .reply > .tool-call").count() == sum(map(len, map(tool_calls, messages)))
    assert sideways_overflow(page) <= 0
    page.evaluate("document.querySelector('main').hidden = true")  # every card is built, but not laid out
    page.keyboard.press("e")
    assert page.locator(".card:not(:has(> .body)), .call").count() == 0
    page.evaluate(KEEP_THE_OPENING)
    assert serious_issues(page) == []
