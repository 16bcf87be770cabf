"""On PostgreSQL, changes that take several locks never wait for each other in a circle."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlmodel import select

from shortlist.engine import outbox
from shortlist.engine.errors import Refused
from shortlist.engine.faults import MODEL
from shortlist.engine.outbox import Event
from shortlist.hiring.admin.recovery import retry_all
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake import amendments, applying
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import verdicts
from tests.production.racing import (
    BY,
    about_to_be_scored,
    application,
    overlap,
    role,
)
from tests.support.model import error

pytestmark = pytest.mark.postgresql


def test_a_resume_and_a_step_that_meets_the_same_fault_do_not_deadlock(desk):
    id = about_to_be_scored(desk)
    desk.do(faults.raise_fault, MODEL, "No credit.")

    _, woken = overlap(
        desk,
        lambda tx: rows.lock_application(tx, id),
        lambda tx: faults.resume(tx, by=BY),
        then=lambda tx: faults.raise_fault(tx, MODEL, "No credit."),
    )

    assert woken == 1


def test_retrying_everything_and_a_score_that_holds_the_role_do_not_deadlock(desk):
    desk.on_score = lambda _: error(413)
    id = desk.apply()

    _, retried = overlap(
        desk,
        lambda tx: rows.lock_role(tx, "developer"),
        lambda tx: retry_all(tx, by=BY),
        then=lambda tx: rows.lock_application(tx, id),
    )

    assert retried.scores == 1


@pytest.mark.long
def test_no_mix_of_changes_deadlocks(desk):
    desk.put_role(slug="designer")
    slugs = ("developer", "designer")
    for n in range(16):
        desk.do(application(f"person{n // 2}@example.org", slugs[n % 2]))
    desk.settle()

    def one_change(dice):
        applications = desk.ask(lambda tx: tx.exec(select(ApplicationRow)).all())
        one, slug, seen = (
            dice.choice(applications),
            dice.choice(slugs),
            {t.id: t.revision for t in applications},
        )
        email = f"person{dice.randrange(12)}@example.org"
        changes = [
            application(email, slug),
            application(email, slug),
            role(slug=slug, rubric={"invite_at": dice.randrange(16, 25)}),
            role(slug=slug, spend_cap_usd=dice.randrange(100, 200)),
            lambda tx: verdicts.decline_all(tx, seen, by=desk.reviewer),
            lambda tx: verdicts.undo(tx, one.id, by=desk.reviewer),
            lambda tx: len(applications) > 12 and erasure.erase_address(tx, email, by=BY),
            lambda tx: amendments.correct_address(tx, one.id, email, by=BY),
            lambda tx: applying.release_import(tx, slug, by=BY),
            lambda tx: (
                rows.lock_application(tx, one.id),
                faults.raise_fault(tx, f"cap/{slug}", ""),
            ),
            lambda tx: faults.resume(tx, by=BY),
            lambda tx: outbox.mark_delivered(tx, tx.exec(select(Event.id)).all()),
        ]
        with suppress(Refused):
            desk.do(dice.choice(changes))

    with ThreadPoolExecutor(6) as pool:
        changes = [pool.submit(one_change, random.Random(seed)) for seed in range(120)]

    assert [change.exception() for change in changes if change.exception()] == []
