"""Whatever the user, the board, the receiver and the clock do, it goes once and as approved."""

from contextlib import closing, suppress
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from shortlist.engine.errors import Refused
from shortlist.seeking.pursuits import deciding, proposing, submitting, tracking
from tests.seeking.pursuits.pursuer import Pursuer, by_mail
from tests.support.mailbox import HANG_UP, TAKE_AND_HANG_UP


class Play:
    """Each public method is a move. `seen` is the card in a tab, which can be out of date."""

    def __init__(self, ada):
        self.ada, self.asks, self.edits = ada, ("Python",), 0
        self.id, _ = ada.begin(by_mail(1, asks=self.asks), by_mail(2, "Cook", asks=("Soup",)))
        self.key, self.approved = ada.key(self.id), None
        self.look()

    def look(self):
        self.seen = self.ada.card(self.id)

    def approve_what_she_saw(self):
        if self.ada.do(deciding.approve, self.id, self.seen.revision) is None:
            self.approved = self.seen

    def look_and_approve(self):
        self.look(), self.approve_what_she_saw()

    def edit(self):
        self.edits += 1
        self.ada.edit(self.id, letter=f"Letter {self.edits}")
        self.approved = None

    def skip(self):
        self.ada.do(deciding.skip, self.id)
        self.approved = None

    def revive(self):
        self.ada.do(proposing.pursue, self.id)

    def settle_truly(self):
        self.ada.do(tracking.mark, self.id, "submitted" if self.ada.applications() else "failed")
        self.approved = None

    def reword_and_sweep(self):
        self.asks += ("Docker",)
        self.ada.source("acme", [by_mail(1, asks=self.asks), by_mail(2, "Cook", asks=("Soup",))])
        self.ada.sweep(and_work=False)

    def close_and_sweep(self):
        self.ada.source("acme", [by_mail(2, "Cook", asks=("Soup",))])
        self.ada.sweep(and_work=False)

    def minutes_pass(self):
        self.ada.ahead += timedelta(minutes=2)

    def days_pass(self):
        self.ada.ahead += timedelta(days=4)

    def die_after_the_claim(self):
        if loaded := self.ada.do(submitting.begin, self.key):
            self.ada.do(submitting.claim, loaded)

    def one_step(self, trick=None):
        before, self.ada.mailbox.on_data = len(self.ada.applications()), lambda _: trick
        text = self.ada.card(self.id).text
        took_one = self.ada.step(self.key)
        for mail in self.ada.applications()[before:]:
            assert self.approved, "It went with no approval."
            assert (mail.text.strip(), text) == (
                self.approved.pursuit.packet.letter.text,
                self.approved.text,
            )
        return took_one

    def every_step(self, trick=None):
        while self.one_step(trick):
            pass

    def lose_it(self):
        self.every_step(HANG_UP)

    def lose_the_answer(self):
        self.every_step(TAKE_AND_HANG_UP)

    def put_it_off(self):
        self.every_step("451 Later")


MOVES = [name for name in vars(Play) if not name.startswith("_")]
MOVES += ["look_and_approve"] * 3


@pytest.mark.long
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(MOVES), min_size=6, max_size=16))
@example(["edit", "approve_what_she_saw"])
@example(["look_and_approve", "one_step", "reword_and_sweep"])
@example(["look_and_approve", "lose_the_answer", "revive", "every_step", "look_and_approve"])
def test_nothing_goes_twice_or_without_an_approval_of_that_revision(
    tmp_path_factory, boards, model, mailbox, employer, moves
):
    mailbox.received.clear()
    parts = {"employer": employer, "mailbox": mailbox, "anthropic_api_key": None}
    with closing(Pursuer(tmp_path_factory.mktemp("ada"), None, boards, model, **parts)) as ada:
        play = Play(ada)
        for move in (*moves, "minutes_pass", "every_step"):
            with suppress(Refused):
                getattr(play, move)()

        stage = ada.card(play.id).stage
        assert len(ada.applications()) <= 1 and stage not in ("preparing", "approved")
        assert stage == "unknown" or (stage == "submitted") == bool(ada.applications())
