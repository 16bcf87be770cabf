"""Records what became of an application, those made elsewhere, and the reminder to follow up."""

from collections.abc import Sequence
from datetime import datetime
from itertools import compress
from typing import Annotated

from pydantic import AfterValidator, BaseModel
from sqlmodel import col

from shortlist.engine import outbox
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.outbox import Signal
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Line, Prose
from shortlist.engine.web.addresses import web_address
from shortlist.seeking.fit.tokens import words
from shortlist.seeking.postings.identity import finished, identity_on_a_board
from shortlist.seeking.postings.posting import Posting, digest
from shortlist.seeking.pursuits import likeness, rows
from shortlist.seeking.pursuits.deciding import TOO_LATE
from shortlist.seeking.pursuits.rows import APPLIED, PursuitRows
from shortlist.seeking.pursuits.state import Awaits, is_due
from shortlist.seeking.search import keeping
from shortlist.seeking.search import rows as search_rows
from shortlist.seeking.search.filtering import FILTERED
from shortlist.seeking.search.tables import Stage, StoredPosting

MARKS = (*APPLIED, Stage.FAILED)


class OutsideApplication(BaseModel):
    """An application that the user made without Shortlist."""

    company: Line
    title: Line
    url: Annotated[str, AfterValidator(lambda url: url.strip() and web_address(url))] = ""
    applied_at: datetime | None = None
    stage: Stage = Stage.SUBMITTED
    notes: Prose = ""
    contact: Line = ""


def mark(tx: Tx, posting_id: str, stage: str, revision: int | None = None) -> None:
    """`failed` says that it never arrived, and is the only way to apply for it again."""
    if stage not in MARKS:
        raise Invalid({"stage": f"Use one of {', '.join(MARKS)}."})
    one, stage = rows.lock_posting(tx, posting_id), Stage(stage)
    if one.stage is stage:
        return
    rows.check_revision(one, revision)
    if one.is_leaving:
        raise Conflict(f"{TOO_LATE} Wait for its outcome.")
    if stage is not Stage.FAILED:
        _take_over(one, stage)
        rows.move(tx, one, stage)
    elif one.stage not in (Stage.UNKNOWN, Stage.HANDED_OVER, *APPLIED):
        raise Conflict(f"Nothing has been sent for it. Its stage is {one.stage}.")
    elif one.pursuit.status is SendStatus.SENT:
        raise Conflict("Shortlist saw this one leave, so it is never sent again.")
    else:
        rows.move(tx, one, stage, "You said that it did not arrive.")


def record(tx: Tx, made: OutsideApplication) -> tuple[str, bool]:
    """Returns the posting's id, and whether the application is news."""
    return record_each(tx, [made])[0]


def record_each(tx: Tx, made: Sequence[OutsideApplication]) -> list[tuple[str, bool]]:
    """Also skips any proposal for the same job, which a sweep may have made already."""
    search = search_rows.lock_search(tx)
    every = rows.with_pursuits(tx, search, _postings_of(tx, made))
    are_new = [_record(tx, one, typed) for one, typed in zip(every, made, strict=True)]
    new = [one.posting for one in compress(every, are_new)]
    rows.warn_similar(tx, new)
    skip_proposals_for(tx, new)
    return [(one.posting.id, is_new) for one, is_new in zip(every, are_new, strict=True)]


def skip_proposals_for(tx: Tx, recorded: Sequence[StoredPosting]) -> None:
    unsent = col(StoredPosting.stage).in_((Stage.PREPARING, Stage.PROPOSED, Stage.APPROVED))
    for one in rows.where(tx, search_rows.lock_search(tx), unsent):
        if not one.is_leaving and likeness.is_recorded(one.posting, recorded):
            reason = "You recorded an application to this company for this title."
            rows.move(tx, one, Stage.SKIPPED, reason)


def _take_over(one: PursuitRows, stage: Stage) -> None:
    # Whoever marks a stage has dealt with the replies that suggested it.
    one.pursuit.read_replies(lambda reply: reply.suggests is stage)
    if one.stage is Stage.APPROVED:
        one.pursuit.approval = None  # The user applied by hand, so the packet is not what went.


