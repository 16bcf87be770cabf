"""Asking for an errand, carrying it out once, and forgetting it. None of this changes a role."""

import hashlib
import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, delete, func, select

from shortlist.cv.upload import Upload
from shortlist.engine import installation, outbox
from shortlist.engine.errors import Invalid, NotFound, Refused
from shortlist.engine.failures import Failure
from shortlist.engine.model.cost import most_cost
from shortlist.engine.model.reply import Reply
from shortlist.engine.prices import Price, price_of
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import file_name, printable
from shortlist.hiring.drafting.request import Request
from shortlist.hiring.drafting.tables import Errand, ErrandFile, Purpose
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.scoring.trial import Trial
from shortlist.hiring.threads.events import Subject

MOST_CVS, LONGEST_ADVERT = 5, 10_000
NEEDS_A_KEY = "Drafting needs ANTHROPIC_API_KEY where the worker runs. Use a template instead."
# A trial holds lines of people's CVs, and no erasure would know of them.
_KEPT_FOR = {Purpose.DRAFT: timedelta(days=1), Purpose.TRIAL: timedelta(hours=1)}
_A_SECOND_TAP = timedelta(seconds=5)


def can_draft(tx: Tx) -> bool:
    return installation.scorer(tx) != installation.KEYWORD_SCORER


def ask_for_draft(
    tx: Tx, advert: str, *, by: Reviewer, slug: str | None, editor: dict[str, str]
) -> Errand:
    if not can_draft(tx):
        raise Refused(NEEDS_A_KEY)
    try:
        if not (advert := printable(advert)):
            raise ValueError("Paste the advert here first.")
        if len(advert) > LONGEST_ADVERT:
            raise ValueError(f"Use {LONGEST_ADVERT:,} characters at most.")
    except ValueError as error:
        raise Invalid({"description": str(error)}) from None
    return _ask(tx, Purpose.DRAFT, {"advert": advert}, [], by, slug, editor)


def ask_for_trial(
    tx: Tx,
    role: RoleFile,
    cvs: Sequence[Upload],
    *,
    by: Reviewer,
    slug: str | None,
    editor: dict[str, str],
) -> Errand:
    if not 0 < len(cvs) <= MOST_CVS:
        raise Invalid({"cvs": f"Choose from 1 to {MOST_CVS} CVs."})
    return _ask(tx, Purpose.TRIAL, role.model_dump(mode="json"), cvs, by, slug, editor)


def own(tx: Tx, errand_id: str, by: Reviewer) -> Errand:
    errand = tx.get(Errand, errand_id)
    if errand is None or errand.reviewer_id != by.id or (errand.kept_until or tx.now) <= tx.now:
        raise NotFound("This is no longer kept. A draft lasts a day, and a trial an hour.")
    return errand


def spent(tx: Tx) -> float:
    """On every errand so far. A call that was never answered counts at the most it can cost."""
    return tx.exec(select(func.sum(Errand.cost_usd + Errand.unaccounted_usd))).one() or 0


def begin(tx: Tx, errand_id: str) -> tuple[Errand, list[Upload]] | None:
    """None if there is nothing to do. Work that a worker died in is not paid for a second time."""
    errand = _lock(tx, errand_id)
    if errand.finished:
        return None
    if errand.begun or (errand.kept_until or tx.now) <= tx.now:
        fail(tx, errand_id, "The worker stopped before it had finished.")
        return None
    errand.begun = True
    if errand.purpose is Purpose.DRAFT:
        request = Request(errand.given["advert"])
        errand.unaccounted_usd = most_cost(_price(tx), request.whole, request.max_tokens)
    waiting = select(ErrandFile).where(ErrandFile.errand_id == errand_id)
    files = tx.exec(waiting.order_by(col(ErrandFile.position)))
    cvs = [Upload(file.filename, file.data) for file in files]
    _drop_files(tx, errand_id)
    return Errand(**errand.model_dump()), cvs


def finish_draft(tx: Tx, errand_id: str, reply: Reply) -> None:
    errand = _lock(tx, errand_id)
    errand.settle(_price(tx), reply.tokens_in, reply.tokens_out, unanswered=reply.unanswered)
    try:
        errand.result = Request(errand.given["advert"]).read_reply(reply).model_dump(mode="json")
    except Failure as failure:
        errand.problem = failure.reason


def finish_trial(tx: Tx, errand_id: str, scorer: str, trials: Sequence[Trial]) -> None:
    errand = _lock(tx, errand_id)
    errand.finished = True
    errand.cost_usd = sum(attempt.cost_usd for trial in trials for attempt in trial.attempts)
    errand.result = {"scorer": scorer, "trials": [one.model_dump(mode="json") for one in trials]}


def fail(tx: Tx, errand_id: str, reason: str) -> None:
    errand = _lock(tx, errand_id)
    errand.finished, errand.problem = True, reason
    _drop_files(tx, errand_id)


def kept_until(tx: Tx, errand_id: str) -> datetime | None:
    return tx.exec(select(Errand.kept_until).where(Errand.id == errand_id)).first()


def forget(tx: Tx, errand_id: str) -> None:
    """Only its cost stays."""
    errand = _lock(tx, errand_id)
    errand.editor, errand.given, errand.result = {}, {}, {}
    errand.finished, errand.digest, errand.kept_until = True, "", None
    _drop_files(tx, errand_id)


def _ask(
    tx: Tx,
    purpose: Purpose,
    given: dict[str, Any],
    cvs: Sequence[Upload],
    by: Reviewer,
    slug: str | None,
    editor: dict[str, str],
) -> Errand:
    asked = [purpose, by.id, slug, editor, [(cv.filename, cv.digest) for cv in cvs]]
    digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
    # Two taps that arrive together take turns here.
    tx.get(Reviewer, by.id, with_for_update={"key_share": True})
    for same in tx.exec(
        select(Errand).where(Errand.digest == digest, col(Errand.kept_until) > tx.now)
    ):
        if not same.finished or (not same.problem and tx.now - same.at < _A_SECOND_TAP):
            return same
    errand = Errand(
        purpose=purpose,
        reviewer_id=by.id,
        role=slug,
        digest=digest,
        editor=editor,
        given=given,
        at=tx.now,
        kept_until=tx.now + _KEPT_FOR[purpose],
    )
    tx.add(errand)
    tx.flush()
    for position, cv in enumerate(cvs):
        name = file_name(cv.filename)
        tx.add(ErrandFile(errand_id=errand.id, position=position, filename=name, data=cv.data))
    outbox.announce(tx, Subject.ERRAND, errand.id, f"{purpose}_asked_for")
    return errand


def _lock(tx: Tx, errand_id: str) -> Errand:
    if (errand := tx.get(Errand, errand_id, with_for_update=True)) is None:
        raise NotFound("There is no such errand.")
    return errand


def _price(tx: Tx) -> Price:
    return price_of(tx.settings.model, tx.settings.model_prices)


def _drop_files(tx: Tx, errand_id: str) -> None:
    tx.exec(delete(ErrandFile).where(col(ErrandFile.errand_id) == errand_id))
