"""Any mix of operations, verdicts, offers, bookings, failures and timers keeps the promises."""

import itertools
import os
import tempfile
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule
from sqlmodel import select

from shortlist.cv.upload import Upload
from shortlist.engine.durations import Duration
from shortlist.engine.errors import Refused
from shortlist.engine.outbox import Event
from shortlist.hiring.applications import links, rows
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import (
    AWAITING_VERDICT,
    Stage,
)
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import availability, booking_events, bookings
from shortlist.hiring.interviews.facts import BookingFact, BookingStatus, Source
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.review import interventions, offers, verdicts
from shortlist.hiring.review.tables import OfferAnswer
from shortlist.hiring.role_changes import ending
from shortlist.hiring.self_service import self_service
from tests.hiring.applications.promises import BY, Promises
from tests.hiring.offers.steps import making
from tests.support import people
from tests.support.desk import TIMERS, Desk
from tests.support.providers import (
    NO_ANSWER,
    NO_SUCH_ADDRESS,
    TRY_LATER,
)

TOTALS = st.sampled_from([people.INVITE, people.REVIEW, people.DECLINE])
WHO = st.sampled_from([0, 0, 0, 1])
FAILURES = st.sampled_from([TRY_LATER, NO_SUCH_ADDRESS, NO_ANSWER])
OF_A_BOOKING = ("confirmation", "cancellation", "reminder", "lapse", "interview_reminder", "delay")
LENGTHS = st.sampled_from(["1m", "15m", "25h", "3d", "15d"])


