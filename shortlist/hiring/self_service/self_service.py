"""The actions that applicants take from their own links.

They must not learn of a verdict that can still be undone, and a refusal would tell them. So each
of these works just as it did before that verdict was given.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from shortlist.cv.upload import Upload
from shortlist.engine.erasures import Erasure
from shortlist.engine.errors import Conflict, NotFound, Stale
from shortlist.engine.language.messages import translatable
from shortlist.engine.mail.notices import notify
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import attachments, events, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import WITH_AN_OFFER, Decision, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import bookings
from shortlist.hiring.interviews.bookings import APPLICANT
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, offers, undo_rule, verdicts
from shortlist.hiring.review.tables import OfferAnswer
from shortlist.hiring.self_service.own_view import OwnView, own_view
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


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
        raise Conflict(translatable("This application can no longer be changed."))
    with tx.begin_nested() as attempt:
        if undo_rule.undoable(tx, application):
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
        raise Conflict(translatable("This application has already ended."))
    if seen.offer and seen.stage is Stage.OFFERED:
        offers.answer(tx, application.id, seen.offer.id, OfferAnswer.DECLINED, by=APPLICANT)
        return
    if undo_rule.undoable(tx, application) and not moves.allows(application, Move.WITHDRAW):
        verdicts.take_back(tx, application.id, by=f"a withdrawal by {APPLICANT}")
    interventions.withdraw(tx, application.id, by=APPLICANT)


def answer_offer(
    tx: Tx, application_id: str, offer_id: str, given: OfferAnswer, reason: str = ""
) -> None:
    application, seen = _lock(tx, application_id)
    is_as_shown = seen.offer and seen.offer.id == offer_id and seen.offer.answer in (None, given)
    if not is_as_shown:
        raise Stale(
            translatable(
                "The offer has changed since you opened that page, so nothing was done. "
                "This page shows it as it is now."
            )
        )
    offers.answer(tx, application.id, offer_id, given, reason, by=APPLICANT)


def file_of_offer(tx: Tx, application: ApplicationRow, offer_id: str) -> tuple[str, bytes]:
    offer = own_view(tx, application).offer
    if offer is None or offer.id != offer_id or offer.file is None:
        raise NotFound(translatable("This link no longer works."))
    return offer.file.name, attachments.data_of(tx, application.id, offer.file.id)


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
        raise Conflict(translatable("A time can no longer be chosen here."))
    if not (seen.booking and seen.booking.start == start):
        _require_booking(seen, shown)
    with _verdict_set_aside(tx, application):
        bookings.take_slot(tx, application, start, timezone)


def cancel_booking(tx: Tx, application_id: str, shown: str | None = None) -> None:
    rows.lock_bookings(tx)
    application, seen = _lock(tx, application_id)
    if not seen.can_cancel:
        raise Conflict(translatable("There is no booking that can be cancelled here."))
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
    receipt = erasure.erase(tx, [application], by=APPLICANT)
    if application.stage in (*WITH_AN_OFFER, Stage.HIRED):
        # The team counts on this person, who would otherwise just vanish from the board.
        role, is_hired = application.role, application.stage is Stage.HIRED
        for colleague in access.those_who_may(tx, Right.DECIDE, role):
            notify(tx, MailKind.OFFER_OFF, receipt.id, to=colleague, role=role, accepted=is_hired)
    return receipt


def _lock(tx: Tx, application_id: str) -> tuple[ApplicationRow, OwnView]:
    application, _ = rows.lock_application_and_role(tx, application_id)
    return application, own_view(tx, application)


def _require_booking(seen: OwnView, shown: str | None) -> None:
    if shown not in (None, seen.booking.id if seen.booking else ""):
        raise Stale(
            translatable(
                "Your interview has changed since you opened that page, so nothing was done. "
                "This page shows it as it is now."
            )
        )


@contextmanager
def _verdict_set_aside(tx: Tx, application: ApplicationRow) -> Iterator[None]:
    """No booking can change at an ending, but the applicant does not yet know of this one.

    A hire or an offer is given again afterwards. A decline is not: its mail was delayed past the
    undo window and would say nothing of this booking, so a reviewer must look again. Nor is an
    advance, which was given on the strength of the interview that is being changed.
    """
    unsent = undo_rule.undoable(tx, application)
    stands = unsent if application.stage in (*WITH_AN_OFFER, Stage.HIRED) else None
    is_advancing = unsent and unsent.decision is Decision.ADVANCE
    if stands or application.stage is Stage.DECLINED or is_advancing:
        verdicts.take_back(tx, application.id, by=f"a booking by {APPLICANT}")
    yield
    if stands:
        verdicts.give_again(tx, stands)
