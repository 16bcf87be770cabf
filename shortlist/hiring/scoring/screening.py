"""Screening: rules, recall, what the CV's reading means, the total and the route."""

from collections.abc import Callable

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.cv.instructions import instruction_lines
from shortlist.cv.reading import Problem, Reading
from shortlist.engine.model import exams
from shortlist.engine.model.exams import Standing
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, feed_events, ledger, moves, rows
from shortlist.hiring.applications.feed_events import EventType
from shortlist.hiring.applications.flags import Flag, invite_waits_for_a_person, is_near_threshold
from shortlist.hiring.applications.labels import total_in_words
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.missing_answers import unanswered
from shortlist.hiring.applications.stages import UNDECIDED, Move, ScreeningStep, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv, CvFile
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.rubric import Route, Rubric
from shortlist.hiring.roles.tables import Role, RubricVersion
from shortlist.hiring.scoring import scoring
from shortlist.hiring.scoring.recall import recall
from shortlist.hiring.scoring.request import quoted
from shortlist.hiring.scoring.scorer import FLAGS, route_for
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.search import index

_UNREAD_CV = (
    select(CvFile.id, CvFile.data, col(Role.file))
    .join(Cv, col(Cv.id) == CvFile.id)
    .join(ApplicationRow, col(ApplicationRow.cv_id) == Cv.id)
    .join(Role, col(Role.slug) == ApplicationRow.role)
    .where(ApplicationRow.id == bindparam("application"), col(Cv.read).is_(False))
)


def unread_cv(tx: Tx, application_id: str) -> tuple[str, bytes, str] | None:
    """Its id, its file and the role's language."""
    if (found := tx.exec(_UNREAD_CV, params={"application": application_id}).first()) is None:
        return None
    id, data, role = found
    return id, data, role.language


def check(tx: Tx, application_id: str, read: tuple[str, Reading] | None) -> ApplicationRow:
    """Everything that comes before a score. An application that needs no call is routed here."""
    application, role = rows.lock_application_and_role(tx, application_id)
    if read:
        _keep_reading(tx, application, *read)
    cv = tx.get_one(Cv, application.cv_id)
    if cv.read:
        index.keep_cv(tx, cv)
    # An unread CV here is one that the applicant replaced a moment ago. The run checks again.
    if application.step is not ScreeningStep.CHECK or not cv.read:
        return application

    application.earlier = recall(tx, application)
    application.rules = rules.check(role.file.rules, application.answers, application.asked)
    has_no_cv = cv.problem == Problem.MISSING
    application.problem = Problem(cv.problem).message if cv.problem and not has_no_cv else None
    moves.flag(application, Flag.NO_CV, has_no_cv)
    if not unanswered(role.file, application):
        moves.flag(application, Flag.NOT_ASKED, False)
    is_outdated = rules.has_outdated_answer(role.file.rules, application.answers)
    moves.flag(application, Flag.OUTDATED_ANSWER, is_outdated)
    moves.flag(application, Flag.SCORING_FAILED, False)
    moves.flag(application, Flag.UNREADABLE_CV, application.problem is not None)
    moves.flag(application, Flag.READ_BY_OCR, bool(cv.by_ocr))
    moves.flag(application, Flag.PAGES_NOT_READ, bool(cv.unread_pages))
    moves.flag(application, Flag.HIDDEN_TEXT, bool(cv.hidden))
    moves.flag(application, Flag.INSTRUCTIONS_IN_CV, bool(instruction_lines(cv.lines)))

    if failed := [f"“{result.question}”" for result in application.rules if not result.passed]:
        _finish(tx, application, role, Route.DECLINE, f"Did not meet {', '.join(failed)}.")
    elif cv.problem or Flag.PERSON_ONLY in application.flags or not role.file.rubric:
        why = Problem(cv.problem).message if cv.problem else "For a person to read."
        _finish(tx, application, role, Route.REVIEW, why)
    else:
        moves.await_score(application)
        if read is None:  # A CV that was still unread a moment ago has no score to use again.
            _route_if_scored(tx, application, role, cv)
    return application


def route(tx: Tx, application_id: str) -> ApplicationRow:
    """Totals under the version that is current now, whichever one the scoring began under."""
    application, role = rows.lock_application_and_role(tx, application_id)
    if application.step is ScreeningStep.SCORE:
        _route_if_scored(tx, application, role, tx.get_one(Cv, application.cv_id))
    return application


def route_again(tx: Tx, scorer: str) -> None:
    """After an exam, the totals that wait for a person begin or cease to propose."""
    # Waits for each score that is being routed, and keeps the next from reading the old result.
    roles = {slug: rows.lock_role(tx, slug) for slug in sorted(tx.exec(select(Role.slug)))}
    its = col(ApplicationRow.score_id).in_(select(Score.id).where(Score.scorer == scorer))
    waiting = select(ApplicationRow).where(its, rows.at_stage(UNDECIDED)).order_by(rows.ID)
    standings = exams.standings(tx)
    for application in tx.exec(waiting.with_for_update()).all():
        follow_exam(tx, application, roles[application.role], standings)