class Applications(Promises):
    @initialize(totals=st.tuples(TOTALS, TOTALS), settle=st.booleans())
    def two_people_apply(self, totals, settle):
        self.folder = tempfile.TemporaryDirectory()
        self.desk = Desk(Path(self.folder.name))
        self.ids = [self.desk.apply(total, settle=settle) for total in totals]
        self.checked, self.pays = 0, itertools.count(60000)
        # By applicant: the kinds of mail that they have had, and that nobody has asked for since.
        self.had = {id: set() for id in self.ids}

    def teardown(self):
        if hasattr(self, "desk"):
            self.desk.wait("40d")
            self.what_is_sent_is_true_and_sent_once()
            self.nobody_is_left_waiting()
            self.desk.close()
            self.folder.cleanup()

    def attempt(self, operation, *arguments, **named):
        """A refusal changes nothing. A change wakes the workflow if it gives it anything to do."""
        before = [self.desk.ask(application_state, id) for id in self.ids]
        signals = self.signals()
        is_done = False
        with suppress(Refused):
            self.desk.do(operation, *arguments, **named)
            is_done = True
        for id, was in zip(self.ids, before, strict=True):
            if self.desk.ask(application_state, id) != was:
                assert self.signals()[id] > signals[id], f"{operation} woke nobody"
        return is_done

    def may_come_again(self, who, *kinds):
        """A person has done something that calls for these. With no kinds, for any mail."""
        self.had[self.ids[who]] -= set(kinds or MailKind)

    def signals(self):
        events = self.desk.ask(lambda tx: tx.exec(select(Event)).all())
        return Counter(event.application_id for event in events if event.signal)

    @rule(
        who=WHO,
        decision=st.sampled_from(list(verdicts.Decision)),
        behind=st.sampled_from([0, 0, 0, 1]),
    )
    def verdict(self, who, decision, behind):
        seen = self.desk.row(self.ids[who])
        revision = seen.revision - behind
        is_done = self.attempt(
            verdicts.decide, seen.id, by=self.desk.reviewer, decision=decision, revision=revision
        )
        if is_done and decision == "advance":
            self.may_come_again(who, "invite", *OF_A_BOOKING)
        assert not behind or self.desk.row(seen.id).revision == seen.revision

    @rule(who=WHO, after=st.sampled_from(["1m", "15m"]), refusal=st.none() | FAILURES)
    def offer(self, who, after, refusal):
        """It replaces any that is open. Each has its own pay, by which its mail is known."""
        pay = f"£{next(self.pays)} a year"
        if self.attempt(making(self.desk, self.ids[who], pay=pay)):
            self.may_come_again(who, "offer", "offer_reminder")
        self.desk.outage(after)
        self.desk.do(verdicts.end_undo_window, self.ids[who])
        if refusal:
            self.a_send_fails(who, refusal)
        else:
            self.desk.settle()

    @rule(who=WHO, undo=st.booleans(), refusal=st.none() | FAILURES)
    def replace_the_offer(self, who, undo, refusal):
        """Three steps in one, since chance alone seldom gets this far."""
        if self.desk.row(self.ids[who]).stage is not Stage.OFFERED:
            self.offer(who, "15m", refusal)
            self.what_is_sent_is_true_and_sent_once()
        self.offer(who, "15m", TRY_LATER)
        if undo:
            self.undo(who)

    @rule(who=WHO, undo=st.booleans())
    def withdraw_the_offer(self, who, undo):
        seen = self.desk.row(self.ids[who])
        is_done = self.attempt(
            offers.withdraw, seen.id, by=self.desk.reviewer, revision=seen.revision
        )
        if is_done and undo:
            self.undo(who)

    @rule(
        who=WHO,
        given=st.sampled_from(list(OfferAnswer)),
        by_phone=st.booleans(),
        behind=st.sampled_from([0, 0, 0, 1]),
        reopen=st.booleans(),
    )
    def answer_the_offer(self, who, given, by_phone, behind, reopen):
        before = self.desk.get(self.ids[who])
        if len(before.offers) <= behind:
            return
        named = before.offers[0] if behind else before.offer or before.offers[-1]
        answer = partial(offers.answer, by=BY) if by_phone else self_service.answer_offer
        if self.attempt(answer, before.id, named.id, given):
            assert named.status in ("open", given)
            self.may_come_again(who, *OF_A_BOOKING)
        if reopen:
            self.intervene(who, interventions.reopen)

    @rule(who=WHO)
    def undo(self, who):
        self.attempt(verdicts.undo, self.ids[who], by=self.desk.reviewer)

    @rule(who=WHO, slot=st.integers(0, 1))
    def book_a_slot(self, who, slot):
        free = self.desk.ask(
            lambda tx: list(availability.free_slots(tx, rows.role(tx, "developer")))
        )
        if self.attempt(self_service.book, self.ids[who], free[slot]):
            self.may_come_again(who, *OF_A_BOOKING)

    @rule(who=WHO, after=st.sampled_from(["1m", "3d"]))
    def book_and_advance(self, who, after):
        """Before the interview or after it. Chance alone seldom gets this far."""
        self.book_a_slot(who, 0)
        self.time_passes(after)
        self.what_is_sent_is_true_and_sent_once()
        self.verdict(who, verdicts.Decision.ADVANCE, 0)

    @rule(who=WHO, reference=st.integers(0, 2), status=st.sampled_from(list(BookingStatus)[:3]))
    def a_service_reports(self, who, reference, status):
        token = links.token(self.desk.database.settings, "book", self.desk.row(self.ids[who]))
        start = self.desk.now + timedelta(days=2, minutes=who)
        fact = BookingFact(Source.CALCOM, f"{who}/{reference}", status, start, start, token)
        self.attempt(booking_events.record, fact)
        self.may_come_again(who, *OF_A_BOOKING)

    @rule(
        who=WHO,
        operation=st.sampled_from(
            [interventions.withdraw, interventions.reopen, interventions.reopen, bookings.cancel]
        ),
    )
    def intervene(self, who, operation):
        if self.attempt(operation, self.ids[who], by=BY):
            self.may_come_again(who, *() if operation is interventions.reopen else OF_A_BOOKING)

    @rule(who=WHO)
    def extend(self, who):
        if self.attempt(interventions.extend, self.ids[who], Duration("1d"), by=BY):
            self.may_come_again(who, "delay", "offer_reminder")

    @rule(who=WHO, total=TOTALS, years=st.sampled_from([1, 5]))
    def amend(self, who, total, years):
        cv = Upload("cv.txt", people.cv(total))
        self.attempt(amendments.amend, self.ids[who], cv=cv, answers={"years": years})

    @rule(who=WHO, number=st.integers(0, 1))
    def correct_the_address(self, who, number):
        was, now = self.desk.row(self.ids[who]).email, f"{who}-{number}@example.org"
        if self.attempt(amendments.correct_address, self.ids[who], now, by=BY) and was != now:
            self.may_come_again(who)

    @rule(sixth=st.booleans(), invite_at=st.sampled_from([15, 18]))
    def change_the_rubric(self, sixth, invite_at):
        self.desk.put_role(sixth=sixth, rubric={"invite_at": invite_at})

    @rule(undo=st.booleans(), offers_too=st.booleans())
    def fill(self, undo, offers_too):
        owed = self.desk.ask(ending.owed_an_answer, "developer")
        owed += self.desk.ask(ending.with_an_offer, "developer") if offers_too else []
        seen = {one.id: one.revision for one in owed}
        self.attempt(ending.fill, "developer", seen, by=self.desk.reviewer)
        if undo:
            self.attempt(ending.undo_fill, "developer", by=self.desk.reviewer)

    @rule(who=WHO, refusal=FAILURES)
    def a_send_fails(self, who, refusal):
        if mail := self.desk.ask(application_state, self.ids[who]).mail:
            self.desk.send(mail.id, refusal)

    @rule(who=WHO, operation=st.sampled_from([resending.resend, resending.dismiss]))
    def see_to_mail(self, who, operation):
        for mail in self.desk.get(self.ids[who]).mails:
            is_done = mail.status in ("failed", "unknown") and self.attempt(
                operation, mail.id, by=BY
            )
            # A mail that failed never came, so resending it is no reason for a second copy.
            if is_done and operation is resending.resend and mail.kind == "invite":
                self.may_come_again(who, "reminder", "lapse")
            if is_done and mail.kind == "offer":
                self.may_come_again(who, "offer_reminder")

    @rule(who=WHO, decision=st.sampled_from(["invite", "decline"]), kind=FAILURES)
    def a_verdict_s_mail_fails(self, who, decision, kind):
        """Four steps in one, since chance alone seldom gets this far."""
        self.verdict(who, verdicts.Decision(decision), 0)
        self.desk.outage("15m")
        self.desk.do(verdicts.end_undo_window, self.ids[who])
        self.a_send_fails(who, kind)

    @rule(who=WHO)
    def the_worker_takes_one_step(self, who):
        self.desk.step(self.ids[who])

    @rule(who=WHO, timer=st.sampled_from(sorted(TIMERS)))
    def a_timer_fires_whether_or_not_it_is_stale(self, who, timer):
        self.desk.fire(timer, self.ids[who])

    @rule(length=LENGTHS)
    def time_passes(self, length):
        self.desk.wait(length)
        for application in map(self.desk.row, self.ids):
            if application.stage in AWAITING_VERDICT:
                assert application.due_at > self.desk.now, "The date given has passed in silence."

    @rule(length=LENGTHS)
    def an_outage(self, length):
        self.desk.outage(length)


TestAnySequence = pytest.mark.long(Applications.TestCase)
TestAnySequence.settings = settings(
    max_examples=int(os.environ.get("SEQUENCES", 25)),
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
