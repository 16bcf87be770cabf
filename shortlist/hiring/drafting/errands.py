"""Asking for an errand, carrying it out once, and forgetting it. None of this changes a role."""

import hashlib
import json
import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, select, update

from shortlist.cv.upload import Upload
from shortlist.engine import installation, outbox
from shortlist.engine.errors import Invalid, NotFound, Refused
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.cost import Room, room_for, spending
from shortlist.engine.model.interface import Reply
from shortlist.engine.prices import Price, price_of
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, file_name, printable
from shortlist.hiring.drafting.request import Request
from shortlist.hiring.errands import tried
from shortlist.hiring.errands.tables import Errand, ErrandFile, Purpose
from shortlist.hiring.errands.tried import TriedCv
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.scoring.cap import room_under_cap
from shortlist.hiring.scoring.scorer import Outcome
from shortlist.hiring.scoring.trial import Trial
from shortlist.hiring.threads import rows
from shortlist.hiring.threads.events import Subject

MOST_CVS, LONGEST_ADVERT = 5, 10_000
NEEDS_A_KEY = "Drafting needs ANTHROPIC_API_KEY where the worker runs. Use a template instead."
AT_THE_CAP = "It could take the role past its spending cap."
# A trial holds lines of the CVs of people who may never apply.
_KEPT_FOR = {Purpose.DRAFT: timedelta(days=1), Purpose.TRIAL: timedelta(hours=1)}
_A_SECOND_TAP = timedelta(seconds=5)


def can_draft(tx: Tx) -> bool:
    return installation.scorer(tx) != installation.KEYWORD_SCORER


def ask_for_draft(
    tx: Tx,
    advert: str,
    *,
    by: Reviewer,
    slug: str | None,
    editor: dict[str, str],
    cap: float | None = None,
) -> Errand:
    """`cap` is the spending cap that is typed in the editor."""
    if not can_draft(tx):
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


def spent(tx: Tx, slug: str | None, by: Reviewer) -> float:
    """On one role's errands. A call that was never answered counts at the most it can cost."""
    return sum(spending(tx, Errand, *_of_role(slug, by.id)))


def hand_to_new_role(tx: Tx, slug: str, by: Reviewer) -> None:
    """What this reviewer spent before the role was saved now counts under the role's cap."""
    tx.exec(update(Errand).where(*_of_role(None, by.id)).values(role=slug))


def begin(tx: Tx, errand_id: str) -> tuple[Errand, list[Upload]] | None:
    """None if there is nothing to do. Work that a worker died in is not paid for a second time."""
    errand = _lock(tx, errand_id)
    if errand.finished:
        return None
    if errand.begun or (errand.kept_until or tx.now) <= tx.now:
        fail(tx, errand_id, "The worker stopped before it had finished.")
        return None
    errand.begun = True
    waiting = select(ErrandFile).where(ErrandFile.errand_id == errand_id)
    files = tx.exec(waiting.order_by(col(ErrandFile.position)))
    cvs = [Upload(file.filename, file.data) for file in files]
    tried.drop_files(tx, errand_id)
    return Errand(**errand.model_dump()), cvs


def note_whose(tx: Tx, errand_id: str, addresses: Sequence[str | None]) -> None:
    """The address in each CV, by which an erasure finds it."""
    errand = _lock(tx, errand_id)
    cvs = tried.cvs_in(errand)
    for cv, address in zip(cvs, addresses, strict=False):
        cv.address = email_key(address or "")
    tried.keep(errand, cvs)


def reserve(tx: Tx, errand_id: str, most: float) -> Failure | None:
    """Sets aside the most that one call can cost, or else says why it must not be made."""
    slug, reviewer_id = tx.exec(
        select(Errand.role, Errand.reviewer_id).where(Errand.id == errand_id)
    ).one()
    role = rows.lock_role(tx, slug) if slug else None
    _take_turn(tx, reviewer_id)
    errand = _lock(tx, errand_id)
    if errand.finished:
        return Failure(Kind.PERMANENT, "It has been ended.")
    if role:
        room = room_under_cap(tx, role, most)
    else:
        typed, so_far = errand.given.get("spend_cap_usd"), _of_role(None, reviewer_id)
        room = room_for(most, math.inf if typed is None else typed, *spending(tx, Errand, *so_far))
    if room is not Room.NOW:
        advice = "Raise the cap, and save that first." if role else "Raise the cap first."
        return Failure(Kind.PERMANENT, f"{AT_THE_CAP} {advice}")
    errand.unaccounted_usd += most
    return None


def settle(tx: Tx, errand_id: str, most: float, call: Reply | Outcome) -> None:
    """Puts what a call cost in place of what was reserved for it."""
    errand = _lock(tx, errand_id)
    errand.tokens_in += call.tokens_in
    errand.tokens_out += call.tokens_out
    errand.cost_usd += price(tx.settings).of(call.tokens_in, call.tokens_out)
    if not call.unanswered:
        errand.unaccounted_usd = round(errand.unaccounted_usd - most, 9)


def finish_draft(tx: Tx, errand_id: str, reply: Reply) -> None:
    errand = _lock(tx, errand_id)
    errand.finished = True
    try:
        errand.result = Request(errand.given["advert"]).read_reply(reply).model_dump(mode="json")
    except Failure as failure:
        errand.problem = failure.reason


def finish_trial(tx: Tx, errand_id: str, scorer: str, trials: Sequence[Trial]) -> None:
    errand = _lock(tx, errand_id)
    # An erasure may have ended it while the model was at work.
    if errand.finished:
        return
    cvs = tried.cvs_in(errand)
    for cv, trial in zip(cvs, trials, strict=False):
        cv.outcome = trial.model_dump(mode="json")
    errand.finished, errand.result = True, {"scorer": scorer}
    tried.keep(errand, cvs)


def fail(tx: Tx, errand_id: str, reason: str) -> None:
    errand = _lock(tx, errand_id)
    errand.finished, errand.problem, errand.result = True, reason, {}
    tried.drop_files(tx, errand_id)


def price(settings: Settings) -> Price:
    return price_of(settings.model, settings.model_prices)


def kept_until(tx: Tx, errand_id: str) -> datetime | None:
    return tx.exec(select(Errand.kept_until).where(Errand.id == errand_id)).first()


def forget(tx: Tx, errand_id: str) -> None:
    """Only its cost stays."""
    errand = _lock(tx, errand_id)
    errand.editor, errand.given, errand.result = {}, {}, {}
    errand.finished, errand.digest, errand.kept_until = True, "", None
    tried.drop_files(tx, errand_id)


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
    _take_turn(tx, by.id)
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
    tried.keep(errand, [TriedCv(filename=file_name(cv.filename), digest=cv.digest) for cv in cvs])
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


def _take_turn(tx: Tx, reviewer_id: str) -> None:
    """Two taps that arrive together, or two calls for a role that is not saved yet, wait here."""
    tx.get(Reviewer, reviewer_id, with_for_update={"key_share": True})


def _of_role(slug: str | None, reviewer_id: str) -> list[Any]:
    """Until a role is saved, its errands are known only by who asked for them."""
    return [Errand.role == slug, *([] if slug else [Errand.reviewer_id == reviewer_id])]
