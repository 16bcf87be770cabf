"""Lists of applications. Totals are ranked only within one rubric version and one scorer."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, TypeAdapter
from sqlmodel import and_, case, col, func, select, tuple_

from shortlist.engine.errors import Invalid
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, name_key, scrubbed
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.links import read_source
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review import tags
from shortlist.hiring.review.application import describe
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.review.tables import Tag
from shortlist.hiring.roles.questions import by_key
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


@dataclass(frozen=True)
class Filter:
    """An empty part lets everyone through."""

    tag: str = ""
    source: str = ""
    answer: str = ""  # The key of a rule or a question, a colon, and the answer.
    round: int | None = None

    def conditions(self) -> Iterator[Any]:
        if self.tag:
            yield rows.ID.in_(select(Tag.application_id).where(Tag.name == tags.spelled(self.tag)))
        if self.source:
            yield ApplicationRow.source == read_source(self.source)
        if self.round:
            yield ApplicationRow.round == self.round

    def fits_answers(self, application: ApplicationRow) -> bool:
        """Answers are kept as JSON in two shapes, which the two databases cannot search alike."""
        if not self.answer:
            return True
        key, _, wanted = (part.strip() for part in self.answer.casefold().partition(":"))
        given = (application.answers | by_key(application.question_answers)).get(key)
        if isinstance(given, bool):
            return wanted in (("yes", "true") if given else ("no", "false"))
        return given is not None and str(given).casefold().removesuffix(".0") == wanted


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
    only: Filter = Filter(),
) -> Page:
    """The cursor is a place in the order, so rows that come and go shift nothing."""
    rows.role(tx, slug)
    if only.answer and ":" not in only.answer:
        raise Invalid({"answer": "Write a key, a colon and the answer, like right_to_work:yes."})
    keys, shape = _ORDERS[order]
    listed = select(ApplicationRow, *keys).where(ApplicationRow.role == slug, *only.conditions())
    if order is Order.TOTAL:
        listed = listed.outerjoin(Score, col(Score.id) == ApplicationRow.score_id)
    if stage:
        listed = listed.where(ApplicationRow.stage == stage)
    if cursor:
        listed = listed.where(tuple_(*keys) > _read_cursor(cursor, shape))
    listed = listed.order_by(*keys).limit(None if only.answer else limit + 1)
    with tx.exec(listed.execution_options(yield_per=200)) as every:
        found = list(islice((row for row in every if only.fits_answers(row[0])), limit + 1))
    result = Page(items=describe(tx, [application for application, *_ in found[:limit]]))
    if len(found) > limit:
        _, *last = found[limit - 1]
        result.next_cursor = urlsafe_b64encode(shape.dump_json(tuple(last))).decode()
    return result


def sources(tx: Tx, slug: str) -> Sequence[str | None]:
    named = select(ApplicationRow.source).where(col(ApplicationRow.source).is_not(None))
    used = named.where(ApplicationRow.role == slug).distinct().order_by(ApplicationRow.source)
    return tx.exec(used.limit(100)).all()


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
