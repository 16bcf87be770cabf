"""What PostgreSQL lets happen at once, and SQLite's one writer does not."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, timedelta

import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError
from sqlmodel import select

from shortlist.cv.reading import Reading
from shortlist.cv.upload import Upload
from shortlist.engine import installation, outbox, reviewers
from shortlist.engine.errors import Conflict, Invalid, NotFound, Refused, Stale
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.faults import MODEL
from shortlist.engine.installation import Installation
from shortlist.engine.mail import notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Event
from shortlist.engine.settings import Settings
from shortlist.engine.store import database
from shortlist.engine.store.database import Database
from shortlist.hiring.intake import amendments, applying
from shortlist.hiring.interviews import diary
from shortlist.hiring.letters.delivery import POST
from shortlist.hiring.operating.recovery import retry_all
from shortlist.hiring.operating.status import status
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import digest, interventions, verdicts
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring import scoring, screening
from shortlist.hiring.scoring.scorer import Outcome
from shortlist.hiring.self_service import self_service
from shortlist.hiring.threads import faults, rows
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import Decision
from shortlist.hiring.threads.state import thread_state
from shortlist.hiring.threads.tables import Thread
from tests.support import people
from tests.support.waiting import until

pytestmark = pytest.mark.postgresql
BY = "Rita Reviewer"


def overlap(desk, first, second, then=lambda tx: None):
    """`second` gets as far as it can while `first` is uncommitted. Returns both outcomes."""
    waiting = text(
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    with ThreadPoolExecutor() as pool:
        with desk.database.write() as tx:
            result = first(tx)
            tx.flush()
            other = pool.submit(desk.do, second)
            until(lambda: other.done() or desk.ask(lambda tx: tx.connection().scalar(waiting)))
            then(tx)
        return result, other.exception() or other.result()


def application(email="sam@example.org", role="developer"):
    cv = Upload("cv.txt", people.cv(15))
    form = {"name": "Sam Same", "email": email, "answers": people.ANSWERS, "cv": cv}
    return lambda tx: applying.apply(tx, role, **form)


def role(**changes):
    return lambda tx: editing.apply(tx, role_file.from_fields(people.role(**changes)), by=BY)


def verdict(desk, id, decision):
    given = {"by": desk.reviewer, "decision": decision, "revision": desk.thread(id).revision}
    return lambda tx: verdicts.decide(tx, id, **given)


def erase(id):
    return lambda tx: erasure.erase_application(tx, id, by=BY)


def about_to_be_scored(desk, total=people.INVITE):
    id = desk.apply(total, settle=False)
    desk.check(id)
    return id


def test_one_application_sent_twice_at_once_is_kept_once_and_stays_out_of_the_log(desk, postgresql):
    (first, is_new), (second, is_also_new) = overlap(desk, application(), application())

    assert (first.id, is_new, is_also_new) == (second.id, True, False)
    desk.settle()
    assert desk.kinds(first.id) == ["receipt"]
    assert "sam@example.org" not in postgresql.log.read_text()


def test_of_two_people_who_choose_one_slot_the_second_is_told(desk):
    one, other = desk.apply(people.INVITE), desk.apply(people.INVITE)
    slot = desk.ask(lambda tx: next(diary.free_slots(tx, rows.role(tx, "developer"))))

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


def test_a_score_that_meets_a_rubric_change_does_not_invite_under_the_old_one(desk):
    id = about_to_be_scored(desk)
    desk.finish_score(desk.begin_score(id))

    overlap(desk, role(rubric={"invite_at": 24}), lambda tx: screening.route(tx, id))

    desk.settle()
    assert (desk.get(id).stage, desk.get(id).rubric_version) == ("review", 2)


def test_two_workers_cannot_both_claim_one_mail(desk):
    id = desk.apply(settle=False)
    mail, address = desk.get(id).mails[0].id, desk.get(id).email

    claims = overlap(desk, *[lambda tx: POST.claim(tx, mail, address)] * 2)

    assert [claim is not None for claim in claims] == [True, False]


def test_a_step_that_is_late_for_an_erasure_writes_nothing(desk):
    id = about_to_be_scored(desk)
    call = desk.do(scoring.begin, id, "claude-sonnet-5-6")

    receipt, refusal = overlap(desk, erase(id), lambda tx: scoring.finish(tx, call, Outcome()))

    assert isinstance(refusal, NotFound)
    assert desk.do(erasure.sign_off, receipt.id)


def test_an_erasure_takes_what_a_step_was_just_writing(desk):
    id = about_to_be_scored(desk)

    _, receipt = overlap(desk, lambda tx: scoring.begin(tx, id, "claude-sonnet-5-6"), erase(id))

    assert receipt.rows["scoring_call"] == 1
    assert desk.do(erasure.sign_off, receipt.id)


def test_a_digest_that_is_written_during_an_erasure_leaves_that_person_out(desk):
    erased, _ = desk.apply(name="Erin Erased"), desk.apply(name="Kim Kept")
    desk.do(digest.queue_digest, "developer")
    mail = desk.ask(lambda tx: tx.exec(select(Mail.id).where(Mail.kind == MailKind.DIGEST)).one())

    _, claim = overlap(desk, erase(erased), lambda tx: POST.claim(tx, mail, people.REVIEWER[1]))

    assert b"Kim Kept" in claim.message
    assert b"Erin Erased" not in claim.message


def test_a_resume_wakes_a_thread_that_was_just_running_into_the_fault(desk):
    id = desk.apply(settle=False)
    desk.send(desk.get(id).mails[0].id)
    desk.do(faults.raise_fault, MODEL, "No credit.")
    read = desk.thread(id).cv_id, Reading(tuple(people.cv_lines(15)))

    def check(tx):
        screening.check(tx, id, read)
        return thread_state(tx, id)

    held, woken = overlap(desk, check, lambda tx: faults.resume(tx, by=BY))

    assert (held.step, woken) == (None, 1)


def test_a_resume_and_a_step_that_meets_the_same_fault_do_not_deadlock(desk):
    id = about_to_be_scored(desk)
    desk.do(faults.raise_fault, MODEL, "No credit.")

    _, woken = overlap(
        desk,
        lambda tx: rows.lock_thread(tx, id),
        lambda tx: faults.resume(tx, by=BY),
        then=lambda tx: faults.raise_fault(tx, MODEL, "No credit."),
    )

    assert woken == 1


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
    token = desk.ask(reviewers.sign_in_link, desk.reviewer).rpartition("/")[2]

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


@pytest.mark.long
def test_no_mix_of_changes_deadlocks(desk):
    desk.put_role(slug="designer")
    slugs = ("developer", "designer")
    for n in range(16):
        desk.do(application(f"person{n // 2}@example.org", slugs[n % 2]))
    desk.settle()

    def one_change(dice):
        threads = desk.ask(lambda tx: tx.exec(select(Thread)).all())
        one, slug, seen = (
            dice.choice(threads),
            dice.choice(slugs),
            {t.id: t.revision for t in threads},
        )
        email = f"person{dice.randrange(12)}@example.org"
        changes = [
            application(email, slug),
            application(email, slug),
            role(slug=slug, rubric={"invite_at": dice.randrange(16, 25)}),
            role(slug=slug, spend_cap_usd=dice.randrange(100, 200)),
            lambda tx: verdicts.decline_all(tx, seen, by=desk.reviewer),
            lambda tx: verdicts.undo(tx, one.id, by=desk.reviewer),
            lambda tx: len(threads) > 12 and erasure.erase_address(tx, email, by=BY),
            lambda tx: amendments.correct_address(tx, one.id, email, by=BY),
            lambda tx: applying.release_import(tx, slug, by=BY),
            lambda tx: (rows.lock_thread(tx, one.id), faults.raise_fault(tx, f"cap/{slug}", "")),
            lambda tx: faults.resume(tx, by=BY),
            lambda tx: outbox.mark_delivered(tx, tx.exec(select(Event.id)).all()),
        ]
        with suppress(Refused):
            desk.do(dice.choice(changes))

    with ThreadPoolExecutor(6) as pool:
        changes = [pool.submit(one_change, random.Random(seed)) for seed in range(120)]

    assert [change.exception() for change in changes if change.exception()] == []


def test_processes_that_start_together_migrate_once(tmp_path, database_url):
    together = threading.Barrier(4)

    def start(host):
        settings = Settings(data_dir=tmp_path / str(host), database_url=database_url)
        with closing(Database(settings)) as opened:
            together.wait()
            opened.migrate()
            with opened.read() as tx:
                return tx.exec(select(Installation.name)).one()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


def test_a_process_that_freezes_loses_its_locks_and_sees_an_outage(make_desk, monkeypatch):
    desk = make_desk()
    id = desk.apply()
    monkeypatch.setattr(database, "LONGEST_FREEZE", "1s")

    with closing(Database(desk.database.settings)) as frozen:
        with pytest.raises(OperationalError), frozen.write() as tx:
            rows.lock_thread(tx, id)
            desk.decide(id, "invite")
            interventions.withdraw(tx, id, by=BY)
        with frozen.read() as tx:
            assert rows.thread(tx, id).stage == "inviting"


def test_instants_come_back_in_utc_whatever_the_servers_zone(desk):
    id = desk.apply()

    instants = [desk.get(id).applied_at, desk.ask(status).oldest_undelivered_at]

    assert [(at, at.tzinfo) for at in instants] == [(desk.now, UTC)] * 2
    assert desk.get(id).promised_at == desk.now + timedelta(days=3)


def test_a_value_that_postgresql_cannot_hold_is_refused_as_bad_input(desk):
    with pytest.raises(Invalid):
        desk.ask(rows.thread, "a\0b")
    with pytest.raises(Invalid):
        desk.ask(lambda tx: tx.exec(select(Thread).offset(10**30)).all())
    for years in ("nan", float("inf"), "1\0"):
        with pytest.raises(Invalid, match="years"):
            desk.apply(answers={"years": years})
    cv = Upload("c\0v.txt", people.cv(15) + b"\nA NUL \0 in a line of a CV")
    assert desk.get(desk.apply(cv=cv, answers={"salary": 10**12})).stage == "review"


def test_retrying_everything_and_a_score_that_holds_the_role_do_not_deadlock(desk):
    desk.on_score = lambda _: Failure(Kind.PERMANENT, "Refused.")
    id = desk.apply()

    _, retried = overlap(
        desk,
        lambda tx: rows.lock_role(tx, "developer"),
        lambda tx: retry_all(tx, by=BY),
        then=lambda tx: rows.lock_thread(tx, id),
    )

    assert retried.scores == 1
