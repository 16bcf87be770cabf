"""What still has to end rightly when it comes late: an undo, a fill, a booking, a receipt."""

from datetime import timedelta

import pytest

from shortlist.cv.upload import Upload
from shortlist.engine.faults import MAIL
from shortlist.hiring.applications import faults, links
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.interviews import booking_events, bookings
from shortlist.hiring.interviews.services import GenericEvent
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.attention import attention
from shortlist.hiring.role_changes import ending
from shortlist.hiring.self_service import self_service
from tests.hiring.applications.test_exceptions import BY, booked, calendar, free_slots
from tests.support import people
from tests.support.desk import MONDAY
from tests.support.providers import (
    NO_SUCH_ADDRESS,
)


def webhook(desk, id, booking_id="1", days=5, **more):
    start = MONDAY + timedelta(days=days)
    event = GenericEvent(
        token=links.token(desk.database.settings, "book", desk.row(id)),
        booking_id=booking_id,
        start=start,
        end=start + timedelta(minutes=30),
        **more,
    )
    desk.do(booking_events.record, event.fact())
    desk.settle()
    return start


def decline_while_mail_is_held(desk, id):
    desk.do(faults.raise_fault, MAIL, "The login was refused.")
    desk.decide(id, "decline")
    desk.wait("20m")
    assert desk.get(id).stage is Stage.DECLINED


def undo_and_resume(desk, id):
    desk.do(verdicts.undo, id, by=desk.reviewer)
    desk.do(faults.resume, by=BY)
    desk.settle()
    return desk.get(id)


def test_undoing_a_decline_that_never_left_gives_the_interview_back(desk):
    id = booked(desk)
    start = desk.get(id).booking.start
    decline_while_mail_is_held(desk, id)

    now = undo_and_resume(desk, id)

    assert now.stage is Stage.BOOKED and now.booking.start == start
    assert desk.kinds(id) == ["receipt", "invite", "confirmation"]
    assert calendar(desk.mails(kind="interview")[-1])[0] == "REQUEST"


def test_if_its_slot_has_gone_meanwhile_the_applicant_is_asked_for_another(desk):
    id, other = desk.apply(people.INVITE), desk.apply(people.INVITE)
    start = free_slots(desk)[5]
    desk.do(self_service.book, id, start)
    desk.settle()
    decline_while_mail_is_held(desk, id)
    desk.do(self_service.book, other, start)

    assert undo_and_resume(desk, id).stage is Stage.INVITED
    assert "choose another time" in desk.mails(id, "cancellation")[0].text


def test_undoing_a_decline_stops_asking_to_cancel_the_outside_booking(desk):
    id = desk.apply(people.INVITE)
    webhook(desk, id)
    decline_while_mail_is_held(desk, id)

    assert undo_and_resume(desk, id).flags == []


def test_undoing_a_hire_whose_booking_was_cancelled_invites_again(desk):
    id = desk.apply(people.INVITE)
    webhook(desk, id)
    desk.decide(id, "hire")
    webhook(desk, id, cancelled=True)

    assert undo_and_resume(desk, id).stage is Stage.INVITED


def test_one_booking_id_under_several_tokens_books_each_applicant(desk):
    ids = [desk.apply(people.INVITE) for _ in range(3)]
    starts = [webhook(desk, id, days=days) for days, id in enumerate(ids[:2], start=5)]

    assert [desk.get(id).booking.start for id in ids[:2]] == starts
    desk.do(erasure.erase_application, ids[0], by=BY)
    assert webhook(desk, ids[2], days=9) == desk.get(ids[2]).booking.start


def test_an_interview_that_is_recorded_afterwards_sends_no_confirmation(desk):
    id = desk.apply(people.INVITE)

    desk.do(bookings.book_by_hand, id, desk.now - timedelta(hours=1), by=BY)
    desk.settle()

    assert (desk.get(id).stage, desk.kinds(id)) == ("booked", ["receipt", "invite"])


def test_filling_the_role_stops_an_invite_that_is_about_to_go(desk):
    id = desk.apply()
    desk.decide(id, "invite")
    seen = {
        application.id: application.revision
        for application in desk.ask(ending.owed_an_answer, "developer")
    }

    desk.do(ending.fill, "developer", seen, by=desk.reviewer)
    desk.wait("1h")

    assert desk.kinds(id) == ["receipt", "decline"]
    assert "has now been filled" in desk.mails(id)[-1].text


@pytest.mark.parametrize("verdict_after", ["47h", "60h"])
def test_a_long_undo_window_does_not_make_anyone_hear_late(desk, verdict_after):
    assert desk.put_role(timing={"undo_window": "24h"}).warnings == []
    id = desk.apply()
    desk.wait(verdict_after)

    desk.decide(id, "decline")
    desk.wait("2d")

    assert desk.mails(id)[1].at <= MONDAY + timedelta(days=3)
    assert "can miss the promised" in desk.put_role(timing={"undo_window": "2d"}).warnings[0]


def test_a_receipt_that_is_resent_late_promises_no_date_in_the_past(desk):
    id = desk.apply(settle=False)
    (receipt,) = desk.get(id).mails
    desk.send(receipt.id, NO_SUCH_ADDRESS)
    desk.decide(id, "decline")
    desk.wait("4d")

    desk.do(resending.resend, receipt.id, by=BY)
    desk.settle()

    assert "You will hear" not in desk.mails(id, "receipt")[0].text


def test_someone_who_withdrew_and_applies_again_is_pointed_out_until_reopened(desk):
    form = {"email": "ada@example.org", "cv": Upload("cv.txt", people.cv(people.REVIEW))}
    id = desk.apply(**form)
    desk.do(self_service.withdraw, id)
    assert desk.ask(attention) == []

    assert desk.apply(**form) == desk.apply(**form) == id

    assert [item.application_id for item in desk.ask(attention)] == [id]
    assert len(desk.get(id).submissions) == 1
    desk.do(interventions.reopen, id, by=BY)
    assert desk.ask(attention) == []
