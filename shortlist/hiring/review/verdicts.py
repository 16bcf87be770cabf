"""A named person's verdict: giving it, taking it back, and ending its undo window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import col, select

from shortlist.engine.errors import Conflict, Invalid, NotFound
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import SendStatus
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.interviews import bookings, diary, rounds
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.scoring import rescoring
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.search import index
from shortlist.hiring.team import access
from shortlist.hiring.threads import clocks, events, ledger, moves, rows
from shortlist.hiring.threads.clocks import Clock, is_due
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import IN_UNDO_WINDOW, UNDECIDED, Decision, Move, Stage, undoes
from shortlist.hiring.threads.tables import Thread


def decide(
    tx: Tx,
    application_id: str,
    *,
    by: Reviewer,
    decision: Decision,
    revision: int,
    note: str = "",
    total: int | None = None,
    role_filled: bool = False,
    paragraph: str = "",
) -> Thread:
    thread, role = rows.lock_thread_and_role(tx, application_id)
    moves.require_revision(thread, revision)
    if paragraph and decision is Decision.HIRE:
        raise Invalid({"paragraph": "No mail goes with a hire. Clear this, and write to them."})
    # An earlier verdict that is still in its undo window is taken back. Otherwise its mail would
    # go to someone who is now hired, or would invite someone to a role that is now filled.
    must_yield = decision is Decision.HIRE or (role_filled and thread.stage is Stage.INVITING)
    displaced = latest(tx, thread) if must_yield and thread.stage in IN_UNDO_WINDOW else None
    if displaced:
        take_back(tx, thread.id, by=by.name)
    if total is not None:
        out_of = (tx.get(Score, thread.score_id or 0) or role.file.rubric).out_of
        if not 0 <= total <= out_of:
            raise Invalid({"total": f"Give a total from 0 to {out_of}."})
    verdict = Verdict(
        application_id=thread.id,
        decision=decision,
        reviewer_id=by.id,
        by=by.name,
        at=tx.now,
        note=note,
        paragraph=paragraph or None,
        total=total,
        role_filled=role_filled,
        stage_before=thread.stage,
        route=thread.route,
        rubric_version=thread.rubric_version or (None if total is None else role.rubric_version),
        scored_total=thread.total,
        displaced_id=displaced.id if displaced else None,
    )
    moves.make(tx, thread, Move(decision))
    if decision is Decision.ADVANCE:
        rounds.begin_next(thread)
    tx.add(verdict)
    thread.undo_until = role.file.timing.undo_window.after(tx.now)
    events.record(tx, thread, decision, note, by=by.name, signal=Signal.VERDICT)
    index.keep_note(tx, thread.id, note, by=by.name)
    return thread


@dataclass
class Batch:
    decided: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # Changed or erased since they were seen.


def decline_all(
    tx: Tx, seen: Mapping[str, int], *, by: Reviewer, role_filled: bool = False
) -> Batch:
    """`seen` maps each application's id to the revision that the reviewer saw."""

    def decline(id: str, revision: int) -> Thread:
        return decide(
            tx, id, by=by, decision=Decision.DECLINE, revision=revision, role_filled=role_filled
        )

    return _each(tx, seen, by, decline)


def give_again(tx: Tx, verdict: Verdict) -> Thread:
    """Restores a verdict that was taken back only to make way for something else."""
    return decide(
        tx,
        verdict.application_id,
        by=tx.get_one(Reviewer, verdict.reviewer_id),
        decision=verdict.decision,
        revision=rows.lock_thread(tx, verdict.application_id).revision,
        note=verdict.note,
        paragraph=verdict.paragraph or "",
        total=verdict.total,
    )


def undo(tx: Tx, application_id: str, *, by: Reviewer, revision: int | None = None) -> Thread:
    """With the `revision` that the reviewer saw, a verdict that was given since is left alone."""
    rows.lock_diary(tx)  # An interview that the verdict called off may come back.
    thread, _ = rows.lock_thread_and_role(tx, application_id)
    # Where no verdict can be undone at all, `take_back` has the more useful refusal.
    if revision is not None and undoable(tx, thread):
        moves.require_revision(thread, revision)
    undo_latest(tx, thread, by=by.name)
    return thread


def undo_latest(tx: Tx, thread: Thread, *, by: str) -> None:
    """Also gives again any verdict that it had displaced. Lock the diary first."""
    verdict = latest(tx, thread)
    take_back(tx, thread.id, by=by)
    if verdict and verdict.displaced_id:
        give_again(tx, tx.get_one(Verdict, verdict.displaced_id))


def undo_all(tx: Tx, seen: Mapping[str, int], *, by: Reviewer) -> Batch:
    rows.lock_diary(tx)
    return _each(tx, seen, by, lambda id, revision: undo(tx, id, by=by, revision=revision))


