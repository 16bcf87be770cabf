"""An action does what its page said that it would, and no more."""

from datetime import timedelta

import pytest
from icalendar import Calendar

from shortlist.engine.errors import Conflict, Stale
from shortlist.hiring.applications import links, rows
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.intake import amendments, applying
from shortlist.hiring.interviews import booking_events
from shortlist.hiring.interviews.facts import BookingFact, BookingStatus, Source
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.attention import attention
from shortlist.hiring.role_changes import ending
from shortlist.hiring.self_service import self_service
from tests.hiring.pages import scene
from tests.support import people
from tests.support.providers import (
    NO_SUCH_ADDRESS,
    TRY_LATER,
)
from tests.support.visitor import Visitor

BY = "Rita Reviewer"


def fill(desk, *ids):
    seen = {id: desk.get(id).revision for id in ids}
    desk.do(ending.fill, "developer", seen, by=desk.reviewer)
    return desk.ask(rows.role, "developer").filled_at


def event_in(mail):
    part = next(p for p in mail.message.walk() if p.get_content_type() == "text/calendar")
    return Calendar.from_ical(part.get_content()).events[0]


def fail_next_mail(desk, id, refusal):
    desk.send(desk.ask(application_state, id).mail.id, refusal)


@pytest.mark.parametrize("scored_first", [True, False])
def test_a_release_sends_receipts_and_leaves_invites_to_a_person(desk, scored_first):
    id = desk.apply(people.INVITE, imported_by=BY, settle=scored_first)
    desk.do(applying.release_import, "developer", by=BY)
    desk.wait("1h")
    assert (desk.get(id).stage, desk.get(id).route) == ("review", "invite")
    assert desk.kinds(id) == ["receipt"]


def test_nobody_is_released_into_a_role_that_is_filled(desk):
    id = desk.apply(imported_by=BY)
    fill(desk)
    with pytest.raises(Conflict, match="filled"):
        desk.do(applying.release_import, "developer", by=BY)
    desk.settle()
    assert desk.kinds(id) == []


@pytest.mark.parametrize("withdraws_first", [False, True])
def test_erasure_takes_an_interview_out_of_the_host_s_calendar(desk, withdraws_first):
    id = scene.booked(desk, name="Ada Okafor", email="ada@example.org")
    if withdraws_first:
        desk.do(self_service.withdraw, id)
    desk.do(self_service.erase, id)
    desk.settle()

    booked, cancelled = desk.mails()
    was, now = event_in(booked), event_in(cancelled)
    assert (now["uid"], now.start, now["status"]) == (was["uid"], was.start, "CANCELLED")
    assert now["sequence"] > was["sequence"]
    assert not {"Ada", "Okafor", "ada@"} & {*(cancelled.text + now.to_ical().decode()).split()}


def test_erasure_repeats_no_cancellation_and_cancels_no_past_interview(desk):
    told, past = scene.booked(desk), scene.booked(desk)
    desk.do(self_service.withdraw, told)
    desk.settle()
    desk.do(erasure.erase_application, told, by=BY)
    desk.wait("5d")
    desk.do(erasure.erase_application, past, by=BY)
    desk.settle()
    assert desk.mails(kind="interview_off") == []


def test_erasure_tells_the_host_of_a_booking_that_only_its_service_can_cancel(desk):
    id, start = desk.apply(people.INVITE), desk.now + timedelta(days=2)
    token = links.token(desk.database.settings, "book", desk.row(id))
    fact = BookingFact(Source.CALCOM, "b1", BookingStatus.CONFIRMED, start, start, token)
    desk.do(booking_events.record, fact)
    desk.do(erasure.erase_application, id, by=BY)
    desk.settle()
    (mail,) = desk.mails()
    assert "Wednesday 6 January 2027 at 10:00" in mail.text
    assert "cancel it in the booking service" in mail.text


def test_undoing_a_fill_gives_back_only_the_invite_that_the_fill_took(desk):
    invited, thought_better_of = desk.apply(), desk.apply()
    desk.decide(invited, "invite", note="Strong.")
    desk.decide(thought_better_of, "invite")
    desk.do(verdicts.undo, thought_better_of, by=desk.reviewer)
    fill(desk, invited, thought_better_of)
    desk.do(ending.undo_fill, "developer", by=desk.reviewer)
    desk.wait("1h")
    assert (desk.kinds(invited), desk.get(invited).verdicts[-1].note) == (
        ["receipt", "invite"],
        "Strong.",
    )
    assert desk.get(thought_better_of).stage == "review"


