"""Gives and undoes verdicts, and acts when none comes in time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shortlist.engine import idempotent
from shortlist.engine.errors import Conflict, Invalid, NotFound
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, events, ledger, moves, rows
from shortlist.hiring.applications.deadlines import Deadline, is_due
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import (
    UNDECIDED,
    Decision,
    Move,
    Stage,
)
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import availability, bookings, calendar_updates, rounds
from shortlist.hiring.review import standing_offer, undo_rule
from shortlist.hiring.review.tables import Offer, Verdict
from shortlist.hiring.scoring import rescoring
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.search import index
from shortlist.hiring.team import access


def decide(
    tx: Tx,
    application_id: str,
    *,
    by: Reviewer,
    decision: Decision,
    revision: int,
    note: str = "",
    total: int | None = None,
    paragraph: str = "",
) -> ApplicationRow:
    application, role = rows.lock_application_and_role(tx, application_id)
    moves.require_revision(application, revision)
    if decision is Decision.OFFER:
        raise Invalid({"decision": "An offer needs its terms. Use its own page or route."})
    if paragraph and decision is Decision.HIRE:
        raise Invalid({"paragraph": "No mail goes with a hire. Clear this, and write to them."})
    if decision is Decision.HIRE and _has_an_offer(tx, application):
        why = "They have an offer. Undo any verdict that is waiting, and record their answer."
        raise Conflict(why, application_id=application.id)
    if total is not None:
        if (scale := tx.get(Score, application.score_id or 0) or role.file.rubric) is None:
            raise Invalid({"total": "This role has no rubric, so it has no totals."})
        if not 0 <= total <= scale.out_of:
            raise Invalid({"total": f"Give a total from 0 to {scale.out_of}."})
    give(tx, application, decision, by, note=note, paragraph=paragraph or None, total=total)
    return application


def give(
    tx: Tx, application: ApplicationRow, decision: Decision, by: Reviewer, **columns: Any
) -> None:
    """For a locked application, with its role shared. `columns` are the verdict's."""
    role = rows.role(tx, application.role)
    # An earlier verdict is taken back if its mail would go to someone who is now hired, or would
    # invite them to a role that is now filled.
    displaces = [Stage.INVITING] if columns.get("role_filled") else []
    displaces += [Stage.INVITING, Stage.DECLINING] if decision is Decision.HIRE else []
    if displaced := undo_rule.latest(tx, application) if application.stage in displaces else None:
        take_back(tx, application.id, by=by.name)
        tx.flush()
    columns = {"at": tx.now, "displaced_id": displaced.id if displaced else None} | columns
    verdict = Verdict(
        application_id=application.id,
        decision=decision,
        reviewer_id=by.id,
        by=by.name,
        stage_before=application.stage,
        route=application.route,
        rubric_version=application.rubric_version,
        scored_total=application.total,
        **columns,
    )
    if verdict.total is not None:
        verdict.rubric_version = verdict.rubric_version or role.rubric_version
    # So that the rows of a whole batch are written together.
    with tx.no_autoflush:
        moves.make(tx, application, Move(decision))
    if decision is Decision.ADVANCE:
        rounds.begin_next(application)
    tx.add(verdict)
    application.undo_until = role.file.timing.undo_window.after(tx.now)
    events.record(tx, application, decision, verdict.note, by=by.name, signal=Signal.VERDICT)
    index.keep_note(tx, application.id, verdict.note, by=by.name)


@dataclass
class Batch:
    decided: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # Changed or erased since they were seen.


def decline_all(
    tx: Tx, seen: Mapping[str, int], *, by: Reviewer, role_filled: bool = False
) -> Batch:
    """`seen` maps each application's id to the revision that the reviewer saw."""

    def decline(application: ApplicationRow, revision: int) -> None:
        moves.require_revision(application, revision)
        give(tx, application, Decision.DECLINE, by, role_filled=role_filled)

    return _each(tx, seen, by, decline)


def give_again(tx: Tx, verdict: Verdict) -> None:
    """Restores a verdict that was taken back only to make way for something else."""
    application, role = rows.lock_application_and_role(tx, verdict.application_id)
    kept = ["note", "paragraph", "total", "offer_id"]
    if verdict.role_filled:
        # It stays a part of its fill, which is known by its time, and goes if that was undone.
        if verdict.at not in (role.filled_at, *role.earlier_fills):
            return
        kept += ["role_filled", "at", "displaced_id"]
    said = {name: getattr(verdict, name) for name in kept}
    give(tx, application, verdict.decision, tx.get_one(Reviewer, verdict.reviewer_id), **said)


def undo(
    tx: Tx, application_id: str, *, by: Reviewer, revision: int | None = None
) -> ApplicationRow:
    """With the `revision` that the reviewer saw, a verdict that was given since is left alone."""
    rows.lock_bookings(tx)  # An interview that the verdict called off may come back.
    application, _ = rows.lock_application_and_role(tx, application_id)
    # Where no verdict can be undone at all, `take_back` has the more useful refusal.
    if (
        revision is not None
        and revision != application.revision
        and undo_rule.undoable(tx, application)
    ):
        moves.require_revision(application, revision)
    undo_latest(tx, application, by=by.name)
    return application


def undo_latest(tx: Tx, application: ApplicationRow, *, by: str) -> None:
    """Also gives again any verdict that it had displaced. Lock the bookings first."""
    if displaced_id := take_back(tx, application.id, by=by).displaced_id:
        give_again(tx, tx.get_one(Verdict, displaced_id))


