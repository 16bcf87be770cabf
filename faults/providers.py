"""A model and a mail server that misbehave now and then, in every way that they can."""

import json
import random
import threading
import time
from collections import Counter

from tests.support import mailbox as smtp
from tests.support.model import criteria_of, error, message, score_as_the_cv_says

MODEL_TIMEOUT = 5
SMTP_TIMEOUT = 4


class Deck:
    """Deals each trick once in every `size` turns, so that even a short run meets them all."""

    def __init__(self, seed, tricks, size):
        self._random = random.Random(seed)
        self._full = [*tricks, *[None] * (size - len(tricks))]
        self._left = []
        self._lock = threading.Lock()
        self.dealt = Counter()
        self.down_until = 0

    def deal(self):
        with self._lock:
            self._left = self._left or self._random.sample(self._full, len(self._full))
            if trick := self._left.pop():
                self.dealt[trick] += 1
            return trick


def _stall(request):
    time.sleep(MODEL_TIMEOUT + 1)
    return score_as_the_cv_says(request)


def _every_criterion(lines, score):
    level = {"lines": lines, "score": score}
    return lambda request: message(json.dumps(dict.fromkeys(criteria_of(request), level)))


def _cv_in(request):
    return request["messages"][0]["content"]


_MODEL_TRICKS = {
    "stalls": _stall,
    "hangs up": lambda _: None,
    "limits the rate": lambda _: error(429, headers={"retry-after": 1}),
    "is overloaded": lambda _: error(529),
    "quotes the CV in an error": lambda request: error(500, _cv_in(request)),
    "answers in prose": lambda request: message(_cv_in(request)),
    "names a line that is not there": _every_criterion([9999], 5),
    "scores with no line": _every_criterion([], 5),
    "refuses": lambda _: message("No.", stop_reason="refusal"),
}


def unsettle_model(model, seed, one_round):
    deck = Deck(seed, _MODEL_TRICKS, one_round)

    def answer(request):
        if time.monotonic() < deck.down_until:
            return error(529)
        return _MODEL_TRICKS.get(deck.deal(), score_as_the_cv_says)(request)

    model.answer = answer
    return deck


DROPS_THE_BODY = "hangs up and drops the body"
_MAIL_TRICKS = {
    "hangs up at the sender": ("sender", smtp.HANG_UP),
    "hangs up at the recipient": ("recipient", smtp.HANG_UP),
    "puts off the recipient": ("recipient", "450 Try {address} later"),
    DROPS_THE_BODY: ("body", smtp.HANG_UP),
    "puts off the body": ("body", "451 Try {address} later"),
    "takes the body and hangs up": ("body", smtp.TAKE_AND_HANG_UP),
    "takes the body and says nothing": ("body", smtp.STAY_SILENT),
}


class UnsettledMailServer:
    """`at_next_body` runs once, after a body has arrived and before the sender is told so."""

    def __init__(self, mailbox, seed, one_round):
        self._mailbox = mailbox
        self.at_next_body = []
        self.down_until = 0
        self._is_returning = False
        self._spared = set()
        self._decks = {
            stage: Deck(
                f"{seed}/{stage}",
                [trick for trick, (at, _) in _MAIL_TRICKS.items() if at == stage],
                one_round,
            )
            for stage in ("sender", "recipient", "body")
        }
        mailbox.on_mail = lambda address: self._reply("sender", address)
        mailbox.on_rcpt = lambda address: self._reply("recipient", address)
        mailbox.on_data = self._on_body

    @property
    def dealt(self):
        return sum((deck.dealt for deck in self._decks.values()), Counter())

    def behave(self):
        self._mailbox.on_mail = self._mailbox.on_rcpt = self._mailbox.on_data = lambda _: None

    def _on_body(self, mail):
        try:
            self.at_next_body.pop()()
        except IndexError:
            return self._reply("body", mail.to)
        return None

    def _reply(self, stage, address):
        """A recipient's try after a trick goes through, so that no run waits out a long backoff."""
        if stage == "sender" and time.monotonic() < self.down_until:
            self._is_returning = True
            return "421 4.3.2 Closing"
        if self._is_returning:
            # A trick on the first probe would lengthen the outage, which the checker counts.
            self._is_returning = stage != "body"
            return None
        if address in self._spared:
            if stage == "body":
                self._spared.remove(address)
            return None
        if (trick := self._decks[stage].deal()) and stage != "sender":
            self._spared.add(address)
        return trick and _MAIL_TRICKS[trick][1].format(address=address)