def take_back(tx: Tx, application_id: str, *, by: str) -> Thread:
    thread, role = rows.lock_thread_and_role(tx, application_id)
    if (verdict := undoable(tx, thread)) is None:
        raise Conflict(_why_no_undo(tx, thread), application_id=thread.id)
    verdict.undone_by, verdict.undone_at = by, tx.now
    thread.undo_until = None
    moves.take_back(tx, thread, verdict)
    if verdict.decision is Decision.ADVANCE:
        rounds.go_back(tx, thread)
    if unsent := tx.get(Mail, verdict.mail_id or ""):
        unsent.dealt_with = True
    bookings.put_back(tx, thread, unsent)
    ledger.revive(tx, thread, cancelled_since=verdict.at)
    if thread.stage in UNDECIDED:
        rescoring.catch_up(tx, thread, role)
    events.record(
        tx, thread, "undo", f"Took back “{verdict.decision}”.", by=by, signal=Signal.VERDICT
    )
    bookings.follow(tx, thread, by=by)
    return thread


def end_undo_window(tx: Tx, application_id: str) -> Thread:
    """Queues the verdict's mail. This is the only place where a decline is first queued."""
    thread = rows.lock_thread(tx, application_id)
    verdict = latest(tx, thread)
    if verdict is None or not is_due(tx, thread, Clock.UNDO):
        return thread
    details: dict[str, Any] = {"by": verdict.by}
    if verdict.paragraph:
        details["text"] = verdict.paragraph
    wording = _wording(tx, thread, verdict)
    moves.make(tx, thread, Move.END_UNDO_WINDOW)
    # A verdict on one imported person is as deliberate as releasing them all.
    moves.flag(thread, Flag.NOT_RELEASED, False)
    if verdict.decision.invites:
        clocks.stop_invite(thread)
        mail = ledger.queue(tx, thread, MailKind.INVITE, **details)
    else:
        details |= diary.call_off(tx, thread) | {"wording": wording}
        if verdict.stage_before is Stage.LAPSED:
            details["lapsed"] = True
        mail = ledger.queue(tx, thread, MailKind.DECLINE, **details)
    verdict.mail_id = mail.id
    if verdict.decision.invites:
        # A booking may have come during the window. Its confirmation then replaces the invite.
        bookings.follow(tx, thread, by=verdict.by)
    return thread


def latest(tx: Tx, thread: Thread) -> Verdict | None:
    given = select(Verdict).where(Verdict.application_id == thread.id)
    return tx.exec(given.order_by(col(Verdict.id).desc()).limit(1)).first()


def undoable(tx: Tx, thread: Thread) -> Verdict | None:
    """The verdict, if any, of which the applicant has not been told."""
    verdict = latest(tx, thread)
    return verdict if verdict and can_undo(tx, thread, verdict) else None


def can_undo(tx: Tx, thread: Thread, verdict: Verdict) -> bool:
    if verdict.undone_at or not undoes(verdict.decision, verdict.stage_before, thread.stage):
        return False
    if verdict.decision is Decision.HIRE:
        return thread.undo_until is not None and tx.now < thread.undo_until
    if thread.stage in IN_UNDO_WINDOW:
        return True
    # Though the invite itself never left, a booking and its cancellation have told them.
    if verdict.decision.invites and thread.invited_at:
        return False
    mail = tx.get(Mail, verdict.mail_id or "")
    if mail is None or mail.in_doubt_since or mail.dealt_with:
        return False
    return mail.status in (SendStatus.PENDING, SendStatus.FAILED)


def _each(
    tx: Tx, seen: Mapping[str, int], by: Reviewer, act: Callable[[str, int], object]
) -> Batch:
    batch = Batch()
    rows.share_roles_of(tx, list(seen))
    theirs = access.visible(tx, by, list(seen))
    for application_id, revision in sorted(seen.items()):
        try:
            if application_id not in theirs:
                raise NotFound
            act(application_id, revision)
        except (Conflict, NotFound):
            batch.left_out.append(application_id)
        else:
            batch.decided.append(application_id)
    return batch


def _why_no_undo(tx: Tx, thread: Thread) -> str:
    verdict = latest(tx, thread)
    if verdict is None or verdict.undone_at:
        return "There is no verdict to undo."
    mail = tx.get(Mail, verdict.mail_id or "")
    if mail and mail.status is SendStatus.SENT:
        return f"It is too late to undo: the {mail.kind} mail has already gone."
    if mail and mail.status is SendStatus.CAPTURED:
        return f"It is too late to undo: the {mail.kind} mail has already been captured."
    never_left = mail and mail.status is SendStatus.FAILED and not mail.in_doubt_since
    if mail and mail.status is not SendStatus.CANCELLED and (mail.dealt_with or not never_left):
        return f"It is too late to undo: the {mail.kind} mail may already have gone."
    if thread.stage is Stage.HIRED:
        return "It is too late to undo the hire. You can reopen the application."
    return "That verdict can no longer be undone, since the application has moved on."


def _wording(tx: Tx, thread: Thread, verdict: Verdict) -> str:
    """Fits a decline to how far the person got."""
    if verdict.role_filled:
        return "role_filled"
    if verdict.stage_before not in UNDECIDED and diary.was_interviewed(tx, thread):
        return "decline_after_interview"
    was_told = thread.invited_at or thread.round > 1
    was_invited = verdict.stage_before in (Stage.INVITED, Stage.BOOKED) and was_told
    return "decline_after_invite" if was_invited else "decline"