def undo_all(tx: Tx, seen: Mapping[str, int], *, by: Reviewer) -> Batch:
    rows.lock_bookings(tx)
    return _each(tx, seen, by, lambda one, revision: undo(tx, one.id, by=by, revision=revision))


def take_back(tx: Tx, application_id: str, *, by: str) -> Verdict:
    application, role = rows.lock_application_and_role(tx, application_id)
    if (verdict := undo_rule.undoable(tx, application)) is None:
        raise Conflict(undo_rule.why_not(tx, application), application_id=application.id)
    verdict.undone_by, verdict.undone_at = by, tx.now
    application.undo_until = None
    moves.take_back(tx, application, verdict.stage_before)
    if verdict.decision is Decision.ADVANCE:
        rounds.go_back(tx, application)
    if unsent := tx.get(Mail, verdict.mail_id or ""):
        # The stage alone would not stop a replacement's mail, since it goes back to `offered`.
        idempotent.cancel(tx, unsent)
        unsent.dealt_with = True
    bookings.put_back(tx, application, unsent)
    ledger.revive(tx, application, cancelled_since=verdict.at)
    standing_offer.send_offer_after_all(tx, application)
    if application.stage in UNDECIDED:
        rescoring.catch_up(tx, application, role)
    detail = f"Took back “{verdict.decision}”."
    events.record(tx, application, "undo", detail, by=by, signal=Signal.VERDICT)
    bookings.follow(tx, application, by=by)
    return verdict


def end_undo_window(tx: Tx, application_id: str) -> ApplicationRow:
    """Queues the verdict's mail. This is the only place where a decline is first queued."""
    application = rows.lock_application(tx, application_id)
    verdict = undo_rule.latest(tx, application)
    if verdict is None or not is_due(tx, application, Deadline.UNDO):
        return application
    details: dict[str, Any] = {"by": verdict.by}
    if verdict.paragraph:
        details["text"] = verdict.paragraph
    wording = _wording(tx, application, verdict)
    moves.make(tx, application, Move.END_UNDO_WINDOW)
    # A verdict on one imported person is as deliberate as releasing them all.
    moves.flag(application, Flag.NOT_RELEASED, False)
    if verdict.decision.invites:
        deadlines.stop_invite(application)
        mail = ledger.queue(tx, application, MailKind.INVITE, **details)
    elif verdict.offer_id:
        details |= {"offer_id": verdict.offer_id, "file": tx.get_one(Offer, verdict.offer_id).file}
        details["replaces"] = _takes_an_offer_back(tx, verdict)
        mail = ledger.queue(tx, application, MailKind.OFFER, **details)
    else:
        details |= calendar_updates.call_off(tx, application) | {"wording": wording}
        if verdict.stage_before is Stage.LAPSED:
            details["lapsed"] = True
        mail = ledger.queue(tx, application, MailKind.DECLINE, **details)
    verdict.mail_id = mail.id
    if verdict.decision is not Decision.DECLINE:
        # A booking may have come during the window. Its confirmation then replaces the invite.
        bookings.follow(tx, application, by=verdict.by)
    return application


def _has_an_offer(tx: Tx, application: ApplicationRow) -> bool:
    """Also while its withdrawal can be undone."""
    verdict = undo_rule.undoable(tx, application)
    return Stage.OFFERED in (application.stage, verdict and verdict.stage_before)


def _each(
    tx: Tx, seen: Mapping[str, int], by: Reviewer, act: Callable[[ApplicationRow, int], object]
) -> Batch:
    batch = Batch()
    rows.share_roles_of(tx, list(seen))
    theirs = rows.lock_applications(tx, access.visible(tx, by, list(seen)))
    for application_id, revision in sorted(seen.items()):
        try:
            if application_id not in theirs:
                raise NotFound
            act(theirs[application_id], revision)
        except (Conflict, NotFound):
            batch.left_out.append(application_id)
        else:
            batch.decided.append(application_id)
    return batch


def _wording(tx: Tx, application: ApplicationRow, verdict: Verdict) -> str:
    """Fits a decline to how far the person got."""
    if _takes_an_offer_back(tx, verdict):
        return "decline_after_offer"
    if verdict.role_filled:
        return "role_filled"
    if verdict.stage_before not in UNDECIDED and availability.was_interviewed(tx, application):
        return "decline_after_interview"
    was_told = application.invited_at or application.round > 1
    was_invited = verdict.stage_before in (Stage.INVITED, Stage.BOOKED) and was_told
    return "decline_after_invite" if was_invited else "decline"


def _takes_an_offer_back(tx: Tx, verdict: Verdict) -> bool:
    """Not if its mail never left, since they would then not know what was meant."""
    return verdict.stage_before is Stage.OFFERED and standing_offer.was_sent_an_offer(
        tx, verdict.application_id
    )


def note_delay(tx: Tx, application_id: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if is_due(tx, application, Deadline.DELAY_NOTE):
        if is_due(tx, application, Deadline.EXPIRY):
            return expire(tx, application_id)
        # The note promises the expiry's date, since a mail goes then even if nobody decides.
        application.delay_note_at, application.due_at = None, application.expires_at
        ledger.queue(tx, application, MailKind.DELAY)
    return application


def expire(tx: Tx, application_id: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if is_due(tx, application, Deadline.EXPIRY):
        moves.make(tx, application, Move.EXPIRE)
        ledger.queue(tx, application, MailKind.EXPIRY)
        detail = "Nobody gave a verdict in time. This is not a decline."
        events.record(tx, application, "expired", detail)
    return application
