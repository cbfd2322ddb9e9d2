"""A scripted model on loopback that speaks four providers' APIs and refuses what they refuse.

    with ModelServer() as server:
        server.reply(calls=[("read", {"path": "notes.txt"})])
        server.reply("It says hello.")
        resumo("-p", "What do my notes say?", "--model", "local/m", "--base-url", server.url)

Leaving the block fails the test if a request broke a rule, so every test that uses it checks validity.
"""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.model_server import anthropic, chat, gemini, responses
from support.model_server.script import Answer, Failure, Invalid, Piece

_APIS = {
    "/chat/completions": chat,
    "/messages": anthropic,
    "/responses": responses,
    ":streamGenerateContent": gemini,
}


class ModelServer:
    def __init__(self):
        self.requests = []
        """The parsed bodies, in order."""
        self.headers = []
        """The headers of each request, by lower-case name."""
        self.rejected = []
        """The rule that each invalid request broke."""
        self._queue = deque()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        assert not self.rejected, f"invalid requests: {self.rejected}"

    def reply(self, text="", thinking="", calls=(), **options):
        """Queue an answer; see `Answer` for the options. With nothing queued the answer is "ok"."""
        self._queue.append(Answer(text, thinking, calls, **options))

    def fail(self, status, message="It failed.", headers=None, **options):
        """Queue an HTTP error; see `Failure` for the options."""
        self._queue.append(Failure(status, message, headers or {}, **options))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # a client that aborts hangs up
            super().handle()

    def do_POST(self):
        script, path = self.server.script, self.path.partition("?")[0]
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api is None:
            script.rejected.append(f"no such path: {path}")
            return self.send_error(404)
        body = json.loads(raw)
        model = body.get("model") or path.rpartition("/")[2].partition(":")[0]
        script.headers.append({name.lower(): value for name, value in self.headers.items()})
        try:
            json.dumps(body, ensure_ascii=False).encode()  # fails on a lone surrogate
            api.check(body, model)
            answer = script._queue.popleft() if script._queue else Answer("ok")
        except (Invalid, LookupError, TypeError, ValueError) as error:
            script.rejected.append(f"{type(error).__name__}: {error}")
            answer = Failure(400, str(error), {})
        script.requests.append(body)
        if isinstance(answer, Failure):
            return self._refuse(answer, api.error(answer))
        time.sleep(answer.delay)
        return self._stream(answer, answer.events or api.events(answer, model))

    def _refuse(self, failure, body):
        data = json.dumps(body).encode()
        self.send_response(failure.status)
        for name, value in {"Content-Type": "application/json", **failure.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, answer, events):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            self._chunk(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n")
            if isinstance(event, Piece):
                while answer.hold and not answer.hold.wait(0.01):
                    if self.server.script._closing.is_set():
                        break
                if answer.cut:
                    break
        if answer.cut == "drop":
            self.close_connection = True
        else:
            self._chunk("")

    def _chunk(self, text):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(text.encode()), text.encode()))
