"""A role's end, and what people do off the straight path."""

from datetime import timedelta

import pytest
from icalendar import Calendar

from shortlist.cv.upload import Upload
from shortlist.engine.durations import Duration
from shortlist.engine.errors import Conflict, Invalid, NotFound, Stale
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import availability, bookings, reminders
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.attention import attention
from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.role_changes import ending
from shortlist.hiring.self_service import self_service
from tests.support import people

BY = "Rita Reviewer"


def free_slots(desk):
    return desk.ask(lambda tx: list(availability.free_slots(tx, rows.role(tx, "developer"))))


def booked(desk):
    id = desk.apply(people.INVITE)
    desk.do(self_service.book, id, free_slots(desk)[0])
    desk.settle()
    return id


def calendar(mail):
    part = next(p for p in mail.message.walk() if p.get_content_type() == "text/calendar")
    read = Calendar.from_ical(part.get_content())
    (event,) = read.walk("VEVENT")
    return str(read["method"]), str(event["uid"]), int(event["sequence"]), event["dtstart"].dt


@pytest.mark.parametrize(
    ("start", "wait", "wording"),
    [
        (lambda desk: desk.apply(), "20d", "We have considered your application"),
        (lambda desk: desk.apply(people.INVITE), "1h", "go back on that invitation"),
        (lambda desk: desk.apply(people.INVITE), "3d", "and no time was booked"),
        (booked, "1h", "will not go ahead"),
        (booked, "3d", "Thank you for talking with us"),
    ],
    ids=["expired", "invited", "lapsed", "booked", "interviewed"],
)
def test_a_declines_wording_fits_how_far_the_person_got(desk, start, wait, wording):
    id = start(desk)
    desk.wait(wait)

    desk.decide(id, "decline")
    desk.wait("1h")

    assert wording in desk.mails(id, "decline")[0].text


def test_declining_someone_who_is_booked_frees_the_slot_in_both_calendars(desk):
    id = booked(desk)
    start = desk.get(id).booking.start
    assert start not in free_slots(desk)

    desk.decide(id, "decline")
    desk.wait("15m")

    assert desk.get(id).booking is None and start < free_slots(desk)[0] + timedelta(hours=1)
    assert calendar(desk.mails(id)[-1])[0] == calendar(desk.mails()[-1])[0] == "CANCEL"


def test_moving_a_booking_updates_the_one_calendar_event_on_both_sides(desk):
    id = booked(desk)
    first, later = desk.get(id).booking.start, free_slots(desk)[5]

    desk.do(self_service.book, id, later, "Asia/Tokyo")
    desk.settle()

    uid = f"{id}@shortlist"
    for side in (desk.mails(id, "confirmation"), desk.mails(kind="interview")):
        assert list(map(calendar, side)) == [("REQUEST", uid, 0, first), ("REQUEST", uid, 1, later)]
    assert "Asia/Tokyo" in desk.mails(id)[-1].text and first in free_slots(desk)


def test_two_people_never_get_one_slot(desk):
    taken = desk.get(booked(desk)).booking.start

    with pytest.raises(Conflict, match="no longer free"):
        desk.do(self_service.book, desk.apply(people.INVITE), taken)


def test_with_no_free_slot_the_reviewer_is_told_and_the_invite_does_not_lapse(desk):
    desk.put_role(interviews={"starts": "09:00", "ends": "09:10"})
    id = desk.apply(people.INVITE)

    desk.wait("5d")

    assert (desk.get(id).stage, desk.kinds(id)) == ("invited", ["receipt", "invite"])
    assert desk.mails(kind="no_free_slot")
    desk.put_role()
    desk.wait("3d")
    assert desk.kinds(id)[2:] == ["reminder", "lapse"]


def test_an_interview_that_has_passed_needs_a_person_until_the_hire(desk):
    id = booked(desk)
    assert desk.ask(attention) == []

    desk.wait("3d")

    assert "interview has passed" in desk.ask(attention)[0].why
    desk.decide(id, "hire")
    assert (desk.get(id).stage, desk.ask(attention)) == ("hired", [])


def test_closing_declines_nobody_and_refuses_new_applications(desk):
    id = desk.apply()

    desk.do(ending.close, "developer", by=BY)

    assert desk.get(id).stage == "review"
    with pytest.raises(Conflict, match="closed"):
        desk.apply()


def test_filling_leaves_out_whoever_changed_and_can_be_undone_within_the_window(desk):
    waiting, invited, changes = desk.apply(), desk.apply(people.INVITE), desk.apply()
    seen = {
        application.id: application.revision
        for application in desk.ask(ending.owed_an_answer, "developer")
    }
    desk.do(amendments.amend, changes, answers={"years": 9})

    batch = desk.do(ending.fill, "developer", seen, by=desk.reviewer)
    assert (sorted(batch.decided), batch.left_out) == (sorted([waiting, invited]), [changes])
    desk.do(ending.undo_fill, "developer", by=desk.reviewer)
    desk.wait("1h")

    assert [desk.get(id).stage for id in (waiting, invited)] == ["review", "invited"]
    assert desk.ask(rows.role, "developer").closed_at is None
    assert not [mail for mail in desk.sent if mail.kind == "decline"]


