"""Carries out a draft job: one call for a draft, and a numbered call for each CV of a trial."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.cv.contact import contact_in
from shortlist.cv.reading import Reading
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.language.languages import ENGLISH
from shortlist.engine.model import exams, ledger
from shortlist.engine.model.interface import Reply
from shortlist.engine.model.ledger import ModelCall, Room
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key
from shortlist.hiring.applications import rows
from shortlist.hiring.role_drafts import jobs, tried
from shortlist.hiring.role_drafts.request import Request
from shortlist.hiring.role_drafts.tables import DraftJob, DraftJobFile, Purpose
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring import request as scoring
from shortlist.hiring.scoring.scoring import room_under_cap
from shortlist.hiring.scoring.trial import OpenAttempt, Trial

_STOPPED = "The worker stopped before it had finished."


class Plan(BaseModel):
    calls: list[int]  # The numbers of those that are still to be made.
    at_once: int
    kept_until: datetime | None


@dataclass(frozen=True)
class JobCall:
    job_id: str
    number: int


@dataclass(frozen=True)
class PendingAnswer:
    call: JobCall
    request: Request | scoring.Request
    reserved: ModelCall


def unread_cvs(tx: Tx, job_id: str) -> list[tuple[bytes, str]]:
    """Each file, and the language of the role that it is tried on."""
    files = select(DraftJobFile.data, DraftJob.given).join(DraftJob).where(DraftJob.id == job_id)
    found = tx.exec(files.order_by(col(DraftJobFile.position)))
    return [(data, given.get("language", ENGLISH)) for data, given in found]


def begin(tx: Tx, job_id: str, scorer: str, readings: Sequence[Reading] = ()) -> Plan:
    """Keeps what was read from a trial's CVs, in place of their files."""
    job = jobs.lock(tx, job_id)
    job.begun, is_a_trial = True, job.purpose is Purpose.TRIAL
    if not job.finished:
        if (job.kept_until or tx.now) <= tx.now or (is_a_trial and not (readings or _open(job))):
            _fail(job, _STOPPED)
        elif readings:
            _keep_readings(job, scorer, readings)
    tried.drop_files(tx, job_id)
    calls = [] if job.finished else list(_open(job)) if is_a_trial else [0]
    return Plan(calls=calls, at_once=tx.settings.model_concurrency, kept_until=job.kept_until)


def begin_call(tx: Tx, call: JobCall, scorer: str) -> PendingAnswer | None:
    """Reserves the call's cost. One that a worker died in is not paid for a second time."""
    job = _lock_under_cap(tx, call.job_id)
    attempt, is_a_trial = _open(job).get(call.number), job.purpose is Purpose.TRIAL
    if job.finished or (is_a_trial and (not attempt or (attempt.retry_at or tx.now) > tx.now)):
        return None
    if ledger.totals(tx, ledger.of_subject(job.id, call.number), ~col(ModelCall.finished)).calls:
        _fail(job, _STOPPED)
        return None
    if not is_a_trial and scorer == KEYWORD_SCORER:
        _fail(job, jobs.NEEDS_A_KEY)
        return None
    given = job.given
    request = attempt.request(role_file.as_stored(given)) if attempt else Request(given["advert"])
    most = request.prompt.most_cost(ledger.price(tx.settings, scorer))
    if failure := _over_the_cap(tx, job, most):
        _keep(tx, job, call.number, Reply(failure=failure))
        return None
    paid_for = {"subject_id": job.id, "part": call.number, "role": job.role}
    reserved = ledger.reserve(tx, ledger.Purpose.DRAFT_JOB, scorer, most, **paid_for)
    return PendingAnswer(call, request, reserved)


def finish_call(tx: Tx, made: PendingAnswer, reply: Reply) -> None:
    job = jobs.lock(tx, made.call.job_id)
    ledger.settle(tx, made.reserved, reply)
    # An erasure may have ended it while the model was at work.
    if not job.finished:
        _keep(tx, job, made.call.number, reply)


def next_try(tx: Tx, call: JobCall) -> datetime | None:
    attempt = _open(tx.get_one(DraftJob, call.job_id)).get(call.number)
    return attempt.retry_at if attempt else None


def _lock_under_cap(tx: Tx, job_id: str) -> DraftJob:
    whose = select(DraftJob.role, DraftJob.reviewer_id).where(DraftJob.id == job_id)
    slug, reviewer_id = tx.exec(whose).one()
    if slug:
        rows.lock_role(tx, slug)
    jobs.lock_reviewer(tx, reviewer_id)
    return jobs.lock(tx, job_id)


def _over_the_cap(tx: Tx, job: DraftJob, most: float) -> Failure | None:
    if job.role:
        room = room_under_cap(tx, rows.role(tx, job.role), most)
    else:
        typed, so_far = job.given.get("spend_cap_usd"), jobs.calls_of_role(None, job.reviewer_id)
        room = ledger.room(tx, most, math.inf if typed is None else typed, so_far)
    advice = "Raise the cap, and save that first." if job.role else "Raise the cap first."
    return None if room is Room.NOW else Failure(Kind.PERMANENT, f"{jobs.AT_THE_CAP} {advice}")


def _keep_readings(job: DraftJob, scorer: str, readings: Sequence[Reading]) -> None:
    cvs = tried.cvs_in(job)
    for cv, reading in zip(cvs, readings, strict=True):
        cv.address = email_key(contact_in(reading.lines)[1] or "")
        cv.outcome = Trial.of(cv.filename, reading).model_dump(mode="json")
    job.result = {"scorer": scorer}
    tried.keep(job, cvs)
    _keep_open(job, {n: OpenAttempt(reading=one) for n, one in enumerate(readings) if one.readable})


def _keep(tx: Tx, job: DraftJob, number: int, reply: Reply) -> None:
    try:
        if job.purpose is Purpose.TRIAL:
            _keep_score(tx, job, number, reply)
        else:
            drafted = Request(job.given["advert"]).read_reply(reply)
            job.finished, job.result = True, drafted.model_dump(mode="json")
    except (Failure, Refused) as error:
        _fail(job, str(error))


def _keep_score(tx: Tx, job: DraftJob, number: int, reply: Reply) -> None:
    role, scorer, attempts = role_file.as_stored(job.given), job.result["scorer"], _open(job)
    standing = exams.standing(tx, scorer)
    if (pause := attempts[number].take(reply, role, scorer, standing, tx.settings)) is not None:
        attempts[number].retry_at = tx.now + pause
    else:
        cvs = tried.cvs_in(job)
        trial = Trial.model_validate(cvs[number].outcome)
        trial.finish([attempts.pop(number).attempt], role, standing)
        cvs[number].outcome = trial.model_dump(mode="json")
        tried.keep(job, cvs)
    _keep_open(job, attempts)


def _open(job: DraftJob) -> dict[int, OpenAttempt]:
    """A trial's CVs that are still to be scored, by their numbers."""
    return {int(n): OpenAttempt(**one) for n, one in job.result.get("open", {}).items()}


def _keep_open(job: DraftJob, attempts: dict[int, OpenAttempt]) -> None:
    stored = {str(number): one.model_dump(mode="json") for number, one in attempts.items()}
    job.result, job.finished = job.result | {"open": stored}, not attempts


def _fail(job: DraftJob, reason: str) -> None:
    job.finished, job.problem, job.result = True, reason, {}