def _record(tx: Tx, one: PursuitRows, made: OutsideApplication) -> bool:
    if one.stage in APPLIED or one.is_leaving:
        return False
    _take_over(one, made.stage)
    one.pursuit.notes = made.notes or one.pursuit.notes
    one.pursuit.contact = made.contact or one.pursuit.contact
    set_date(tx, one, min(made.applied_at or tx.now, tx.now), made.stage)
    # An old application has no workflow to tell, and nothing for a new one to wait for.
    is_idle = one.stage in FILTERED and one.pursuit.remind_at is None
    rows.set_stage(tx, one, made.stage, None, None if is_idle else Signal.CHANGE)
    return True


def set_date(tx: Tx, one: PursuitRows, applied_at: datetime, stage: Stage) -> None:
    pursuit, remind_at = one.pursuit, one.search.file.timing.follow_up_after.after(applied_at)
    pursuit.applied_at = applied_at
    # A sheet of old applications must not bring a mail for each.
    is_awaited = stage in (Stage.SUBMITTED, Stage.CONFIRMED) and remind_at > tx.now
    pursuit.remind_at = remind_at if is_awaited else None


def _postings_of(tx: Tx, made: Sequence[OutsideApplication]) -> list[StoredPosting]:
    typed = [Posting(title=one.title, company=one.company, url=one.url) for one in made]
    linked = {at: finished(posting) for at, posting in enumerate(typed) if posting.url}
    found, taken = dict[int, StoredPosting](), set[str]()
    for at, stored in zip(linked, keeping.find_or_add(tx, [*linked.values()]), strict=True):
        # Many rows of a sheet can give one careers page, which is no posting's own address.
        is_shared = stored.origin is None and (stored.stage in APPLIED or stored.id in taken)
        if (
            not is_shared
            or identity_on_a_board(typed[at].url)
            or name_identity(stored.summary) == name_identity(typed[at])
        ):
            found[at] = stored
            taken.add(stored.id)
    named = {at: _by_name(posting) for at, posting in enumerate(typed) if at not in found}
    found |= zip(named, keeping.find_or_add(tx, [*named.values()]), strict=True)
    return [found[at] for at in range(len(made))]


def _by_name(posting: Posting) -> Posting:
    """Without an address its identity would be its words, which two employers' jobs can share.

    The name is only an alias, since the user may correct it.
    """
    named = {"identity": f"hand:{new_id()}", "aliases": [name_identity(posting)]}
    return posting.model_copy(update=named)


def name_identity(posting: Posting) -> str:
    return "hand:" + digest(" ".join(words(posting.company)), " ".join(words(posting.title)))


def remind(tx: Tx, id: str) -> None:
    """Reminds the user. The employer is never written to."""
    if not is_due(tx, one := rows.lock(tx, id), Awaits.FOLLOW_UP):
        return
    pursuit, occasion = one.pursuit, ""
    if pursuit.next_remind_at and pursuit.next_remind_at <= tx.now:
        pursuit.next_remind_at, occasion = None, str(pursuit.next_on)
        said = f"Due on {pursuit.next_on}: {pursuit.next_step or 'your next step'}"
    else:
        pursuit.remind_at, pursuit.wants_follow_up = None, True
        waited = one.search.file.timing.follow_up_after.in_words
        said = f"You applied {waited} ago, and have recorded no answer. You may want to follow up."
    outbox.announce(tx, rows.SUBJECT.name, id, "reminded", said, signal=None)
    rows.notify_user(tx, one, said, occasion)


def followed_up(tx: Tx, posting_id: str) -> None:
    search_rows.lock_search(tx)
    pursuit = rows.pursuit_of(tx, posting_id)
    if pursuit and pursuit.wants_follow_up:
        pursuit.wants_follow_up = False
        outbox.announce(tx, rows.SUBJECT.name, pursuit.id, "reminder_put_away", signal=None)
