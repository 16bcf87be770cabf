"""Lists of applications. Totals are ranked only within one rubric version and one scorer."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, TypeAdapter
from sqlmodel import and_, case, col, func, select, tuple_

from shortlist.engine.errors import Invalid
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, name_key, scrubbed
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review.application import Application, describe
from shortlist.hiring.scoring.tables import Score


class Order(StrEnum):
    OLDEST = "oldest"
    TOTAL = "total"


_BY_AGE = col(ApplicationRow.applied_at), col(ApplicationRow.id)
# The newest version first, and a model before keywords. Whoever has no total comes last.
_BY_TOTAL = (
    -func.coalesce(Score.rubric_version, 0),
    case((col(Score.scorer) == KEYWORD_SCORER, 1), else_=0),
    func.coalesce(Score.scorer, ""),
    -func.coalesce(Score.total, 0),
    *_BY_AGE,
)
_Text = Annotated[str, AfterValidator(scrubbed)]
_Small = Annotated[int, Field(gt=-(2**31), lt=2**31)]
# What each order sorts by, and the shape of those values in a cursor.
_ORDERS: dict[Order, tuple[tuple[Any, ...], TypeAdapter[Any]]] = {
    Order.OLDEST: (_BY_AGE, TypeAdapter(tuple[AwareDatetime, _Text])),
    Order.TOTAL: (
        _BY_TOTAL,
        TypeAdapter(tuple[_Small, _Small, _Text, _Small, AwareDatetime, _Text]),
    ),
}


class Page(BaseModel):
    items: list[Application]
    next_cursor: str | None = None


def page(
    tx: Tx,
    slug: str,
    stage: Stage | None,
    limit: int,
    cursor: str | None,
    order: Order = Order.OLDEST,
) -> Page:
    """The cursor is a place in the order, so rows that come and go shift nothing."""
    rows.role(tx, slug)
    keys, shape = _ORDERS[order]
    listed = select(ApplicationRow, *keys).where(ApplicationRow.role == slug)
    if order is Order.TOTAL:
        listed = listed.outerjoin(Score, col(Score.id) == ApplicationRow.score_id)
    if stage:
        listed = listed.where(ApplicationRow.stage == stage)
    if cursor:
        listed = listed.where(tuple_(*keys) > _read_cursor(cursor, shape))
    found = tx.exec(listed.order_by(*keys).limit(limit + 1)).all()
    result = Page(items=describe(tx, [application for application, *_ in found[:limit]]))
    if len(found) > limit:
        _, *last = found[limit - 1]
        result.next_cursor = urlsafe_b64encode(shape.dump_json(tuple(last))).decode()
    return result


def queue(tx: Tx, slug: str | None = None, limit: int = 50, offset: int = 0) -> list[Application]:
    """Who waits for a verdict, most urgent first. Imports not yet released have no date."""
    of_role = [ApplicationRow.role == rows.role(tx, slug).slug] if slug else []
    waiting = select(ApplicationRow).where(ApplicationRow.stage == Stage.REVIEW, *of_role)
    urgent_first = waiting.order_by(col(ApplicationRow.due_at).nulls_last(), col(ApplicationRow.id))
    return describe(tx, tx.exec(urgent_first.limit(limit).offset(offset)).all())


def search(tx: Tx, text: str, limit: int = 50, *, inside_words: bool = True) -> list[Application]:
    """By part of an address, or by the words of a name in any order, however they are written.

    Without `inside_words`, each word that is typed must begin a word of the name, or the address.
    """
    if not (typed := email_key(scrubbed(text))):
        return []
    if by_id := tx.get(ApplicationRow, typed.split()[0]):
        return describe(tx, [by_id])
    name, address = " " + col(ApplicationRow.name_key) + " ", col(ApplicationRow.email_key)
    words = name_key(re.sub("[-‐–,.，、،·・]", " ", typed)).split()
    if "@" in typed:
        fits = address.contains(typed, autoescape=True)
    elif not words or re.search(r"\w(#|\+\+)", typed):
        return []  # C++ and C# are nobody's name.
    elif len(words) == 1 and len(words[0]) < 3 and words[0].upper() != words[0]:
        # Nearly every name has an R in it. A script with no capitals says more in one sign.
        fits = name.contains(f" {words[0]} ")
    elif inside_words:
        fits = address.contains(typed, autoescape=True) | and_(*map(name.contains, words))
    else:
        fits = address.startswith(typed, autoescape=True)
        fits |= and_(*(name.contains(f" {word}") for word in words))
    newest_first = select(ApplicationRow).where(fits).order_by(rows.APPLIED_AT.desc())
    return describe(tx, tx.exec(newest_first.limit(limit)).all())


def _read_cursor(cursor: str, shape: TypeAdapter[Any]) -> Any:
    try:
        return shape.validate_json(urlsafe_b64decode(cursor))
    except ValueError:
        raise Invalid({"cursor": "Use the next_cursor of an earlier answer."}) from None
