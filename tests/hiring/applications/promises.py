"""What must hold of two applications after every step, whatever the steps were."""

from datetime import timedelta

from hypothesis.stateful import RuleBasedStateMachine, invariant
from sqlmodel import select

from shortlist.engine.mail.tables import Mail
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.feed_events import FeedEvent
from shortlist.hiring.applications.stages import (
    AWAITING_VERDICT,
    IN_UNDO_WINDOW,
    WITH_AN_OFFER,
    Stage,
)
from shortlist.hiring.applications.state import NEEDS_A_RUN, application_state
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review import undo_rule
from shortlist.hiring.review.attention import attention
from shortlist.hiring.self_service.own_view import own_view
from tests.hiring.feed.steps import publish

BY = "Rita Reviewer"


class Promises(RuleBasedStateMachine):
    """A subclass has the steps, and sets `desk`, `ids`, `had` and `checked`."""

    @invariant()
    def what_is_sent_is_true_and_sent_once(self):
        ledger = {m.id: m for m in self.desk.ask(lambda tx: tx.exec(select(Mail)).all())}
        ids = [mail.message["Message-ID"][1:].partition("@")[0] for mail in self.desk.sent]
        assert len(ids) == len(set(ids))
        # Counted first, or the teardown would look again and hide a failure behind another.
        checked, self.checked = self.checked, len(ids)
        for id, mail in list(zip(ids, self.desk.sent, strict=True))[checked:]:
            if (row := ledger[id]).reviewer_id:
                continue
            now = self.desk.get(row.application_id)
            assert mail.to == now.email
            assert mail.kind not in self.had[now.id], f"A second {mail.kind} that nobody asked for"
            # The note of a new date is no note that we have missed that date.
            self.had[now.id] |= set() if row.details.get("extended") else {mail.kind}
            standing = [v for v in now.verdicts if v.undone_at is None]
            if row.kind == "decline":
                assert (standing[-1].decision, standing[-1].by) == ("decline", BY)
                assert row.settled_at >= standing[-1].at + timedelta(minutes=15)
            if row.kind in ("offer", "offer_reminder"):
                assert row.details["offer_id"] == now.offer.id, "It is not the offer that stands."
                assert row.kind == "offer_reminder" or now.offer.pay in mail.text
            if row.kind == "invite" and not standing:
                assert now.route == "invite" and "rescored" not in now.flags

    @invariant()
    def an_event_is_held_for_as_long_as_its_verdict_can_be_undone(self):
        publish(self.desk)
        untold = select(FeedEvent.application_id).filter_by(position=None)
        with self.desk.database.read() as tx:
            reached = (rows.application(tx, id) for id in sorted(self.ids))
            reached = [one for one in reached if one.stage not in IN_UNDO_WINDOW]
            assert sorted(tx.exec(untold)) == [a.id for a in reached if undo_rule.undoable(tx, a)]

    @invariant()
    def the_watchdog_and_the_run_agree_on_who_needs_a_run(self):
        watched = self.desk.ask(
            lambda tx: set(tx.exec(select(ApplicationRow.id).where(NEEDS_A_RUN)))
        )
        assert watched == {
            id for id in self.ids if self.desk.ask(application_state, id).needs_a_run
        }

    @invariant()
    def each_total_names_its_version_and_quotes_the_cv(self):
        for now in map(self.desk.get, self.ids):
            if now.total is not None:
                assert now.rubric_version and now.scorer
                assert now.total == sum(criterion.score for criterion in now.scores)
                assert all(c.quote.endswith(f"level {c.score}") for c in now.scores)
            if now.stage is Stage.BOOKED:
                assert now.booking.start == now.interviews[-1].start
                assert now.round == now.interviews[-1].round
            if now.stage in (Stage.INVITED, Stage.LAPSED):
                application = self.desk.row(now.id)
                seen = self.desk.ask(own_view, application)
                assert seen.booking is None or (now.can_undo and seen.round < now.round)
                assert seen.can_book or not application.invited_at
            if now.stage in (Stage.DECLINING, Stage.DECLINED):
                assert (now.verdicts[-1].decision, now.verdicts[-1].undone_at) == ("decline", None)

    @invariant()
    def the_offer_and_the_stage_agree(self):
        for now in map(self.desk.get, self.ids):
            statuses = [offer.status for offer in now.offers]
            assert statuses.count("open") == (now.stage in WITH_AN_OFFER)
            assert statuses.count("accepted") <= (now.stage is Stage.HIRED)
            if shown := self.desk.ask(own_view, self.desk.row(now.id)).offer:
                assert shown.id == now.offer.id and not now.can_undo

    def nobody_is_left_waiting(self):
        version = self.desk.ask(rows.role, "developer").rubric_version
        for now in map(self.desk.get, self.ids):
            assert now.stage not in (*AWAITING_VERDICT, *IN_UNDO_WINDOW)
            assert now.stage is not Stage.EXPIRED or now.rubric_version in (None, version)
            is_unsent = now.stage is Stage.OFFERED and not now.offer.sent_at
            if now.stage is Stage.INVITED or is_unsent:
                assert any(item.action == "resend" for item in self.desk.ask(attention))
