"""A stand-in for the job boards, at HTTP, with the postings of `jobs`, which it passes on.

`publish` returns a listing's address on loopback, to be named with its kind. A fetcher from
`fetcher()` also reaches each board under its real name, by sending every request here.
"""

import hashlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2

from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.formats import ADDRESSES, LISTINGS, WRITERS, details
from tests.seeking.jobs import Job as Job
from tests.seeking.jobs import jobs as jobs


@dataclass
class Reply:
    body: object = b""  # Bytes, text, JSON, or a function that yields bytes.
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to):
    return Reply(status=302, headers={"Location": to})


@dataclass
class Seen:
    address: str
    query: dict
    headers: object
    at: float


class Boards:
    """`replies` maps an address, without scheme or query, to a reply or a function of the query."""

    def __init__(self, delay=0):
        self.replies, self.seen, self.delay, self.connections = {}, [], delay, 0
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.boards = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, kind, name, all_jobs):
        """Puts a board up, or replaces its postings."""
        listing = LISTINGS[kind].format(name)
        self.replies[listing] = lambda query: WRITERS[kind](name, all_jobs, query)
        for job in all_jobs:
            self.replies |= details(kind, name, listing, job)
        return f"{self.url}/{listing}"

    def directory(self, *rows, folder="directory"):
        """Puts up a list of boards. Each row is a name, a kind and an address."""
        for kind in {kind for _, kind, _ in rows}:
            lines = [f'"{name}",slug,{url}' for name, of, url in rows if of == kind]
            self.serve(f"{folder}/{kind}.csv", "\r\n".join(["name,slug,url", *lines]))

    def employer(self, name, kind, all_jobs):
        """Puts a board up, and returns its row for the directory."""
        self.publish(kind, name.lower(), all_jobs)
        return name, kind, ADDRESSES[kind].format(name.lower())

    def serve(self, address, reply):
        self.replies[address] = reply
        return f"{self.url}/{address}"

    def asked(self, part=""):
        return [seen for seen in self.seen if part in seen.address]

    def fetcher(self, **options):
        return Fetcher(lambda: _Routed(self.url), **options)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Routed(httpx2.AsyncHTTPTransport):
    """Plays the public internet: it dials only the stand-in, and the guard is not told of it."""

    def __init__(self, url):
        super().__init__(limits=httpx2.Limits(max_connections=None))
        self._url = url

    async def handle_async_request(self, request):
        host = "" if request.url.host == "127.0.0.1" else f"/{request.url.host}"
        url = f"{self._url}{host}{request.url.raw_path.decode()}"
        routed = httpx2.Request(
            request.method, url, headers=request.headers, content=request.read()
        )
        return await super().handle_async_request(routed)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """A client that hangs up on a reply is what several tests are about."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.boards.connections += 1

    def do_POST(self):
        """A reply is given the JSON as it would be given a query."""
        self.do_GET(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def do_GET(self, posted=None):
        boards, url = self.server.boards, urlsplit(self.path)
        address, query = url.path[1:], posted or dict(parse_qsl(url.query))
        boards.seen.append(Seen(address, query, self.headers, time.monotonic()))
        time.sleep(boards.delay)
        reply = boards.replies.get(address, Reply({"error": "Not found"}, 404))
        reply = reply(query) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if callable(reply.body):
            return self._send(reply.status, {"Connection": "close"} | reply.headers, reply.body())
        body = json.dumps(reply.body) if isinstance(reply.body, dict | list) else reply.body
        body = body.encode() if isinstance(body, str) else body
        tag = f'"{hashlib.sha1(body).hexdigest()}"'
        if reply.status == 200 and self.headers["If-None-Match"] == tag:
            return self._send(304, {}, [])
        headers = {"Content-Length": len(body), "ETag": tag} | reply.headers
        return self._send(reply.status, headers, [body])

    def _send(self, status, headers, chunks):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
