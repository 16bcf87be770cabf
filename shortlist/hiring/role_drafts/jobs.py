"""Asking for a draft job, reading it back, and forgetting it. None of this changes a role."""

import hashlib
import json
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlmodel import col, select, update

from shortlist.cv.upload import Upload
from shortlist.engine import installation, outbox
from shortlist.engine.errors import Invalid, NotFound, Refused
from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import ModelCall
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import file_name, printable
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.role_drafts import tried
from shortlist.hiring.role_drafts.tables import DraftJob, DraftJobFile, Purpose
from shortlist.hiring.role_drafts.tried import TriedCv
from shortlist.hiring.roles.role_file import RoleFile

MOST_CVS, LONGEST_ADVERT = 5, 10_000
NEEDS_A_KEY = "Drafting needs a model, which you choose on the Set-up page. Or use a template."
AT_THE_CAP = "It could take the role past its spending cap."
# A trial holds lines of the CVs of people who may never apply.
_KEPT_FOR = {Purpose.DRAFT: timedelta(days=1), Purpose.TRIAL: timedelta(hours=1)}
_A_SECOND_TAP = timedelta(seconds=5)

Editor = dict[str, str]  # What is typed in the role editor, by the name of each field.


def ask_for_draft(
    tx: Tx, advert: str, *, by: Reviewer, slug: str | None, editor: Editor, cap: float | None = None
) -> DraftJob:
    """`cap` is the spending cap that is typed in the editor."""
    if not installation.has_a_model(tx):
        raise Refused(NEEDS_A_KEY)
    try:
        if not (advert := printable(advert)):
            raise ValueError("Paste the advert here first.")
        if len(advert) > LONGEST_ADVERT:
            raise ValueError(f"Use {LONGEST_ADVERT:,} characters at most.")
    except ValueError as error:
        raise Invalid({"description": str(error)}) from None
    return _ask(tx, Purpose.DRAFT, {"advert": advert, "spend_cap_usd": cap}, [], by, slug, editor)


def ask_for_trial(
    tx: Tx, role: RoleFile, cvs: Sequence[Upload], *, by: Reviewer, slug: str | None, editor: Editor
) -> DraftJob:
    if not 0 < len(cvs) <= MOST_CVS:
        raise Invalid({"cvs": f"Choose from 1 to {MOST_CVS} CVs."})
    return _ask(tx, Purpose.TRIAL, role.model_dump(mode="json"), cvs, by, slug, editor)


def own(tx: Tx, job_id: str, by: Reviewer) -> DraftJob:
    job = tx.get(DraftJob, job_id)
    if job is None or job.reviewer_id != by.id or (job.kept_until or tx.now) <= tx.now:
        raise NotFound("This is no longer kept. A draft lasts a day, and a trial an hour.")
    return job


def spent(tx: Tx, slug: str | None, by: Reviewer) -> float:
    """On one role's draft jobs. A call that was never answered counts at the most it can cost."""
    return ledger.totals(tx, calls_of_role(slug, by.id)).at_most_usd


def cost(tx: Tx, job: DraftJob) -> float:
    return ledger.totals(tx, ledger.of_subject(job.id)).cost_usd


def calls_of_role(slug: str | None, reviewer_id: str) -> Any:
    if slug:
        return ledger.of_role(slug, ledger.Purpose.DRAFT_JOB)
    return col(ModelCall.subject_id).in_(select(DraftJob.id).where(_unsaved(reviewer_id)))


def hand_to_new_role(tx: Tx, slug: str, by: Reviewer) -> None:
    """What this reviewer spent before the role was saved now counts under the role's cap."""
    handed = update(DraftJob).where(_unsaved(by.id)).values(role=slug).returning(col(DraftJob.id))
    ids = tx.exec(handed).scalars().all()
    tx.exec(update(ModelCall).where(col(ModelCall.subject_id).in_(ids)).values(role=slug))


def forget(tx: Tx, job_id: str) -> None:
    """Only its cost stays."""
    job = lock(tx, job_id)
    job.editor, job.given, job.result = {}, {}, {}
    job.finished, job.digest, job.kept_until = True, "", None
    tried.drop_files(tx, job_id)


def _ask(
    tx: Tx,
    purpose: Purpose,
    given: dict[str, Any],
    cvs: Sequence[Upload],
    by: Reviewer,
    slug: str | None,
    editor: Editor,
) -> DraftJob:
    asked = [purpose, by.id, slug, editor, [(cv.filename, cv.digest) for cv in cvs]]
    digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
    lock_reviewer(tx, by.id)
    kept = select(DraftJob).where(DraftJob.digest == digest, col(DraftJob.kept_until) > tx.now)
    for same in tx.exec(kept):
        if not same.finished or (not same.problem and tx.now - same.at < _A_SECOND_TAP):
            return same
    job = DraftJob(
        purpose=purpose,
        reviewer_id=by.id,
        role=slug,
        digest=digest,
        editor=editor,
        given=given,
        at=tx.now,
        kept_until=tx.now + _KEPT_FOR[purpose],
    )
    tried.keep(job, [TriedCv(filename=file_name(cv.filename), digest=cv.digest) for cv in cvs])
    tx.add(job)
    tx.flush()
    for position, cv in enumerate(cvs):
        name = file_name(cv.filename)
        tx.add(DraftJobFile(errand_id=job.id, position=position, filename=name, data=cv.data))
    outbox.announce(tx, Subject.DRAFT_JOB, job.id, f"{purpose}_asked_for")
    return job


def lock(tx: Tx, job_id: str) -> DraftJob:
    if (job := tx.get(DraftJob, job_id, with_for_update=True)) is None:
        raise NotFound("There is no such draft job.")
    return job


def lock_reviewer(tx: Tx, reviewer_id: str) -> None:
    """Two taps that arrive together, or two calls for a role that is not saved yet, wait here."""
    tx.get(Reviewer, reviewer_id, with_for_update={"key_share": True})


def _unsaved(reviewer_id: str) -> Any:
    """Until a role is saved, its jobs are known only by who asked for them."""
    return col(DraftJob.role).is_(None) & (col(DraftJob.reviewer_id) == reviewer_id)
