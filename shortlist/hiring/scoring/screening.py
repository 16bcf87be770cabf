"""Screening: rules, recall, what the CV's reading means, the total and the route."""

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.cv.instructions import instruction_lines
from shortlist.cv.reading import Problem, Reading
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring import scoring
from shortlist.hiring.scoring.recall import recall
from shortlist.hiring.scoring.request import quoted
from shortlist.hiring.scoring.routing import route_for
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.search import index
from shortlist.hiring.threads import events, ledger, moves, rows
from shortlist.hiring.threads.flags import Flag, invite_waits_for_a_person, is_near_threshold
from shortlist.hiring.threads.gaps import unanswered
from shortlist.hiring.threads.labels import total_in_words
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import Move, ScreeningStep, Stage
from shortlist.hiring.threads.tables import Cv, CvFile, Thread

_UNREAD_CV = (
    select(CvFile.id, CvFile.data)
    .join(Cv, col(Cv.id) == CvFile.id)
    .join(Thread, col(Thread.cv_id) == Cv.id)
    .where(Thread.id == bindparam("thread"), col(Cv.read).is_(False))
)


def unread_cv(tx: Tx, application_id: str) -> tuple[str, bytes] | None:
    return tx.exec(_UNREAD_CV, params={"thread": application_id}).first()


def check(tx: Tx, application_id: str, read: tuple[str, Reading] | None) -> Thread:
    """Everything that comes before a score. A thread that needs no call is routed here."""
    thread, role = rows.lock_thread_and_role(tx, application_id)
    if read:
        _keep_reading(tx, thread, *read)
    cv = tx.get_one(Cv, thread.cv_id)
    if cv.read:
        index.keep_cv(tx, cv)
    # An unread CV here is one that the applicant replaced a moment ago. The run checks again.
    if thread.step is not ScreeningStep.CHECK or not cv.read:
        return thread

    thread.earlier = recall(tx, thread)
    thread.rules = rules.check(role.file.rules, thread.answers, thread.asked)
    has_no_cv = cv.problem == Problem.MISSING
    thread.problem = Problem(cv.problem).message if cv.problem and not has_no_cv else None
    moves.flag(thread, Flag.NO_CV, has_no_cv)
    if not unanswered(role.file, thread):
        moves.flag(thread, Flag.NOT_ASKED, False)
    is_outdated = rules.has_outdated_answer(role.file.rules, thread.answers)
    moves.flag(thread, Flag.OUTDATED_ANSWER, is_outdated)
    moves.flag(thread, Flag.SCORING_FAILED, False)
    moves.flag(thread, Flag.UNREADABLE_CV, thread.problem is not None)
    moves.flag(thread, Flag.READ_BY_OCR, bool(cv.by_ocr))
    moves.flag(thread, Flag.PAGES_NOT_READ, bool(cv.unread_pages))
    moves.flag(thread, Flag.HIDDEN_TEXT, bool(cv.hidden))
    moves.flag(thread, Flag.INSTRUCTIONS_IN_CV, bool(instruction_lines(cv.lines)))

    if failed := [f"“{result.question}”" for result in thread.rules if not result.passed]:
        _finish(tx, thread, role, Route.DECLINE, None, f"Did not meet {', '.join(failed)}.")
    elif cv.problem or Flag.PERSON_ONLY in thread.flags:
        _finish(tx, thread, role, Route.REVIEW, None, _why_unscored(cv))
    else:
        moves.await_score(thread)
        _route_if_scored(tx, thread, role, cv)
    return thread


def route(tx: Tx, application_id: str) -> Thread:
    """Totals under the version that is current now, whichever one the scoring began under."""
    thread, role = rows.lock_thread_and_role(tx, application_id)
    if thread.step is ScreeningStep.SCORE:
        _route_if_scored(tx, thread, role, tx.get_one(Cv, thread.cv_id))
    return thread


def invite_if_nothing_holds_it(tx: Tx, thread: Thread, role: Role) -> bool:
    if thread.route is not Route.INVITE or invite_waits_for_a_person(role.file, thread.flags):
        return False
    if role.filled_at:
        return False
    moves.make(tx, thread, Move.ROUTE_TO_INVITE)
    ledger.queue(tx, thread, MailKind.INVITE)
    return True


def _why_unscored(cv: Cv) -> str:
    return Problem(cv.problem).message if cv.problem else "For a person to read."


def _keep_reading(tx: Tx, thread: Thread, cv_id: str, reading: Reading) -> None:
    cv = tx.get_one(Cv, cv_id)
    if cv.read:
        return
    cv.read, cv.problem = True, reading.problem
    cv.lines, cv.hidden, cv.by_ocr = list(reading.lines), reading.hidden, reading.by_ocr
    cv.unread_pages = list(reading.unread_pages)
    if reading.problem and reading.problem.advice and Flag.NOT_RELEASED not in thread.flags:
        # A receipt that is still to go gives the advice. Otherwise it needs a mail of its own.
        receipts = (m for m in ledger.to_applicant(tx, thread) if m.kind is MailKind.RECEIPT)
        if Flag.AMENDED in thread.flags or any(receipt.message for receipt in receipts):
            ledger.queue(tx, thread, MailKind.NEW_CV_NEEDED)


def _route_if_scored(tx: Tx, thread: Thread, role: Role, cv: Cv) -> None:
    rubric = role.file.rubric
    if (scored := scoring.complete_levels(tx, thread, rubric)) is None:
        return
    scorer, levels = scored
    criteria = quoted(rubric.criteria, levels, cv.lines)
    total = sum(criterion.score for criterion in criteria)
    is_outdated = Flag.OUTDATED_ANSWER in thread.flags
    score = Score(
        application_id=thread.id,
        cv_id=cv.id,
        rubric_version=role.rubric_version,
        scorer=scorer,
        criteria=criteria,
        total=total,
        out_of=rubric.out_of,
        route=route_for(
            rubric,
            scorer,
            total,
            has_outdated_answer=is_outdated,
            is_partly_read=bool(cv.unread_pages),
        ),
        at=tx.now,
    )
    tx.add(score)
    tx.flush()
    detail = f"{total_in_words(scorer, total, score.out_of, score.rubric_version)}."
    _finish(tx, thread, role, score.route, score, detail)


def _finish(
    tx: Tx, thread: Thread, role: Role, route: Route, score: Score | None, detail: str
) -> None:
    moves.end_screening(thread)
    thread.route = route
    thread.score_id = score.id if score else None
    thread.total = score.total if score else None
    thread.rubric_version = score.rubric_version if score else None
    by_keywords = score is not None and score.scorer == KEYWORD_SCORER
    is_near = score is not None and is_near_threshold(role.file, score.total)
    moves.flag(thread, Flag.KEYWORD_SCORER, by_keywords)
    moves.flag(thread, Flag.NEAR_THRESHOLD, is_near and not by_keywords)
    events.record(tx, thread, "screened", f"{detail} Route: {route}.")
    if thread.stage is not Stage.SCREENING:
        # It was waiting for a person and goes on waiting, but what they saw is out of date.
        thread.revision += 1
    elif not invite_if_nothing_holds_it(tx, thread, role):
        moves.make(tx, thread, Move.ROUTE_TO_REVIEW)
