"""Creating, changing, closing and filling a role."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlmodel import col, select

from shortlist.errors import Conflict, Stale
from shortlist.operations import bookings, faults, rescoring, retention, role_warnings, verdicts
from shortlist.screening import rubric, rules
from shortlist.screening.role_file import RoleFile
from shortlist.screening.stages import OWED_AN_ANSWER, Decision, Stage
from shortlist.store import events, rows
from shortlist.store.database import Tx
from shortlist.store.tables import Event, Reviewer, Role, RubricVersion, Subject, Thread, Verdict


class Preview(rescoring.Estimate):
    is_new: bool
    rubric_version: int  # As it will be.
    changes: list[str]
    warnings: list[str]
    needs_confirming: bool  # It makes a rubric version, screens someone again, mails or erases.


def preview(tx: Tx, file: RoleFile) -> Preview:
    role = tx.get(Role, file.slug)
    return _preview(tx, role, file, rescoring.touched_by(tx, role, file) if role else [])


def apply(tx: Tx, file: RoleFile, *, by: str) -> Preview:
    """Makes the change, and returns what it set in motion."""
    if rows.add_if_new(tx, Role(slug=file.slug, file=file, created_at=tx.now)):
        made = _preview(tx, None, file, [])
        tx.add(RubricVersion(role=file.slug, version=1, rubric=file.rubric, at=tx.now, by=by))
        events.announce(tx, Subject.ROLE, file.slug, "role_created", by=by)
        return made

    role = rows.lock_role(tx, file.slug)
    if file.spend_cap_usd != role.file.spend_cap_usd:
        faults.resume(tx, by=by, scope=faults.cap_of(role.slug))
    touched = rescoring.touched_by(tx, role, file, lock=True)
    made = _preview(tx, role, file, touched)
    if not made.changes:
        return made
    is_new_version = made.rubric_version != role.rubric_version
    if is_new_version:
        tx.add(
            RubricVersion(
                role=role.slug,
                version=made.rubric_version,
                rubric=file.rubric,
                at=tx.now,
                by=by,
                rescore_count=made.rescore_count,
                max_cost_usd=made.max_cost_usd,
            )
        )
    else:
        # New rules can bring people to a first score under the version that stands.
        tx.get_one(
            RubricVersion, (role.slug, role.rubric_version)
        ).max_cost_usd += made.max_cost_usd
    if file.interviews.place != role.file.interviews.place:
        bookings.tell_of_new_place(tx, role, by=by)
    role.file, role.rubric_version = file, made.rubric_version
    for thread in touched:
        rescoring.start(
            tx, thread, by=by, paid_by_version=made.rubric_version if made.max_cost_usd else None
        )
    events.announce(tx, Subject.ROLE, role.slug, "role_changed", " ".join(made.changes), by=by)
    return made


def close(tx: Tx, slug: str, *, by: str) -> Role:
    """Stops intake and starts the retention clock. Declines nobody."""
    role = rows.lock_role(tx, slug)
    if role.closed_at is None:
        role.closed_at = tx.now
        events.announce(tx, Subject.ROLE, slug, "role_closed", by=by)
    return role


def reopen(tx: Tx, slug: str, *, by: str) -> Role:
    role = rows.lock_role(tx, slug)
    if role.closed_at is not None:
        role.closed_at = role.filled_at = role.warned_of = None
        events.announce(tx, Subject.ROLE, slug, "role_reopened", by=by)
    return role


def owed_an_answer(tx: Tx, slug: str) -> list[Thread]:
    """Whom filling the role would decline."""
    rows.role(tx, slug)
    owed = select(Thread).where(Thread.role == slug, col(Thread.stage).in_(OWED_AN_ANSWER))
    return list(tx.exec(owed.order_by(col(Thread.applied_at), col(Thread.id))))


def fill(
    tx: Tx, slug: str, seen: Mapping[str, int], *, by: Reviewer, keep: Collection[str] = ()
) -> verdicts.Batch:
    """Closes the role, and declines those whom the reviewer saw and who have not changed since.

    The hires in `keep` are held, since closing the role starts the clock for their erasure.
    """
    rows.lock_diary(tx)  # An undo needs it, and it comes before the role.
    role = close(tx, slug, by=by.name)
    role.filled_at = tx.now
    listed = select(Thread).where(Thread.role == slug, col(Thread.id).in_(seen))
    own = {}
    for thread in tx.exec(listed.order_by(col(Thread.id)).with_for_update()).all():
        own[thread.id] = seen[thread.id]
        # Left in its undo window, this invite would go for a role that is filled.
        if thread.stage is Stage.INVITING and thread.revision == seen[thread.id]:
            if invite := verdicts.latest(tx, thread):
                invite.role_filled = True
            own[thread.id] = verdicts.undo(tx, thread.id, by=by).revision
    batch = verdicts.decline_all(tx, own, by=by, role_filled=True)
    batch.left_out += [one for one in seen if one not in own]
    hired = select(Thread.id).where(Thread.role == slug, Thread.stage == Stage.HIRED)
    for application_id in tx.exec(hired.where(col(Thread.id).in_(keep))).all():
        retention.hold(tx, application_id, "Hired.", by=by.name)
    detail = f"{len(batch.decided)} declined."
    events.announce(tx, Subject.ROLE, slug, "role_filled", detail, by=by.name)
    return batch


def undo_fill(
    tx: Tx, slug: str, *, by: Reviewer, filled_at: datetime | None = None
) -> verdicts.Batch:
    """Takes back the latest fill: each decline whose mail has not gone, and the closing.

    With the `filled_at` that the reviewer saw, a later fill is left alone.
    """
    rows.lock_diary(tx)
    role = rows.lock_role(tx, slug)
    if role.filled_at is None:
        raise Conflict("This role is not marked as filled.")
    if filled_at not in (None, role.filled_at):
        raise Stale("The role has changed since you looked. Nothing was done.")
    of_a_fill = select(Verdict).join(Thread).where(Thread.role == slug, Verdict.role_filled)
    taken_back = of_a_fill.where(Verdict.decision == Decision.INVITE)
    invites = {
        invite.application_id: invite
        for invite in tx.exec(taken_back.where(Verdict.undone_at == role.filled_at))
    }
    declined = of_a_fill.where(Verdict.at == role.filled_at, col(Verdict.undone_at).is_(None))
    batch = verdicts.Batch()
    for verdict in tx.exec(declined.order_by(col(Thread.id))).all():
        thread = rows.lock_thread(tx, verdict.application_id)
        if verdicts.undoable(tx, thread) is not verdict:
            batch.left_out.append(thread.id)
            continue
        batch.decided.append(verdicts.undo(tx, thread.id, by=by).id)
        if invite := invites.get(thread.id):
            verdicts.give_again(tx, invite)
    if batch.left_out and not batch.decided:
        raise Conflict("The declines have already gone. You can still reopen the role.")
    events.announce(tx, Subject.ROLE, slug, "fill_undone", by=by.name)
    undone_at, role.filled_at = role.filled_at, _fill_in_force(tx, slug)
    # A role that was closed or filled before this fill goes back to that.
    if role.filled_at is None and role.closed_at == undone_at:
        reopen(tx, slug, by=by.name)
    return batch


def _fill_in_force(tx: Tx, slug: str) -> datetime | None:
    history = select(Event).where(Event.subject == Subject.ROLE, Event.subject_id == slug)
    fills: list[datetime] = []
    for event in tx.exec(history.order_by(col(Event.id))):
        match event.kind:
            case "role_filled":
                fills.append(event.at)
            case "fill_undone":
                fills = fills[:-1]
            case "role_reopened":
                fills = []
    return fills[-1] if fills else None


def _preview(tx: Tx, role: Role | None, file: RoleFile, touched: list[Thread]) -> Preview:
    is_new_version = role is not None and role.file.rubric != file.rubric
    warnings, reaches_applicants = role_warnings.warnings(tx, role, file)
    return Preview(
        **dict(rescoring.estimate(tx, touched, file)),
        is_new=role is None,
        rubric_version=role.rubric_version + is_new_version if role else 1,
        changes=_changes(role.file, file) if role else [],
        warnings=warnings,
        needs_confirming=is_new_version or bool(touched) or reaches_applicants,
    )


def _changes(old: RoleFile, new: RoleFile) -> list[str]:
    others = [k for k, value in new if k not in ("rubric", "rules") and value != getattr(old, k)]
    return [
        *rubric.differences(old.rubric, new.rubric),
        *rules.differences(old.rules, new.rules),
        *(f"Changes {key}." for key in others),
    ]
