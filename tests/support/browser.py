"""Real Chromium, for pages that resumo exported. Import the fixtures `browser` and `visit` to use them."""

from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from support import REAL_ENVIRONMENT
from support.needs import program

READY = "html[data-ready]"
"""Matches once the page's script has started and drawn what is in view."""


@pytest.fixture(scope="module")
def browser():
    """One for a module: Playwright keeps an event loop running, which would get in other tests' way."""
    with sync_playwright() as playwright:
        environment = {"PATH": REAL_ENVIRONMENT["PATH"]}
        yield playwright.chromium.launch(executable_path=program("chromium"), env=environment)


@pytest.fixture
def visit(browser):
    """`visit(path_or_url, fragment, **context_options)` gives a Playwright page. Files open offline.

    The test fails if the page logs an error or asks for anything outside the origin that it was opened at.
    """
    contexts, problems = [], []

    def open_page(target, fragment="", *, ready=READY, **options):
        is_file = isinstance(target, Path)
        url = target.absolute().as_uri() if is_file else target
        allowed = ("data:", "blob:", url if is_file else "/".join(url.split("/")[:3]) + "/")
        contexts.append(browser.new_context(**{"offline": is_file, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(allowed) or problems.append(request.url))
        page.goto(url + fragment, wait_until="commit")
        if ready:
            page.wait_for_selector(ready, state="attached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
