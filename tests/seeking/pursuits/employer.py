"""A stand-in for an employer's Shortlist, at HTTP, that fails when a test tells it to."""

import json
import threading
from collections import deque
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.seeking.formats import WRITERS

HANG_UP, TAKE_AND_HANG_UP, STAY_SILENT = "hang up", "take it, and hang up", "stay silent"


@dataclass
class Posted:
    role: str
    parts: dict  # Each part's bytes, by its name.

    @property
    def answers(self):
        return json.loads(self.parts["answers"])


class Employer:
    """`script` holds what to do with the next posts: a word above, or a status and a body."""

    def __init__(self):
        self.jobs, self.script = [], deque()
        self.posts, self.taken = [], []
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.employer, self._server.handle_error = self, lambda *_: None
        url = f"http://127.0.0.1:{self._server.server_port}/jobs.json"
        self.source = {"url": url, "kind": "shortlist"}
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, WRITERS["shortlist"]("harbour", self.server.employer.jobs, {}))

    def do_POST(self):
        employer, body = self.server.employer, self.rfile.read(int(self.headers["Content-Length"]))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in message_from_bytes(head + body, policy=policy.default).iter_parts()
        }
        employer.posts.append(posted := Posted(self.path.split("/")[-2], parts))
        reply = employer.script.popleft() if employer.script else None
        if reply in (None, TAKE_AND_HANG_UP, STAY_SILENT):
            employer.taken.append(posted)
        if reply == STAY_SILENT:
            employer.closed.wait()
        elif reply not in (HANG_UP, TAKE_AND_HANG_UP):
            self._send(*(reply or (202, {"id": posted.role})))

    def _send(self, status, said, headers=()):
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(said).encode())

    def log_message(self, *_):
        pass
