"""The CVs in a trial. No application leads to them, so they are found by address or by file."""

from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel
from sqlmodel import col, delete, select

from shortlist.engine.store.database import Tx
from shortlist.hiring.role_drafts.tables import DraftJob, DraftJobFile, Purpose

_ERASED = "Someone whose CV was in this trial has been erased, and its results went too."


class TriedCv(BaseModel):
    filename: str
    digest: str
    address: str = ""  # Known once the worker has read it.
    outcome: dict[str, Any] | None = None  # A `Trial`, once it is scored.


def cvs_in(job: DraftJob) -> list[TriedCv]:
    return [TriedCv.model_validate(one) for one in job.result.get("cvs", ())]


def keep(job: DraftJob, cvs: list[TriedCv]) -> None:
    job.result = job.result | {"cvs": [one.model_dump() for one in cvs]}


def of(tx: Tx, addresses: Collection[str], digests: Collection[str] = ()) -> list[TriedCv]:
    return [cv for _, cv in _find(tx, addresses, digests)]


def erase(tx: Tx, addresses: Collection[str], digests: Collection[str]) -> int:
    """Ends each trial that one of these is in. What was typed in the editor stays."""
    found = list(_find(tx, addresses, digests))
    for id in sorted({job.id for job, _ in found}):
        job = tx.get_one(DraftJob, id, with_for_update=True, populate_existing=True)
        job.finished, job.problem, job.result, job.digest = True, _ERASED, {}, ""
        drop_files(tx, id)
    return len(found)


def drop_files(tx: Tx, job_id: str) -> None:
    tx.exec(delete(DraftJobFile).where(col(DraftJobFile.errand_id) == job_id))


def _find(
    tx: Tx, addresses: Collection[str], digests: Collection[str]
) -> Iterator[tuple[DraftJob, TriedCv]]:
    """A trial is kept for an hour, so there are only ever a few."""
    kept = select(DraftJob).where(col(DraftJob.kept_until).is_not(None))
    for job in tx.exec(kept.where(DraftJob.purpose == Purpose.TRIAL)).all():
        for cv in cvs_in(job):
            if cv.digest in digests or (cv.address and cv.address in addresses):
                yield job, cv
