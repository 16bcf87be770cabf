"""The bookkeeping around one call to a scorer: what to ask, what it may cost, how it ended."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.engine import outages
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.faults import MODEL
from shortlist.engine.mail.notices import tell_of_fault
from shortlist.engine.model import ledger
from shortlist.engine.model.interface import MAX_TOKENS_AFTER_CUT_OFF, Reply, Stop
from shortlist.engine.model.ledger import ModelCall, Purpose, Room
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, faults, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import Move, ScreeningStep, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.roles.rubric import Criterion, Route, Rubric
from shortlist.hiring.roles.tables import Role, RubricVersion
from shortlist.hiring.scoring.request import Level, Request, fingerprint
from shortlist.hiring.scoring.tables import ScoringCall

AT_THE_CEILING = "Another try could cost more than the preview allowed."
_CALLS = (
    select(ScoringCall)
    .where(ScoringCall.application_id == bindparam("application"))
    .where(ScoringCall.cv_id == bindparam("cv"))
    .order_by(col(ScoringCall.at).desc())
)
_READ_CV = (
    select(Cv.id, col(Cv.lines), ApplicationRow.name, ApplicationRow.email)
    .join(ApplicationRow, col(ApplicationRow.cv_id) == Cv.id)
    .where(ApplicationRow.id == bindparam("application"), col(Cv.read))
)


@dataclass(frozen=True)
class MaskedCv:
    id: str
    name: str
    email: str
    lines: list[str]

    def is_current(self, application: ApplicationRow) -> bool:
        """False once the CV is replaced, or the name or address that it hides is corrected."""
        theirs = application.cv_id, application.name, application.email
        return (self.id, self.name, self.email) == theirs


@dataclass(frozen=True)
class PendingScore:
    application_id: str
    cv_id: str
    request: Request
    reserved: ModelCall


def masked_cv(tx: Tx, application_id: str) -> MaskedCv | None:
    """What the model may see. Masking is slow, so it is kept out of the write that `begin` is."""
    # Imported here, since its patterns are slow to compile and most commands never score.
    from shortlist.cv.masking import mask

    if (found := tx.exec(_READ_CV, params={"application": application_id}).first()) is None:
        return None
    id, lines, name, email = found
    return MaskedCv(id, name, email, mask(lines, name=name, email=email))


def begin(tx: Tx, application_id: str, cv: MaskedCv | None, scorer: str) -> PendingScore | None:
    """The call to make. If none can be made yet, the row or its provider says when to ask again."""
    known = rows.application(tx, application_id)
    # Reserving against a limit takes turns, or calls made together could pass it together.
    if known.paid_by_version or rows.role(tx, known.role).file.spend_cap_usd is not None:
        rows.lock_role(tx, known.role)
    application, role = rows.lock_application_and_role(tx, application_id)
    if application.step is not ScreeningStep.SCORE or faults.scoring_must_wait(tx, application):
        return None
    if cv is None or not cv.is_current(application):
        return None
    calls = _calls(tx, application)
    if not role.file.rubric or complete(calls, role.file.rubric):
        return None
    request = request_for(calls, role.file.rubric, scorer, cv.lines)
    most = request.prompt.most_cost(ledger.price(tx.settings, scorer))
    under_cap = room_under_cap(tx, role, most)
    under_preview = _room_in_preview(tx, application, most)
    if under_cap is Room.NEVER:
        faults.reach_cap(tx, role)
        return None
    if under_preview is Room.NEVER:
        _give_up(tx, application, AT_THE_CEILING)
        return None
    if Room.WHEN_OTHERS_FINISH in (under_cap, under_preview):
        application.retry_score_at = tx.now + ledger.UNTIL_OTHERS_FINISH
        return None
    if not outages.take_turn(tx, MODEL):
        return None
    id, part = application.id, application.paid_by_version
    reserved = ledger.reserve(
        tx, Purpose.SCORE, scorer, most, subject_id=id, part=part, role=role.slug
    )
    return PendingScore(application.id, application.cv_id, request, reserved)


def finish(tx: Tx, made: PendingScore, reply: Reply) -> None:
    """Keeps what was paid for, even if the application has moved on."""
    application, _ = rows.lock_application_and_role(tx, made.application_id)
    ledger.settle(tx, made.reserved, reply)
    call = ScoringCall(
        **made.reserved.model_dump(include={"id", "scorer", "at"}),
        application_id=application.id,
        cv_id=made.cv_id,
        paid_by_version=made.reserved.part,
        cut_off=reply.stop is Stop.CUT_OFF,
    )
    tx.add(call)
    try:
        levels = made.request.levels_in(reply)
    except Failure as failure:
        spared = outages.failed(tx, MODEL, application.id, failure, tell_of_fault)
        is_still_wanted = (
            application.step is ScreeningStep.SCORE and application.cv_id == call.cv_id
        )
        if is_still_wanted and not spared:
            _count_failure(tx, application, failure)
    else:
        call.levels = {fingerprint(c, call.scorer): levels[c.key] for c in made.request.criteria}
        application.scoring_failures = 0
        outages.succeeded(tx, MODEL, application.id)


def _count_failure(tx: Tx, application: ApplicationRow, failure: Failure) -> None:
    application.scoring_failures += 1
    application.failures += 1
    settings = tx.settings
    is_over_budget = application.failures >= settings.retry_budget
    if failure.kind is Kind.PERMANENT:
        _give_up(tx, application, failure.reason)
    elif application.scoring_failures >= settings.model_tries or is_over_budget:
        _give_up(tx, application, f"{failure.reason} Its tries are used up.")
    else:
        pause = failure.pause(settings.first_retry_after.span, application.scoring_failures)
        application.retry_score_at = tx.now + pause


def complete_levels(
    tx: Tx, application: ApplicationRow, rubric: Rubric
) -> tuple[str, dict[str, Level]] | None:
    """A scorer that has already answered for every criterion, and its levels by criterion key."""
    return complete(_calls(tx, application), rubric)


def last_paid_by(tx: Tx, application: ApplicationRow) -> int | None:
    """The rubric version under whose ceiling its latest call was made, if any."""
    return next((call.paid_by_version for call in _calls(tx, application)), None)


def calls_of(tx: Tx, applications: Sequence[ApplicationRow]) -> defaultdict[str, list[ScoringCall]]:
    """For a preview: the calls about each of their CVs, by the CV's id and newest first."""
    theirs = col(ScoringCall.application_id).in_([one.id for one in applications])
    found = defaultdict(list)
    for call in tx.exec(select(ScoringCall).where(theirs).order_by(col(ScoringCall.at).desc())):
        found[call.cv_id].append(call)
    return found


