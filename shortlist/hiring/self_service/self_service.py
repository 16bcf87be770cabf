"""The actions that applicants take from their own links.

They must not learn of a verdict that can still be undone, and a refusal would tell them. So each
of these works just as it did before that verdict was given.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from shortlist.cv.upload import Upload
from shortlist.engine.erasures import Erasure
from shortlist.engine.errors import Conflict, Stale
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import Decision, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import bookings
from shortlist.hiring.interviews.bookings import APPLICANT
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.self_service.own_view import OwnView, own_view


def amend(
    tx: Tx,
    application_id: str,
    answers: Mapping[str, object],
    cv: Upload | None,
    person_only: bool = False,
) -> bool:
    """Whether anything changed. An unsent verdict on what was replaced goes back to a reviewer."""
    application, seen = _lock(tx, application_id)
    if not seen.can_amend:
        raise Conflict("This application can no longer be changed.")
    with tx.begin_nested() as attempt:
        if verdicts.undoable(tx, application):
            verdicts.take_back(tx, application.id, by=f"a change by {APPLICANT}")
        revision = application.revision
        amendments.amend(tx, application.id, answers=answers, cv=cv, person_only=person_only)
        changed = application.revision != revision
        if not changed:
            attempt.rollback()
    return changed


def withdraw(tx: Tx, application_id: str) -> None:
    application, seen = _lock(tx, application_id)
    if not seen.can_withdraw and application.stage is not Stage.WITHDRAWN:
        raise Conflict("This application has already ended.")
    if verdicts.undoable(tx, application) and not moves.allows(application, Move.WITHDRAW):
        verdicts.take_back(tx, application.id, by=f"a withdrawal by {APPLICANT}")
    interventions.withdraw(tx, application.id, by=APPLICANT)


def book(
    tx: Tx,
    application_id: str,
    start: datetime,
    timezone: str | None = None,
    shown: str | None = None,
) -> None:
    """Within an undo window the slot is kept: an undo confirms it, and a decline calls it off.

    `shown` is the id of the booking that their page showed, or empty if it showed none.
    """
    rows.lock_bookings(tx)
    application, seen = _lock(tx, application_id)
    if not seen.can_book:
        raise Conflict("A time can no longer be chosen here.")
    if not (seen.booking and seen.booking.start == start):
        _require_booking(seen, shown)
    with _verdict_set_aside(tx, application):
        bookings.take_slot(tx, application, start, timezone)


def cancel_booking(tx: Tx, application_id: str, shown: str | None = None) -> None:
    rows.lock_bookings(tx)
    application, seen = _lock(tx, application_id)
    if not seen.can_cancel:
        raise Conflict("There is no booking that can be cancelled here.")
    _require_booking(seen, shown)
    with _verdict_set_aside(tx, application):
        bookings.give_up_slot(tx, application, by=APPLICANT)


def erase(tx: Tx, application_id: str) -> Erasure | None:
    """None if a hold keeps it. The request then needs a reviewer's attention."""
    application = rows.application(tx, application_id)
    if application.held_at:
        moves.flag(rows.lock_application(tx, application.id), Flag.ERASURE_ASKED_FOR)
        events.record(tx, application, "erasure_asked_for", "A hold keeps it.", by=APPLICANT)
        return None
    return erasure.erase(tx, [application], by=APPLICANT)


def _lock(tx: Tx, application_id: str) -> tuple[ApplicationRow, OwnView]:
    application, _ = rows.lock_application_and_role(tx, application_id)
    return application, own_view(tx, application)


def _require_booking(seen: OwnView, shown: str | None) -> None:
    if shown not in (None, seen.booking.id if seen.booking else ""):
        raise Stale(
            "Your interview has changed since you opened that page, so nothing was done. "
            "This page shows it as it is now."
        )


@contextmanager
def _verdict_set_aside(tx: Tx, application: ApplicationRow) -> Iterator[None]:
    """No booking can change at an ending, but the applicant does not yet know of this one.

    A hire is given again afterwards. A decline is not: its mail was delayed past the undo window
    and would say nothing of this booking, so a reviewer must look again. Nor is an advance, which
    was given on the strength of the interview that is being changed.
    """
    hire = verdicts.latest(tx, application) if application.stage is Stage.HIRED else None
    unsent = verdicts.undoable(tx, application)
    is_advancing = unsent and unsent.decision is Decision.ADVANCE
    if hire or application.stage is Stage.DECLINED or is_advancing:
        verdicts.take_back(tx, application.id, by=f"a booking by {APPLICANT}")
    yield
    if hire:
        verdicts.give_again(tx, hire)
