"""Corrects or removes what the user typed: a pasted posting, or a recorded application."""

from collections.abc import Mapping

from sqlmodel import col, delete, select

from shortlist.engine.errors import Conflict, Invalid, Stale
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Line, checked, mail_address
from shortlist.engine.web.addresses import web_address
from shortlist.seeking.postings.identity import finished
from shortlist.seeking.postings.posting import Apply, Posting
from shortlist.seeking.pursuits import rows, sheet, tracking
from shortlist.seeking.pursuits.rows import APPLIED, PursuitRows
from shortlist.seeking.pursuits.tables import Pursuit, StoredFile
from shortlist.seeking.search import keeping
from shortlist.seeking.search import rows as search_rows
from shortlist.seeking.search.filtering import Filter
from shortlist.seeking.search.tables import Search, Stage, StoredPosting

FIELDS = ("title", "company", "to", "applied_at")
_HAS_DOCUMENTS = (Stage.PREPARING, Stage.PROPOSED, Stage.APPROVED, Stage.HANDED_OVER, Stage.FAILED)


def correct(tx: Tx, id: str, typed: Mapping[str, str], revision: int | None = None) -> bool:
    """`typed` has any of `FIELDS`. False if it changed nothing."""
    search, stored, one = _lock(tx, id, revision)
    has_changed = "applied_at" in typed and _correct_date(tx, one, typed["applied_at"])
    before = search_rows.whole(tx, stored)
    posting = _corrected(before, typed)
    if posting == before:
        return has_changed
    if not stored.is_typed:
        raise Conflict("This posting's words come from its source, so they cannot be changed.")
    if not stored.version:
        raise Conflict("This posting's text was dropped. If it is still open, add it again.")
    posting = posting.model_copy(update={"aliases": _aliases(before, posting)})
    keeping.rewrite(tx, search, stored, posting)
    if stored.stage in APPLIED:
        tracking.skip_proposals_for(tx, [stored])
    if one and one.stage in _HAS_DOCUMENTS and (one.pursuit.packet or one.stage is Stage.PREPARING):
        one.pursuit.retries_left = tx.settings.retry_budget
        rows.move(tx, one, Stage.PREPARING, "You corrected the posting. Check the letter.")
    _score_again(tx, search)
    return True


def remove(tx: Tx, id: str, revision: int | None = None) -> str:
    """A source's posting stays, and only the record of applying goes. Returns what was done."""
    search, stored, one = _lock(tx, id, revision)
    if not stored.is_typed and stored.stage not in APPLIED:
        raise Conflict("Its source would list it again. Skip it instead.")
    if stored.chosen_in:
        raise Conflict("It is being scored. Try again in a moment.")
    if one:
        _drop_pursuit(tx, one)
    if stored.is_typed:
        keeping.delete_posting(tx, stored)
        return "It is deleted."
    stored.stage, stored.revision = Stage.FOUND, stored.revision + 1
    Filter.of(tx, search).apply(stored)
    return "Your record of applying is removed. The posting stays, and may be proposed."


def _lock(
    tx: Tx, id: str, revision: int | None
) -> tuple[Search, StoredPosting, PursuitRows | None]:
    search, stored = search_rows.lock_search(tx), search_rows.posting(tx, id)
    pursuit = rows.pursuit_of(tx, id)
    one = PursuitRows(search, stored, pursuit) if pursuit else None
    if revision not in (None, stored.revision):
        raise Stale(rows.CHANGED)
    if one and one.may_have_been_sent:
        raise Conflict("Shortlist has sent this application, or may have, so its record stays.")
    return search, stored, one


def _corrected(posting: Posting, typed: Mapping[str, str]) -> Posting:
    changes: dict[str, object] = {}
    if "title" in typed:
        changes["title"] = checked(Line, "title", typed["title"])
    if "company" in typed:
        changes["company"] = typed["company"].strip() and checked(Line, "company", typed["company"])
    if (to := typed.get("to", posting.apply.to).strip()) != posting.apply.to:
        is_mail = "@" in to and "/" not in to
        try:
            to = mail_address(to.removeprefix("mailto:")) if is_mail else to and web_address(to)
        except ValueError as error:
            raise Invalid({"to": str(error)}) from None
        changes["apply"] = Apply(channel="mail" if is_mail else "form", to=to)
    return posting.model_copy(update=changes)


def _aliases(before: Posting, posting: Posting) -> list[str]:
    """Those that it would have if it had been typed rightly, so that a repeat is recognised."""
    if posting.identity.startswith("hand:"):
        # It was recorded with no address, so its company and title are how it is recognised.
        return [tracking.name_identity(posting)]
    return sorted({*before.aliases} - {*finished(before).aliases} | {*finished(posting).aliases})


def _correct_date(tx: Tx, one: PursuitRows | None, typed: str) -> bool:
    now = sheet.local_now(tx)
    if one is None or one.pursuit.applied_at is None:
        raise Invalid({"applied_at": "You have not applied for this posting."})
    if (at := sheet.date_applied(typed, now)) is None:
        raise Invalid({"applied_at": "Give the day on which you applied."})
    if len({day.astimezone(now.tzinfo).date() for day in (at, one.pursuit.applied_at)}) == 1:
        return False
    tracking.set_date(tx, one, at, one.stage)
    one.posting.revision += 1
    rows.SUBJECT.wake(tx, one.pursuit.id, "date_corrected")
    return True


def _score_again(tx: Tx, search: Search) -> None:
    search.has_changed = True
    search_rows.SUBJECT.wake(tx, search.id, "posting_added")


def _drop_pursuit(tx: Tx, one: PursuitRows) -> None:
    key, packet = one.pursuit.id, one.pursuit.packet
    tx.exec(delete(Event).where(col(Event.subject_id) == key))
    if tx.exec(select(Pursuit.id).where(Pursuit.id == key, rows.SUBJECT.needs_a_run)).first():
        rows.SUBJECT.wake(tx, key, "removed")  # Its workflow ends on finding that the row is gone.
    tx.delete(one.pursuit)
    tx.flush()
    others = filter(None, tx.exec(select(col(Pursuit.packet))))
    used = {file.id for other in others for file in other.attachments}
    unused = [file.id for file in (packet.attachments if packet else []) if file.id not in used]
    tx.exec(delete(StoredFile).where(col(StoredFile.id).in_(unused)))