def follow_exam(
    tx: Tx, application: ApplicationRow, role: Role, standings: Callable[[str], Standing]
) -> None:
    """Brings a total's route and warning up to date. It invites nobody."""
    if application.score_id is None:
        return
    score = tx.get_one(Score, application.score_id)
    standing = standings(score.scorer)
    if all((flag in application.flags) == (standing is which) for which, flag in FLAGS.items()):
        return
    rubric = tx.get_one(RubricVersion, (role.slug, score.rubric_version)).rubric
    assert rubric
    application.route = score.route = route_of(application, rubric, standing, score.total)
    application.revision += 1
    _flag_scorer(application, role, standing)
    detail = f"{standing.in_words(score.scorer)} Route: {score.route}."
    events.record(tx, application, "screened", detail)


def invite_if_nothing_holds_it(tx: Tx, application: ApplicationRow, role: Role) -> bool:
    waits = role.filled_at or invite_waits_for_a_person(role.file, application.flags)
    if application.route is not Route.INVITE or waits:
        return False
    moves.make(tx, application, Move.ROUTE_TO_INVITE)
    ledger.queue(tx, application, MailKind.INVITE)
    return True


def _keep_reading(tx: Tx, application: ApplicationRow, cv_id: str, reading: Reading) -> None:
    cv = tx.get_one(Cv, cv_id)
    if cv.read:
        return
    cv.read, cv.problem = True, reading.problem
    cv.lines, cv.hidden, cv.by_ocr = list(reading.lines), reading.hidden, reading.by_ocr
    cv.unread_pages = list(reading.unread_pages)
    if reading.problem and reading.problem.advice and Flag.NOT_RELEASED not in application.flags:
        # A receipt that is still to go gives the advice. Otherwise it needs a mail of its own.
        receipts = (m for m in ledger.to_applicant(tx, application) if m.kind is MailKind.RECEIPT)
        if Flag.AMENDED in application.flags or any(receipt.message for receipt in receipts):
            ledger.queue(tx, application, MailKind.NEW_CV_NEEDED)


def _route_if_scored(tx: Tx, application: ApplicationRow, role: Role, cv: Cv) -> None:
    rubric = role.file.rubric
    if not rubric or (scored := scoring.complete_levels(tx, application, rubric)) is None:
        return
    scorer, levels = scored
    criteria = quoted(rubric.criteria, levels, cv.lines)
    total = sum(criterion.score for criterion in criteria)
    standing = exams.standing(tx, scorer)
    score = Score(
        application_id=application.id,
        cv_id=cv.id,
        rubric_version=role.rubric_version,
        scorer=scorer,
        criteria=criteria,
        total=total,
        out_of=rubric.out_of,
        route=route_of(application, rubric, standing, total),
        at=tx.now,
    )
    tx.add(score)
    tx.flush()
    detail = f"{total_in_words(standing.label(scorer), total, score.out_of, score.rubric_version)}."
    # It reads only mail, all of which is written by now, so one flush can take all that it changes.
    with tx.no_autoflush:
        _finish(tx, application, role, score.route, detail, (score, standing))


def route_of(application: ApplicationRow, rubric: Rubric, standing: Standing, total: int) -> Route:
    is_outdated = Flag.OUTDATED_ANSWER in application.flags
    in_part = Flag.PAGES_NOT_READ in application.flags
    return route_for(
        rubric, standing, total, has_outdated_answer=is_outdated, is_partly_read=in_part
    )


def _flag_scorer(application: ApplicationRow, role: Role, standing: Standing | None) -> None:
    for which, flag in FLAGS.items():
        moves.flag(application, flag, standing is which)
    is_near = application.total is not None and is_near_threshold(role.file, application.total)
    moves.flag(application, Flag.NEAR_THRESHOLD, is_near and standing not in FLAGS)


def _finish(
    tx: Tx,
    application: ApplicationRow,
    role: Role,
    route: Route,
    detail: str,
    scored: tuple[Score, Standing] | None = None,
) -> None:
    score, standing = scored or (None, None)
    moves.end_screening(application)
    application.route = route
    application.score_id = score.id if score else None
    application.total = score.total if score else None
    application.rubric_version = score.rubric_version if score else None
    _flag_scorer(application, role, standing)
    events.record(tx, application, "screened", f"{detail} Route: {route}.")
    event = feed_events.add(tx, application, EventType.SCORED) if score else None
    if application.stage is not Stage.SCREENING:
        # It was waiting for a person and goes on waiting, but what they saw is out of date.
        application.revision += 1
    elif not invite_if_nothing_holds_it(tx, application, role):
        moves.make(tx, application, Move.ROUTE_TO_REVIEW)
    if event:
        event.stage = application.stage  # It comes before any invite, but says where the score led.
