"""What PostgreSQL lets happen at once, and SQLite's one writer does not."""

import pytest
from sqlmodel import select

from shortlist.cv.reading import Reading
from shortlist.cv.upload import Upload
from shortlist.engine import installation, reviewers
from shortlist.engine.errors import Conflict, NotFound, Stale
from shortlist.engine.faults import MODEL
from shortlist.engine.mail import notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model.interface import Reply
from shortlist.hiring.admin.status import status
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import Decision
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import availability
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import digest
from shortlist.hiring.scoring import scoring, screening
from shortlist.hiring.self_service import self_service
from tests.production.racing import (
    BY,
    about_to_be_scored,
    application,
    erase,
    overlap,
    role,
    verdict,
)
from tests.support import people, providers
from tests.support.temporal import run

pytestmark = pytest.mark.postgresql


def test_one_application_sent_twice_at_once_is_kept_once_and_stays_out_of_the_log(desk, postgresql):
    (first, is_new), (second, is_also_new) = overlap(desk, application(), application())

    assert (first.id, is_new, is_also_new) == (second.id, True, False)
    desk.settle()
    assert desk.kinds(first.id) == ["receipt"]
    assert "sam@example.org" not in postgresql.log.read_text()


def test_of_two_people_who_choose_one_slot_the_second_is_told(desk):
    one, other = desk.apply(people.INVITE), desk.apply(people.INVITE)
    slot = desk.ask(lambda tx: next(availability.free_slots(tx, rows.role(tx, "developer"))))

    _, refusal = overlap(
        desk,
        lambda tx: self_service.book(tx, one, slot),
        lambda tx: self_service.book(tx, other, slot),
    )

    assert isinstance(refusal, Conflict)
    assert [desk.get(id).stage for id in (one, other)] == ["booked", "invited"]


def test_of_two_verdicts_at_once_the_second_is_stale(desk):
    id = desk.apply()

    _, refusal = overlap(
        desk, verdict(desk, id, Decision.INVITE), verdict(desk, id, Decision.DECLINE)
    )

    assert isinstance(refusal, Stale)
    assert [given.decision for given in desk.get(id).verdicts] == ["invite"]


@pytest.mark.parametrize("verdict_first", [True, False])
def test_a_verdict_that_meets_a_rubric_change_keeps_the_total_that_was_seen(desk, verdict_first):
    id = desk.apply(15)
    both = [verdict(desk, id, Decision.DECLINE), role(sixth=True)]

    overlap(desk, *(both if verdict_first else reversed(both)))

    desk.settle()
    shown = desk.get(id)
    assert (shown.stage, shown.total, shown.rubric_version) == ("declining", 15, 1)
    assert shown.verdicts[0].rubric_version == 1


def begin_scoring(tx, id):
    return scoring.begin(tx, id, scoring.masked_cv(tx, id), "claude-sonnet-5-6")


def test_a_cv_that_is_replaced_while_it_waits_for_the_model_is_not_scored(desk):
    id = about_to_be_scored(desk)
    old = desk.ask(scoring.masked_cv, id)
    desk.do(amendments.amend, id, cv=Upload("cv.txt", people.cv(15)))
    unread = desk.ask(scoring.masked_cv, id)
    desk.check(id)

    calls = [desk.do(scoring.begin, id, cv, "claude-sonnet-5-6") for cv in (old, unread)]

    assert calls == [None, None]
    desk.settle()
    assert desk.get(id).total == 15


@pytest.mark.parametrize(
    ("correct", "right"),
    [(amendments.correct_name, "Isaac Talbot"), (amendments.correct_address, "zak@it.org")],
)
def test_a_detail_that_is_corrected_while_the_cv_waits_for_the_model_is_masked(
    desk, correct, right
):
    cv = Upload("cv.txt", people.cv(15, "Isaac Talbot wrote the compiler, as zak@it.org"))
    desk.check(id := desk.apply(cv=cv, settle=False))
    outdated = desk.ask(scoring.masked_cv, id)

    desk.do(correct, id, right, by=BY)

    assert desk.do(scoring.begin, id, outdated, "claude-sonnet-5-6") is None
    assert right not in " ".join(desk.do(begin_scoring, id).request.lines)


