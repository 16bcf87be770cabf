"""Closing a role, filling it, and taking either back."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from sqlmodel import col, select

from shortlist.engine import outbox
from shortlist.engine.errors import Conflict, Stale
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.stages import OWED_AN_ANSWER, WITH_AN_OFFER, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.retention import holds
from shortlist.hiring.review import undo_rule, verdicts
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.roles.tables import Role


def close(tx: Tx, slug: str, *, by: str) -> Role:
    """Stops intake and starts the retention clock. Declines nobody."""
    role = rows.lock_role(tx, slug)
    if role.closed_at is None:
        role.closed_at = tx.now
        outbox.announce(tx, Subject.ROLE, slug, "role_closed", by=by)
    return role


def reopen(tx: Tx, slug: str, *, by: str) -> int:
    """Returns how many declines it took back, which would have said that the role is filled."""
    rows.lock_bookings(tx)
    role = rows.lock_role(tx, slug)
    if role.closed_at is None:
        return 0
    taken_back = _take_back(tx, slug, [*role.earlier_fills, *filter(None, [role.filled_at])], by)
    role.closed_at = role.filled_at = role.warned_of = None
    role.earlier_fills = []
    outbox.announce(tx, Subject.ROLE, slug, "role_reopened", by=by)
    return len(taken_back.decided)


def declined_by_undone_fill(tx: Tx, slug: str) -> set[str]:
    """Who was chosen for a fill that was undone in the last day, so that the choice is not lost."""
    given = select(Verdict.at, Verdict.application_id).join(ApplicationRow)
    is_recent = col(Verdict.undone_at) > tx.now - timedelta(days=1)
    undone = given.where(ApplicationRow.role == slug, Verdict.role_filled, is_recent)
    found = tx.exec(undone.order_by(col(Verdict.at).desc())).all()
    return {application_id for at, application_id in found if at == found[0][0]}


def owed_an_answer(tx: Tx, slug: str) -> list[ApplicationRow]:
    """Whom filling the role would decline. Someone with an open offer must be named as well."""
    rows.role(tx, slug)
    owed = rows.of_role(slug, rows.at_stage(OWED_AN_ANSWER), ~rows.at_stage(WITH_AN_OFFER))
    return list(tx.exec(owed.order_by(rows.APPLIED_AT, rows.ID)))


def with_an_offer(tx: Tx, slug: str) -> list[ApplicationRow]:
    return list(tx.exec(rows.of_role(slug, rows.at_stage(WITH_AN_OFFER)).order_by(rows.ID)))


def require_fill(tx: Tx, slug: str, seen: datetime | None) -> None:
    """Refuses a page from before another fill. No revision changes for those whom that spared."""
    rows.lock_bookings(tx)
    if rows.lock_role(tx, slug).filled_at != seen:
        raise Stale("The role has changed since you looked. Nothing was done.")


def fill(
    tx: Tx, slug: str, seen: Mapping[str, int], *, by: Reviewer, keep: Collection[str] = ()
) -> verdicts.Batch:
    """Closes the role, and declines those whom the reviewer saw and who have not changed since.

    The hires in `keep` are held, since closing the role starts the clock for their erasure.
    """
    rows.lock_bookings(tx)  # An undo needs it, and it comes before the role.
    role = close(tx, slug, by=by.name)
    role.earlier_fills = [*role.earlier_fills, *filter(None, [role.filled_at])]
    role.filled_at = tx.now
    of_role = select(rows.ID).where(ApplicationRow.role == slug)
    own = {id: seen[id] for id in tx.exec(of_role.where(rows.ID.in_(seen)))}
    batch = verdicts.decline_all(tx, own, by=by, role_filled=True)
    batch.left_out += [one for one in seen if one not in own]
    hired = of_role.where(ApplicationRow.stage == Stage.HIRED, rows.ID.in_(keep))
    for application_id in tx.exec(hired).all():
        holds.hold(tx, application_id, "Hired.", by=by.name)
    detail = f"{len(batch.decided)} declined."
    outbox.announce(tx, Subject.ROLE, slug, "role_filled", detail, by=by.name)
    return batch


def undo_fill(
    tx: Tx, slug: str, *, by: Reviewer, filled_at: datetime | None = None
) -> verdicts.Batch:
    """Takes back the latest fill: each decline whose mail has not gone, and the closing.

    With the `filled_at` that the reviewer saw, a later fill is left alone.
    """
    rows.lock_bookings(tx)
    role = rows.lock_role(tx, slug)
    if role.filled_at is None:
        raise Conflict("This role is not marked as filled.")
    require_fill(tx, slug, filled_at or role.filled_at)
    batch = _take_back(tx, slug, [role.filled_at], by.name)
    if batch.left_out and not batch.decided:
        raise Conflict("The declines have already gone. You can still reopen the role.")
    outbox.announce(tx, Subject.ROLE, slug, "fill_undone", by=by.name)
    undone_at, role.filled_at = role.filled_at, max(role.earlier_fills, default=None)
    role.earlier_fills = role.earlier_fills[:-1]
    # A role that was closed or filled before this fill goes back to that.
    if role.filled_at is None and role.closed_at == undone_at:
        reopen(tx, slug, by=by.name)
    return batch


def _take_back(tx: Tx, slug: str, fills: list[datetime], by: str) -> verdicts.Batch:
    declined = select(Verdict).join(ApplicationRow).where(ApplicationRow.role == slug)
    declined = declined.where(Verdict.role_filled)
    declined = declined.where(col(Verdict.at).in_(fills), col(Verdict.undone_at).is_(None))
    batch = verdicts.Batch()
    for verdict in tx.exec(declined.order_by(col(ApplicationRow.id))).all():
        application = rows.lock_application(tx, verdict.application_id)
        if undo_rule.undoable(tx, application) is verdict:
            verdicts.undo_latest(tx, application, by=by)
            batch.decided.append(application.id)
        else:
            batch.left_out.append(application.id)
    return batch