def test_undoing_a_second_fill_leaves_the_first_in_force(desk):
    first, second = desk.apply(), desk.apply()
    filled_at = fill(desk, first)
    desk.wait("1m")
    fill(desk, second)
    with pytest.raises(Stale):
        desk.do(ending.undo_fill, "developer", by=desk.reviewer, filled_at=filled_at)

    desk.do(ending.undo_fill, "developer", by=desk.reviewer)
    assert [desk.get(id).stage for id in (first, second)] == ["declining", "review"]
    assert desk.ask(rows.role, "developer").filled_at == filled_at

    desk.do(ending.undo_fill, "developer", by=desk.reviewer)
    role = desk.ask(rows.role, "developer")
    assert (desk.get(first).stage, role.filled_at, role.closed_at) == ("review", None, None)


def test_filling_offers_to_keep_the_hire_s_record(desk):
    id, rita = desk.apply(), Visitor(desk.database).sign_in(desk.reviewer)
    rita.open(f"/app/applications/{id}").press("Hire")
    rita.open("/app/roles/developer/fill").press("Mark the role", {f"keep.{id}": "yes"})
    assert (desk.get(id).hold.reason, desk.get(id).hold.by) == ("Hired.", BY)


@pytest.mark.parametrize(
    ("total", "verdict", "wait", "stage"),
    [
        (people.REVIEW, None, "1s", "review"),
        (people.REVIEW, None, "15d", "expired"),
        (people.REVIEW, "invite", "1s", "inviting"),
        (people.REVIEW, "decline", "1s", "declining"),
        (people.INVITE, None, "1s", "invited"),
        (people.INVITE, None, "3d", "lapsed"),
    ],
)
def test_a_hire_from_any_open_stage_gets_no_more_mail(desk, total, verdict, wait, stage):
    id = desk.apply(total)
    if verdict:
        desk.decide(id, verdict)
    desk.wait(wait)
    before = desk.kinds(id)
    assert desk.get(id).stage == stage
    desk.decide(id, "hire")
    desk.wait("20d")
    assert (desk.get(id).stage, desk.kinds(id)) == ("hired", before)

    desk.do(interventions.reopen, id, by=BY)
    assert (desk.get(id).stage, desk.get(id).booking) == ("review", None)


def test_a_time_chosen_just_after_a_hire_is_confirmed_and_the_hire_stands(desk):
    id = desk.apply(people.INVITE)
    desk.decide(id, "hire")
    desk.do(self_service.book, id, slot := scene.first_slot(desk))
    desk.wait("1h")
    assert (desk.get(id).stage, desk.get(id).booking.start) == ("hired", slot)
    assert desk.kinds(id) == ["receipt", "invite", "confirmation"]


def test_a_refused_mail_whose_verdict_was_given_again_cannot_be_resent(desk):
    id = desk.apply()
    desk.decide(id, "decline")
    desk.outage("16m")
    desk.do(verdicts.end_undo_window, id)
    fail_next_mail(desk, id, NO_SUCH_ADDRESS)
    refused = desk.get(id).mails[-1]
    desk.do(verdicts.undo, id, by=desk.reviewer)
    assert desk.ask(attention) == []
    desk.decide(id, "decline")
    desk.wait("16m")

    with pytest.raises(Conflict):
        desk.do(resending.resend, refused.id, by=BY)
    assert (desk.ask(attention), desk.kinds(id)) == ([], ["receipt", "decline"])


def test_an_undo_after_a_corrected_address_revives_no_second_receipt(desk):
    id = desk.apply(settle=False)
    fail_next_mail(desk, id, TRY_LATER)
    desk.decide(id, "decline")
    desk.do(amendments.correct_address, id, "right@example.org", by=BY)
    desk.do(verdicts.undo, id, by=desk.reviewer)
    desk.wait("1h")
    assert [(mail.to, mail.kind) for mail in desk.sent] == [("right@example.org", "receipt")]


@pytest.mark.parametrize("decision", ["invite", "decline"])
def test_undoing_a_hire_gives_back_the_verdict_that_it_took_back(desk, decision):
    id = desk.apply()
    desk.decide(id, decision)
    desk.decide(id, "hire")
    desk.do(verdicts.undo, id, by=desk.reviewer)
    desk.wait("1h")
    assert desk.kinds(id) == ["receipt", decision]


def test_a_fills_decline_that_a_hire_took_back_returns_as_a_part_of_that_fill(desk):
    told, spared = desk.apply(), desk.apply()
    for id in (told, spared):
        fill(desk, id)
        desk.wait("1m")
        desk.decide(id, "hire")
        desk.do(verdicts.undo, id, by=desk.reviewer)

    assert desk.do(ending.undo_fill, "developer", by=desk.reviewer).decided == [spared]
    desk.wait("1h")

    assert desk.get(spared).stage == "review"
    assert "filled" in desk.mails(told, "decline")[0].text


def test_undoing_a_hire_brings_back_no_decline_of_a_fill_that_was_undone(desk):
    id = desk.apply()
    fill(desk, id)
    desk.decide(id, "hire")
    desk.do(ending.undo_fill, "developer", by=desk.reviewer)

    desk.do(verdicts.undo, id, by=desk.reviewer)

    assert desk.get(id).stage == "review"