def test_a_score_that_meets_a_rubric_change_does_not_invite_under_the_old_one(desk):
    id = about_to_be_scored(desk)
    call = desk.do(begin_scoring, id)
    desk.do(scoring.finish, call, run(providers.model(has_a_key=True).call(call.request.prompt)))

    overlap(desk, role(rubric={"invite_at": 24}), lambda tx: screening.route(tx, id))

    desk.settle()
    assert (desk.get(id).stage, desk.get(id).rubric_version) == ("review", 2)


def test_two_workers_cannot_both_claim_one_mail(desk):
    id = desk.apply(settle=False)
    mail, address = desk.get(id).mails[0].id, desk.get(id).email

    claims = overlap(desk, *[lambda tx: MAIL_SENDER.claim(tx, mail, address)] * 2)

    assert [claim is not None for claim in claims] == [True, False]


def test_a_step_that_is_late_for_an_erasure_writes_nothing(desk):
    id = about_to_be_scored(desk)
    call = desk.do(begin_scoring, id)

    receipt, refusal = overlap(desk, erase(id), lambda tx: scoring.finish(tx, call, Reply()))

    assert isinstance(refusal, NotFound)
    assert desk.do(erasure.sign_off, receipt.id)


def test_an_erasure_takes_what_a_step_was_just_writing(desk):
    id = about_to_be_scored(desk)

    _, receipt = overlap(desk, lambda tx: begin_scoring(tx, id), erase(id))

    assert receipt.rows["scoring_call"] == 1
    assert desk.do(erasure.sign_off, receipt.id)


def test_a_digest_that_is_written_during_an_erasure_leaves_that_person_out(desk):
    erased, _ = desk.apply(name="Erin Erased"), desk.apply(name="Kim Kept")
    desk.do(digest.queue_digest, "developer")
    mail = desk.ask(lambda tx: tx.exec(select(Mail.id).where(Mail.kind == MailKind.DIGEST)).one())

    _, claim = overlap(
        desk, erase(erased), lambda tx: MAIL_SENDER.claim(tx, mail, people.REVIEWER[1])
    )

    assert b"Kim Kept" in claim.message
    assert b"Erin Erased" not in claim.message


def test_a_resume_wakes_an_application_that_was_just_running_into_the_fault(desk):
    id = desk.apply(settle=False)
    desk.send(desk.get(id).mails[0].id)
    desk.do(faults.raise_fault, MODEL, "No credit.")
    read = desk.row(id).cv_id, Reading(tuple(people.cv_lines(15)))

    def check(tx):
        screening.check(tx, id, read)
        return application_state(tx, id)

    held, woken = overlap(desk, check, lambda tx: faults.resume(tx, by=BY))

    assert (held.step, woken) == (None, 1)


def test_whatever_is_made_twice_at_once_is_made_once(desk):
    def sign_in_mail(tx):
        return notices.mail_sign_in_link(tx, people.REVIEWER[1])

    def reviewer(tx):
        return reviewers.add(tx, "Noor New", "noor@example.com")

    made = overlap(desk, role(slug="designer"), role(slug="designer"))
    assert [preview.is_new for preview in made] == [True, False]
    assert overlap(desk, sign_in_mail, sign_in_mail) == (None, None)
    assert len(desk.ask(lambda tx: tx.exec(select(Mail.id)).all())) == 1
    assert isinstance(overlap(desk, reviewer, reviewer)[1], Conflict)


def test_a_sign_in_link_that_is_used_twice_at_once_works_once(desk):
    token = desk.do(reviewers.sign_in_link, desk.reviewer).rpartition("/")[2]

    _, refusal = overlap(desk, *[lambda tx: reviewers.sign_in(tx, token)] * 2)

    assert isinstance(refusal, NotFound)


def test_an_address_cannot_be_corrected_to_one_that_is_just_applying(desk):
    id = desk.apply()

    _, refusal = overlap(
        desk, application(), lambda tx: amendments.correct_address(tx, id, "sam@example.org", by=BY)
    )

    assert isinstance(refusal, Conflict)


def test_a_view_sees_one_moment(desk):
    id = desk.apply()

    with desk.database.read() as tx:
        installation.row(tx)
        desk.do(erase(id))
        assert status(tx).stages == {"review": 1}
