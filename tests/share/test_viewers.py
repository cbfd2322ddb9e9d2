"""The uploaded bytes in Chromium, through imitations of both gist viewers."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from resumo.formats.opening import open_file
from resumo.share.pipeline import share_session
from support.browser import READY
from support.sessions import call, chat

# Like the real ones, it writes the gist into its own document and never closes that. Only gisthost fetches
# the rest of a file that the API has cut.
VIEWER = b"""<!doctype html><link rel="icon" href="data:,"><p>Loading...</p><script>
(async () => {
  const [file] = Object.values((await (await fetch(`/api/${location.search.slice(1)}`)).json()).files);
  const whole = file.truncated && location.pathname.includes("gisthost");
  document.write(whole ? await (await fetch(file.raw_url)).text() : file.content);
})();
</script>"""


@pytest.fixture
def share(github):
    """Shares a script and gives its link, pointed at the imitation."""

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            body, kind = VIEWER, "text/html"
            if self.path.startswith("/api/"):
                body, kind = json.dumps(github.gist(self.path[5:], "/raw")).encode(), "application/json"
            elif self.path == "/raw":
                body, kind = github.upload.encode(), "text/plain"
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}/"
        yield lambda script, **options: share_session(open_file(script.save()), **options).url.replace(
            "https://", origin
        )
        server.shutdown()


def conversation(output="42 jars"):
    script = chat("Count the marmalade, señor", title="Pantry")
    script.assistant(call("c", "bash", command="count"))
    script.result("c", "bash", output)
    script.assistant("There is plenty")
    return script


@pytest.mark.parametrize("encrypt", [True, False])
def test_the_link_opens_the_session(share, visit, encrypt):
    page = visit(share(conversation(), encrypt=encrypt))
    expect(page.locator("#conversation")).to_contain_text("Count the marmalade, señor")
    page.keyboard.press("e")  # unfolds the tool's output, which the page's script must inflate
    expect(page.locator("#conversation")).to_contain_text("42 jars")
    expect(page.get_by_text("Encrypted session")).to_have_count(0)
    assert (page.title(), page.evaluate("document.compatMode")) == ("Pantry", "CSS1Compat")


def test_a_page_above_the_cut_opens_in_the_viewer_that_the_link_names(share, visit, github):
    link = share(conversation(random.Random(0).randbytes(900_000).hex("\n", 40)))
    assert ("gisthost" in link, len(github.upload) > 1_000_000) == (True, True)
    expect(visit(link).locator("#conversation")).to_contain_text("There is plenty")
    cut = visit(link.replace("gisthost", "gistpreview"), ready="#status")
    expect(cut.locator("#status")).to_contain_text("the whole link")


def test_a_link_to_a_message_keeps_the_key(share, visit):
    link = share(conversation())
    page = visit(link, permissions=["clipboard-write"])
    page.get_by_role("button", name="Copy a link to this").last.dispatch_event("click")
    page.wait_for_function("(link) => location.href !== link", arg=link)
    assert page.url.startswith(f"{link}&")
    expect(visit(page.url).locator("#conversation")).to_contain_text("There is plenty")


@pytest.mark.parametrize(
    ("fragment", "message"),
    [("", "has no key"), (f"#key={'A' * 43}", "does not open"), ("#key=%", "does not open")],
)
def test_a_missing_or_wrong_key_is_explained_and_can_be_put_right(share, visit, fragment, message):
    address, _, key = share(conversation()).partition("#")
    page = visit(address, fragment, ready="#status")
    expect(page.locator("#status")).to_contain_text(message)
    page.evaluate("(key) => { location.hash = key }", key)
    page.wait_for_selector(READY, state="attached")
