"""The bookkeeping around one call to a scorer: what to ask, what it may cost, how it ended."""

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
from shortlist.hiring.roles.rubric import Criterion, Route, Rubric
from shortlist.hiring.roles.tables import RubricVersion
from shortlist.hiring.scoring.cap import room_under_cap
from shortlist.hiring.scoring.request import Level, Request, fingerprint
from shortlist.hiring.scoring.tables import ScoringCall
from shortlist.hiring.threads import events, faults, moves, rows
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import Move, ScreeningStep, Stage
from shortlist.hiring.threads.tables import Cv, Thread

AT_THE_CEILING = "Another try could cost more than the preview allowed."
_CALLS = (
    select(ScoringCall)
    .where(ScoringCall.application_id == bindparam("thread"), ScoringCall.cv_id == bindparam("cv"))
    .order_by(col(ScoringCall.at).desc())
)


@dataclass(frozen=True)
class PendingScore:
    application_id: str
    cv_id: str
    request: Request
    reserved: ModelCall


def begin(tx: Tx, application_id: str, scorer: str) -> PendingScore | None:
    """The call to make. If none can be made yet, the row or its provider says when to ask again."""
    known = rows.thread(tx, application_id)
    # Reserving against a limit takes turns, or calls made together could pass it together.
    if known.paid_by_version or rows.role(tx, known.role).file.spend_cap_usd is not None:
        rows.lock_role(tx, known.role)
    thread, role = rows.lock_thread_and_role(tx, application_id)
    if thread.step is not ScreeningStep.SCORE or faults.scoring_must_wait(tx, thread):
        return None
    calls = _calls(tx, thread)
    if _complete(calls, role.file.rubric):
        return None
    request = _request(tx, thread, calls, role.file.rubric, scorer)
    most = request.prompt.most_cost(ledger.price(tx.settings, scorer))
    under_cap, under_preview = room_under_cap(tx, role, most), _room_in_preview(tx, thread, most)
    if under_cap is Room.NEVER:
        faults.reach_cap(tx, role)
        return None
    if under_preview is Room.NEVER:
        _give_up(tx, thread, AT_THE_CEILING)
        return None
    if Room.WHEN_OTHERS_FINISH in (under_cap, under_preview):
        thread.retry_score_at = tx.now + ledger.UNTIL_OTHERS_FINISH
        return None
    if not outages.take_turn(tx, MODEL):
        return None
    paid_for = {"subject_id": thread.id, "part": thread.paid_by_version, "role": thread.role}
    reserved = ledger.reserve(tx, Purpose.SCORE, scorer, most, **paid_for)
    return PendingScore(thread.id, thread.cv_id, request, reserved)


def finish(tx: Tx, made: PendingScore, reply: Reply) -> None:
    """Keeps what was paid for, even if the thread has moved on."""
    thread, _ = rows.lock_thread_and_role(tx, made.application_id)
    ledger.settle(tx, made.reserved, reply)
    call = ScoringCall(
        **made.reserved.model_dump(include={"id", "scorer", "at"}),
        application_id=thread.id,
        cv_id=made.cv_id,
        paid_by_version=made.reserved.part,
        cut_off=reply.stop is Stop.CUT_OFF,
    )
    tx.add(call)
    try:
        levels = made.request.levels_in(reply)
    except Failure as failure:
        spared = outages.failed(tx, MODEL, thread.id, failure, tell_of_fault)
        if not spared and thread.step is ScreeningStep.SCORE and thread.cv_id == call.cv_id:
            _count_failure(tx, thread, failure)
    else:
        call.levels = {fingerprint(c, call.scorer): levels[c.key] for c in made.request.criteria}
        thread.scoring_failures = 0
        outages.succeeded(tx, MODEL, thread.id)


def _count_failure(tx: Tx, thread: Thread, failure: Failure) -> None:
    thread.scoring_failures += 1
    thread.failures += 1
    settings = tx.settings
    if failure.kind is Kind.PERMANENT:
        _give_up(tx, thread, failure.reason)
    elif (
        thread.scoring_failures >= settings.model_tries or thread.failures >= settings.retry_budget
    ):
        _give_up(tx, thread, f"{failure.reason} Its tries are used up.")
    else:
        pause = failure.pause(settings.first_retry_after.span, thread.scoring_failures)
        thread.retry_score_at = tx.now + pause


def complete_levels(tx: Tx, thread: Thread, rubric: Rubric) -> tuple[str, dict[str, Level]] | None:
    """A scorer that has already answered for every criterion, and its levels by criterion key."""
    return _complete(_calls(tx, thread), rubric)


def last_paid_by(tx: Tx, thread: Thread) -> int | None:
    """The rubric version under whose ceiling its latest call was made, if any."""
    return next((call.paid_by_version for call in _calls(tx, thread)), None)


def request_for(tx: Tx, thread: Thread, rubric: Rubric, scorer: str) -> Request:
    return _request(tx, thread, _calls(tx, thread), rubric, scorer)


def _calls(tx: Tx, thread: Thread) -> Sequence[ScoringCall]:
    return tx.exec(_CALLS, params={"thread": thread.id, "cv": thread.cv_id}).all()


def _known(
    calls: Sequence[ScoringCall], criteria: list[Criterion], scorer: str
) -> dict[str, Level]:
    kept = {k: level for c in calls if c.scorer == scorer for k, level in c.levels.items()}
    return {c.key: kept[mark] for c in criteria if (mark := fingerprint(c, scorer)) in kept}


def _complete(calls: Sequence[ScoringCall], rubric: Rubric) -> tuple[str, dict[str, Level]] | None:
    # A total names one scorer, so the levels of two are never added together.
    for scorer in dict.fromkeys(call.scorer for call in calls):
        if len(levels := _known(calls, rubric.criteria, scorer)) == len(rubric.criteria):
            return scorer, levels
    return None


def _request(
    tx: Tx, thread: Thread, calls: Sequence[ScoringCall], rubric: Rubric, scorer: str
) -> Request:
    # Imported here, since its patterns are slow to compile and most commands never score.
    from shortlist.cv.masking import mask

    known = _known(calls, rubric.criteria, scorer)
    lines = mask(tx.get_one(Cv, thread.cv_id).lines, name=thread.name, email=thread.email)
    request = Request([c for c in rubric.criteria if c.key not in known], lines)
    was_cut_off = any(call.cut_off for call in calls)
    return replace(request, max_tokens=MAX_TOKENS_AFTER_CUT_OFF) if was_cut_off else request


def _room_in_preview(tx: Tx, thread: Thread, most: float) -> Room:
    """The room for this call under the price that the preview of a rubric change gave."""
    if not (version := thread.paid_by_version):
        return Room.NOW
    previewed = tx.get_one(RubricVersion, (thread.role, version))
    paid = ledger.of_role(thread.role, Purpose.SCORE), ModelCall.part == version
    return ledger.room(tx, most, previewed.max_cost_usd, *paid)


def _give_up(tx: Tx, thread: Thread, reason: str) -> None:
    """A failure is never a score: the thread waits for a person, with whatever total it had."""
    moves.end_screening(thread)
    thread.problem = reason
    moves.flag(thread, Flag.SCORING_FAILED)
    events.record(tx, thread, "scoring_failed", reason)
    if thread.total is None:
        thread.route = Route.REVIEW
    if thread.stage is Stage.SCREENING:
        moves.make(tx, thread, Move.ROUTE_TO_REVIEW)
