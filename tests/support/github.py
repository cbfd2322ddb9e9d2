"""A stand-in for GitHub's API, on a Unix socket, for the real `gh`. Import the fixture `github` to use it."""

import json
import os
import re
import socketserver
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from support.needs import program

HOST = "github.localhost"
TOKEN = "made-up"
INLINE_BYTES = 1_000_000
"""The API cuts a file's content here, and says `truncated`."""


class GitHub(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, folder):
        super().__init__(str(folder / "socket"), _Api)
        self.folder = folder
        self.gists = {}
        """What was posted, by id."""
        self.requests = []
        """Method, host and path of each."""
        self.refusal = None
        """A status and a message for uploads and deletions."""
        self.gist_url = None
        """What to answer in place of a new gist's address."""
        self.upload_started, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()
        (folder / "config.yml").write_text(f"http_unix_socket: {self.server_address}\n")

    def handle_error(self, request, client_address):
        """`gh` is stopped in the middle of a request on purpose."""

    @property
    def upload(self):
        """The content of the only gist."""
        (gist,) = self.gists.values()
        (file,) = gist["files"].values()
        return file["content"]

    def log_in(self, **tokens):
        """Write gh's own list of accounts: a token for each host."""
        accounts = (f"{host}:\n  user: tester\n  oauth_token: {token}\n" for host, token in tokens.items())
        (self.folder / "hosts.yml").write_text("".join(accounts))

    def gist(self, gist_id, raw_url):
        """As the API gives it."""
        files = {
            name: {
                "content": file["content"].encode()[:INLINE_BYTES].decode("utf-8", "ignore"),
                "truncated": len(file["content"].encode()) > INLINE_BYTES,
                "raw_url": raw_url,
            }
            for name, file in self.gists[gist_id]["files"].items()
        }
        return {"id": gist_id, "files": files}

    def answer(self, method, host, path, body):
        host = host.removeprefix("api.")
        gist_id = (re.findall(r"/(?:gists|raw)/(\w+)$", path) or [None])[0]
        if path.endswith("/graphql"):
            return 200, {"data": {"viewer": {"login": "tester"}}}
        if method == "POST" and path.endswith("/gists"):
            return self.refused() or self.create(host, json.loads(body))
        if gist_id is None:
            return 200, {}
        if gist_id not in self.gists:
            return 404, {"message": "Not Found"}
        if method == "DELETE":
            return self.refused() or (204, self.gists.pop(gist_id) and "")
        if "/raw/" in path:
            return 200, next(iter(self.gists[gist_id]["files"].values()))["content"]
        return 200, self.gist(gist_id, f"http://gist.{host}/tester/raw/{gist_id}")

    def refused(self):
        return self.refusal and (self.refusal[0], {"message": self.refusal[1]})

    def create(self, host, gist):
        self.upload_started.set()
        self.may_answer.wait(60)
        gist_id = os.urandom(16).hex()
        self.gists[gist_id] = gist
        address = f"http://gist.{host}/tester/{gist_id}" if host == HOST else f"https://{host}/gist/{gist_id}"
        return 201, {"id": gist_id, "html_url": self.gist_url or address}


class _Api(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = (self.command, self.headers["Host"], self.path)
        self.server.requests.append(request)
        if self.headers.get("Authorization") == f"token {TOKEN}" or "/raw/" in self.path:
            status, reply = self.server.answer(*request, body)
        else:
            status, reply = 401, {"message": "Bad credentials"}
        is_text = isinstance(reply, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/plain" if is_text else "application/json")
        self.send_header("X-OAuth-Scopes", "gist, repo, read:org")
        self.end_headers()
        self.wfile.write((reply if is_text else json.dumps(reply)).encode())

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def github(home, monkeypatch):
    """Logged in, with every request of `gh`, to whichever host, going to the stand-in."""
    program("gh")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, GitHub(Path(folder)) as server:  # a short path
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.log_in(**{HOST: TOKEN})
        monkeypatch.setenv("GH_CONFIG_DIR", folder)
        monkeypatch.setenv("GH_HOST", HOST)
        monkeypatch.setenv("GH_TELEMETRY", "false")
        yield server
        server.may_answer.set()
        server.shutdown()
