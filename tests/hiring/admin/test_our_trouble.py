"""Our trouble never costs an applicant, and a reviewer's is never hidden."""

import tracemalloc
from datetime import timedelta

import pytest

from benchmarks.copies import copy_application
from shortlist.engine import installation
from shortlist.engine.errors import Conflict
from shortlist.engine.mail import notices
from shortlist.hiring.admin.status import status
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.privacy import purge
from shortlist.hiring.retention.dates import retention_of
from shortlist.hiring.review import digest
from shortlist.hiring.review.attention import attention
from shortlist.hiring.role_changes import ending
from tests.hiring.applications.test_exceptions import booked
from tests.support import people
from tests.support.providers import (
    MAILBOX_IS_FULL,
    NO_SUCH_ADDRESS,
)

DAY = timedelta(days=1)


def invited(desk):
    id = desk.apply(people.INVITE)
    desk.wait("15m")
    return id


def refuse_the_reviewer(desk, failure=NO_SUCH_ADDRESS):
    desk.on_send = lambda to: failure if to == people.REVIEWER[1] else None


@pytest.mark.parametrize("word", [resending.resend, resending.dismiss])
def test_nobody_lapses_on_a_reminder_that_did_not_leave(desk, word):
    id = invited(desk)
    desk.on_send = lambda _: NO_SUCH_ADDRESS

    desk.wait("9d")

    assert desk.get(id).stage == "invited"
    desk.on_send = lambda _: None
    desk.do(word, desk.ask(attention)[0].mail_id, by="Rita")
    desk.settle()
    assert desk.row(id).lapse_at == desk.now + DAY


def test_someone_whose_deadline_passed_while_we_were_down_gets_their_time_again(desk):
    id = invited(desk)
    desk.wait("30h")

    desk.outage("20h")
    desk.settle()

    assert (desk.get(id).stage, desk.row(id).lapse_at) == ("invited", desk.now + DAY)
    desk.wait("1d")
    assert desk.kinds(id) == ["receipt", "invite", "reminder", "lapse"]


def test_nobody_lapses_until_we_have_been_back_for_as_long_as_we_were_down(desk):
    id = invited(desk)
    desk.wait("45h")
    desk.do(installation.note_round)
    desk.now = desk.row(id).lapse_at - timedelta(seconds=3)
    back_at, down_for = desk.now, desk.now - desk.ask(installation.row).worker_seen_at
    desk.do(installation.sign_on), desk.do(installation.note_round)

    desk.wait("3s")

    assert (desk.get(id).stage, desk.row(id).lapse_at) == ("invited", back_at + down_for)


def test_a_reviewers_full_mailbox_delays_none_of_the_applicants_mail(desk):
    refuse_the_reviewer(desk, MAILBOX_IS_FULL)

    id = booked(desk)

    assert desk.kinds(id) == ["receipt", "invite", "confirmation"]
    assert (desk.mails(kind="interview"), desk.ask(status).awaiting_send) == ([], 1)


def test_a_failed_notice_needs_attention_until_it_is_resent_or_another_follows(desk):
    desk.apply()
    refuse_the_reviewer(desk)
    for _ in range(2):
        desk.do(digest.queue_digest, "developer")
        desk.wait("1d")

    (item,) = desk.ask(attention)
    assert (item.action, desk.ask(status).failed_mail) == ("resend_notice", 1)
    why = "was not sent. The mail server refused the address (550)."
    assert item.why == f"The digest mail to {people.REVIEWER[1]} {why}"

    refuse_the_reviewer(desk, None)
    desk.do(notices.resend, item.mail_id)
    with pytest.raises(Conflict):
        desk.do(notices.resend, item.mail_id)
    desk.settle()
    assert (len(desk.mails(kind="digest")), desk.ask(attention)) == (1, [])


def test_a_role_does_not_count_as_warned_of_erasure_until_a_warning_has_left(desk):
    def warn_at():
        return desk.ask(lambda tx: retention_of(tx, rows.role(tx, "developer"))).warn_at

    desk.decide(desk.apply(), "decline")
    desk.wait("1h")
    desk.do(ending.close, "developer", by="Rita")
    desk.now = warn_at()
    refuse_the_reviewer(desk)

    desk.do(purge.warn, "developer")
    desk.settle()

    assert "warning of erasure" in desk.ask(attention)[0].why
    assert warn_at() == desk.now + DAY
    refuse_the_reviewer(desk, None)
    desk.now = warn_at()
    desk.do(purge.warn, "developer")
    desk.settle()
    assert (warn_at(), len(desk.mails(kind="retention")), desk.ask(attention)) == (None, 1, [])


def test_someone_left_invited_beside_a_standing_booking_is_confirmed_and_not_reminded(desk):
    id = booked(desk)

    def as_it_was_stored(tx):
        application = rows.application(tx, id)
        application.stage, application.booking_id, application.remind_at = (
            Stage.INVITED,
            None,
            tx.now,
        )

    desk.do(as_it_was_stored)
    desk.settle()

    assert (desk.get(id).stage, desk.mails(id, "reminder")) == ("booked", [])


def test_restarts_after_a_day_down_do_not_add_the_time_that_we_were_up(desk):
    desk.do(installation.note_round)
    desk.outage("1d")
    desk.do(installation.sign_on), desk.do(installation.note_round)
    desk.outage("20h")
    desk.do(lambda tx: setattr(installation.row(tx), "worker_seen_at", tx.now))

    desk.outage("1m")
    desk.do(installation.sign_on), desk.do(installation.note_round)

    assert desk.ask(installation.latest_downtime) == (desk.now, timedelta(hours=4, minutes=1))


@pytest.mark.both_engines
def test_a_digest_of_a_crowd_does_not_hold_all_their_rows_at_once(desk):
    desk.do(copy_application, desk.apply(), 1499)

    tracemalloc.start()
    try:
        summary = desk.ask(lambda tx: digest.digest(tx, rows.role(tx, "developer")))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert summary.headline == "1500 waiting" and peak < 15e6
