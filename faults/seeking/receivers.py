"""Runs a mail server and a proxy to an employer, which hang up before and after taking things."""

import json
import random
import threading
import time
from collections import Counter
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from faults.seeking.checker import Content
from tests.support import mailbox as smtp

TAKES, HANGS_UP_BEFORE, HANGS_UP_AFTER = "takes it", "hangs up before", "hangs up after"
PUTS_OFF, WAITS_FOR_A_KILL = "puts it off", "takes it, and waits for a kill"
_DECK = [*[TAKES] * 5, HANGS_UP_BEFORE, HANGS_UP_AFTER, PUTS_OFF]


class Receivers:
    """They deal their tricks from a shuffled deck for each channel, so that each is played."""

    def __init__(self, seed, mailbox, employer, evidence):
        self.employer, self.dealt = employer, Counter()
        self.may_answer, self.has_one = threading.Event(), threading.Event()
        self._stall_at = None
        self._evidence, self._lock = evidence, threading.Lock()
        self._random, self._decks = random.Random(seed), {"mail": [], "shortlist": []}
        mailbox.on_data = self._on_mail
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Line)
        self._server.receivers, self._server.handle_error = self, lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stall_after(self, count):
        """The application after that many is taken and not answered, which sets `has_one`."""
        with self._lock:
            self.has_one.clear(), self.may_answer.clear()
            self._stall_at = self.dealt.total() + count

    def trick_for(self, channel, content):
        with self._lock:
            self._evidence.left.append((time.time(), content))
            deck = self._decks[channel]
            deck += [] if deck else self._random.sample(_DECK, len(_DECK))
            trick = WAITS_FOR_A_KILL if self.dealt.total() == self._stall_at else deck.pop()
            self.dealt[f"{channel}: {trick}"] += 1
        return trick

    def close(self):
        self.may_answer.set()
        self._server.shutdown()
        self._server.server_close()

    def _on_mail(self, mail):
        if not mail.to.startswith("job-"):
            return None
        [cv] = mail.message.iter_attachments()
        content = Content(mail.to.partition("@")[0], cv.get_payload(decode=True), mail.text.strip())
        if (trick := self.trick_for("mail", content)) == WAITS_FOR_A_KILL:
            self.has_one.set()
        return {
            TAKES: None,
            HANGS_UP_BEFORE: smtp.HANG_UP,
            HANGS_UP_AFTER: smtp.TAKE_AND_HANG_UP,
            PUTS_OFF: "451 Later",
            WAITS_FOR_A_KILL: smtp.STAY_SILENT,
        }[trick]


class _Line(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.receivers.employer.get(self.path)
        self._send(answer.status_code, answer.content)

    def do_POST(self):
        receivers, kind = self.server.receivers, self.headers["Content-Type"]
        if len(body := self.rfile.read(size := int(self.headers["Content-Length"]))) < size:
            return
        form = message_from_bytes(
            f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=policy.HTTP
        )
        parts = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.iter_parts()
        }
        answers = json.dumps(json.loads(parts["answers"]), sort_keys=True)
        trick = receivers.trick_for(
            "shortlist", Content(self.path.split("/")[-2], parts["cv"], answers)
        )
        if trick == PUTS_OFF:
            self._send(503, b"{}")
        elif trick != HANGS_UP_BEFORE:
            answer = receivers.employer.post(
                self.path, content=body, headers={"Content-Type": kind}
            )
            if trick == TAKES:
                self._send(answer.status_code, answer.content)
            elif trick == WAITS_FOR_A_KILL:
                receivers.has_one.set()
                receivers.may_answer.wait()

    def _send(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