def _calls(tx: Tx, application: ApplicationRow) -> Sequence[ScoringCall]:
    return tx.exec(_CALLS, params={"application": application.id, "cv": application.cv_id}).all()


def _known(
    calls: Sequence[ScoringCall], criteria: list[Criterion], scorer: str
) -> dict[str, Level]:
    kept = {k: level for c in calls if c.scorer == scorer for k, level in c.levels.items()}
    return {c.key: kept[mark] for c in criteria if (mark := fingerprint(c, scorer)) in kept}


def complete(calls: Sequence[ScoringCall], rubric: Rubric) -> tuple[str, dict[str, Level]] | None:
    # A total names one scorer, so the levels of two are never added together.
    for scorer in dict.fromkeys(call.scorer for call in calls):
        if len(levels := _known(calls, rubric.criteria, scorer)) == len(rubric.criteria):
            return scorer, levels
    return None


def request_for(
    calls: Sequence[ScoringCall], rubric: Rubric, scorer: str, lines: Sequence[str]
) -> Request:
    """Asks only about the criteria for which this scorer has no level yet."""
    known = _known(calls, rubric.criteria, scorer)
    request = Request([c for c in rubric.criteria if c.key not in known], lines)
    was_cut_off = any(call.cut_off for call in calls)
    return replace(request, max_tokens=MAX_TOKENS_AFTER_CUT_OFF) if was_cut_off else request


def _room_in_preview(tx: Tx, application: ApplicationRow, most: float) -> Room:
    """The room for this call under the price that the preview of a rubric change gave."""
    if not (version := application.paid_by_version):
        return Room.NOW
    previewed = tx.get_one(RubricVersion, (application.role, version))
    paid = ledger.of_role(application.role, Purpose.SCORE), ModelCall.part == version
    return ledger.room(tx, most, previewed.max_cost_usd, *paid)


def _give_up(tx: Tx, application: ApplicationRow, reason: str) -> None:
    """A failure is never a score: it waits for a person, with whatever total it had."""
    moves.end_screening(application)
    application.problem = reason
    moves.flag(application, Flag.SCORING_FAILED)
    events.record(tx, application, "scoring_failed", reason)
    if application.total is None:
        application.route = Route.REVIEW
    if application.stage is Stage.SCREENING:
        moves.make(tx, application, Move.ROUTE_TO_REVIEW)


def room_under_cap(tx: Tx, role: Role, most: float) -> Room:
    """A role's scoring counts under its cap, and so do the drafts and trials of its rubric."""
    if (cap := role.file.spend_cap_usd) is None:
        return Room.NOW
    return ledger.room(tx, most, cap, ledger.of_role(role.slug, Purpose.SCORE, Purpose.DRAFT_JOB))
