"""Lists of applications. None is ordered by total, since totals of two versions do not compare."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import datetime

from pydantic import AwareDatetime, BaseModel, TypeAdapter
from sqlmodel import and_, col, or_, select

from shortlist.engine.errors import Invalid
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, name_key, scrubbed
from shortlist.hiring.review.application import Application, describe
from shortlist.hiring.threads import rows
from shortlist.hiring.threads.stages import Stage
from shortlist.hiring.threads.tables import Thread

_CURSOR: TypeAdapter[tuple[datetime, str]] = TypeAdapter(tuple[AwareDatetime, str])


class Page(BaseModel):
    items: list[Application]
    next_cursor: str | None = None


def page(tx: Tx, slug: str, stage: Stage | None, limit: int, cursor: str | None) -> Page:
    """Oldest first. The cursor is a place in that order, so rows that come and go shift nothing."""
    rows.role(tx, slug)
    listed = select(Thread).where(Thread.role == slug)
    if stage:
        listed = listed.where(Thread.stage == stage)
    if cursor:
        applied_at, last_id = _read_cursor(cursor)
        listed = listed.where(
            col(Thread.applied_at) >= applied_at,
            or_(col(Thread.applied_at) > applied_at, col(Thread.id) > last_id),
        )
    found = tx.exec(listed.order_by(col(Thread.applied_at), col(Thread.id)).limit(limit + 1)).all()
    result = Page(items=describe(tx, found[:limit]))
    if len(found) > limit:
        last = found[limit - 1]
        result.next_cursor = urlsafe_b64encode(
            _CURSOR.dump_json((last.applied_at, last.id))
        ).decode()
    return result


def queue(tx: Tx, slug: str | None = None, limit: int = 50, offset: int = 0) -> list[Application]:
    """Who waits for a verdict, most urgent first. Imports not yet released have no date."""
    of_role = [Thread.role == rows.role(tx, slug).slug] if slug else []
    waiting = select(Thread).where(Thread.stage == Stage.REVIEW, *of_role)
    urgent_first = waiting.order_by(col(Thread.due_at).nulls_last(), col(Thread.id))
    return describe(tx, tx.exec(urgent_first.limit(limit).offset(offset)).all())


def search(tx: Tx, text: str, limit: int = 50) -> list[Application]:
    """By part of an address, or by the words of a name in any order, however they are written."""
    if not (typed := email_key(scrubbed(text))):
        return []
    fits = col(Thread.email_key).contains(typed, autoescape=True) | (Thread.id == typed.split()[0])
    words = name_key(re.sub("[-‐–,.，、،·・]", " ", typed)).split()
    if words and "@" not in typed:
        fits |= and_(*(col(Thread.name_key).contains(word) for word in words))
    found = select(Thread).where(fits)
    return describe(tx, tx.exec(found.order_by(col(Thread.applied_at).desc()).limit(limit)).all())


def _read_cursor(cursor: str) -> tuple[datetime, str]:
    try:
        applied_at, last_id = _CURSOR.validate_json(urlsafe_b64decode(cursor))
    except ValueError:
        raise Invalid({"cursor": "Use the next_cursor of an earlier answer."}) from None
    return applied_at, scrubbed(last_id)