def test_after_an_extension_the_old_timer_does_nothing(desk):
    id = desk.apply(people.INVITE)
    desk.wait("47h")

    desk.do(interventions.extend, id, Duration("3d"), by=BY)
    desk.outage("2h")
    desk.do(reminders.lapse, id)

    assert desk.get(id).stage == "invited"
    desk.wait("3d")
    assert desk.kinds(id) == ["receipt", "invite", "reminder", "lapse"]


def test_a_reopened_application_gets_fresh_deadlines_and_its_own_mail(desk):
    id = desk.apply(people.INVITE)
    desk.wait("3d")

    desk.do(interventions.reopen, id, by=BY)
    desk.wait("47h")

    assert desk.get(id).stage == "invited"
    assert desk.kinds(id)[1:] == ["invite", "reminder", "lapse", "invite", "reminder"]
    assert len({mail.message["Message-ID"] for mail in desk.mails(id)}) == 6


def test_a_withdrawal_stops_a_decline_that_has_not_gone(desk):
    id = desk.apply()
    desk.decide(id, "decline")

    desk.do(interventions.withdraw, id, by="the applicant")
    desk.wait("30d")

    assert (desk.get(id).stage, desk.kinds(id)) == ("withdrawn", ["receipt", "withdrawal"])


def test_a_corrected_address_gets_the_invite_and_the_old_links_stop_working(desk):
    desk.put_role(reply_to="people@example.com")
    id = desk.apply(people.INVITE, email="ada@exmaple.org")
    old = desk.mails(id, "invite")[0].link("book").rpartition("/")[2]

    desk.do(amendments.correct_address, id, "ada@example.org", by=BY)
    desk.settle()

    (invite,) = desk.mails(id)
    assert (invite.to, invite.message["Reply-To"]) == ("ada@example.org", "people@example.com")
    for page in ("book", "status"):
        assert (
            desk.ask(rows.application_by_link, page, invite.link(page).rpartition("/")[2]).id == id
        )
    with pytest.raises(NotFound):
        desk.ask(rows.application_by_link, "book", old)


def test_a_new_cv_is_screened_again_and_makes_an_older_verdict_stale(desk):
    seen = desk.get(desk.apply(people.DECLINE))

    desk.do(amendments.amend, seen.id, cv=Upload("new.txt", people.cv(15)))
    desk.settle()

    now = desk.get(seen.id)
    assert (now.total, [score.total for score in now.earlier_scores]) == (15, [5])
    with pytest.raises(Stale):
        desk.do(
            verdicts.decide, now.id, by=desk.reviewer, decision="decline", revision=seen.revision
        )


def test_a_note_is_on_the_timeline_with_who_and_when_and_decides_nothing(desk):
    seen = desk.get(desk.apply())

    desk.do(interventions.add_note, seen.id, "Rang to ask about hours.", by=BY)

    note = desk.ask(timeline, seen.id).events[-1]
    assert (note.detail, note.by, note.at) == ("Rang to ask about hours.", BY, desk.now)
    assert desk.get(seen.id).revision == seen.revision


def test_a_promise_is_extended_only_by_telling_the_applicant_the_new_date(desk):
    id = desk.apply()
    promised = desk.get(id).promised_at

    desk.do(interventions.extend, id, Duration("2d"), by=BY)
    desk.wait("4d")

    assert desk.kinds(id) == ["receipt", "delay"]
    assert "by Saturday 9 January 2027 at 10:00" in desk.mails(id, "delay")[0].text
    assert desk.get(id).answered_at < desk.get(id).promised_at == promised


def test_a_hire_that_falls_through_is_reopened_in_silence_and_can_then_end(desk):
    id = booked(desk)
    desk.wait("3d")
    desk.decide(id, "hire")
    desk.wait("1d")
    mailed = desk.kinds(id)

    desk.do(interventions.reopen, id, by=BY)
    desk.settle()

    assert (desk.get(id).stage, desk.kinds(id)) == ("booked", mailed)
    assert desk.do(interventions.withdraw, id, by=BY).stage == "withdrawn"


@pytest.mark.parametrize(("days_ago", "why"), [(360, "Check the year"), (1, "still to come")])
def test_a_slip_of_the_date_does_not_replace_an_interview_that_is_to_come(desk, days_ago, why):
    id = booked(desk)
    start = desk.get(id).booking.start

    with pytest.raises(Invalid, match=why):
        desk.do(bookings.book_by_hand, id, desk.now - timedelta(days=days_ago), by=BY)

    assert desk.get(id).booking.start == start


def test_an_interview_that_a_reviewer_moves_stays_in_the_applicants_zone(desk):
    id = desk.apply(people.INVITE)
    desk.do(self_service.book, id, free_slots(desk)[0], "Asia/Tokyo")

    desk.do(bookings.book_by_hand, id, free_slots(desk)[5], by=BY)
    desk.settle()

    text = desk.mails(id)[-1].text
    assert "Asia/Tokyo" in text and "Thank you for choosing" not in text
