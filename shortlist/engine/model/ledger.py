"""The ledger of what the model costs, with one row for each call.

The most that a call can cost is reserved before it leaves, so that no cost is missed and no limit
is ever passed. The reply then settles it.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import bindparam
from sqlmodel import Field, SQLModel, col, func, select, update

from shortlist.engine.installation import KEYWORD_SCORER, is_behind_a_url, model_of
from shortlist.engine.model.interface import MAX_TOKENS_AFTER_CUT_OFF, Reply, time_allowed
from shortlist.engine.prices import DEAREST, FREE, PRICES, Price
from shortlist.engine.settings import Settings
from shortlist.engine.store.columns import random_id, word
from shortlist.engine.store.database import Tx

UNTIL_OTHERS_FINISH = timedelta(seconds=2)


class Purpose(StrEnum):
    SCORE = "score"  # Its subject is an application.
    DRAFT_JOB = "draft_job"
    QUESTION = "question"  # Its subject is a conversation.
    EXAM = "exam"
    POSTING = "posting"  # For its fit, or for its letter.


class ModelCall(SQLModel, table=True):
    __tablename__ = "model_call"

    id: str = random_id()
    purpose: Purpose = word(Purpose)
    subject_id: str | None = Field(default=None, index=True)  # An erasure clears it.
    # The number of the conversation's turn, of the draft job's call, of the exam's CV, or of the
    # rubric version whose re-score pays.
    part: int | None = None
    role: str | None = Field(default=None, index=True)
    scorer: str
    at: datetime
    finished: bool = False
    unaccounted_usd: float = 0  # The most that it can have cost, until the service says.
    cost_usd: float = 0
    tokens_in: int = 0
    tokens_out: int = 0


class Totals(NamedTuple):
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cost_usd: float = 0
    unaccounted_usd: float = 0

    @property
    def at_most_usd(self) -> float:
        return round(self.cost_usd + self.unaccounted_usd, 8)


class Room(Enum):
    """Whether a limit has room for one more call."""

    NOW = auto()
    WHEN_OTHERS_FINISH = auto()
    NEVER = auto()


def listed_price(settings: Settings, scorer: str) -> Price | None:
    return (PRICES | settings.model_prices).get(model_of(scorer))


def price(settings: Settings, scorer: str) -> Price:
    """Anthropic always charges, so caps err on the safe side. Another server may well be free."""
    may_be_free = scorer == KEYWORD_SCORER or is_behind_a_url(scorer)
    return listed_price(settings, scorer) or (FREE if may_be_free else DEAREST)


def usual_tokens(tx: Tx, scorer: str, *which: Any) -> tuple[int, int] | None:
    """In and out, for an answered call. Only real calls show how much a model thinks."""
    usual = totals(tx, ModelCall.scorer == scorer, ModelCall.tokens_in > 0, *which)
    if not usual.calls:
        return None
    return round(usual.tokens_in / usual.calls), round(usual.tokens_out / usual.calls)


def room(tx: Tx, most: float, limit: float, *which: Any) -> Room:
    """Hold the lock of whatever has the limit, or calls made together could pass it together."""
    # A call that died with its worker counts as spent, at the most that it can have cost.
    is_recent = col(ModelCall.at) > tx.now - time_allowed(tx.settings, MAX_TOKENS_AFTER_CUT_OFF)
    by_state = totals_by(tx, col(ModelCall.finished).is_(False) & is_recent, *which)
    spent, in_flight = (by_state.get(key, Totals()).at_most_usd for key in (False, True))
    if not most or spent + in_flight + most <= limit:
        return Room.NOW
    return Room.WHEN_OTHERS_FINISH if spent + most <= limit else Room.NEVER


def reserve(tx: Tx, purpose: Purpose, scorer: str, most: float, **paid_for: Any) -> ModelCall:
    call = ModelCall(purpose=purpose, scorer=scorer, at=tx.now, unaccounted_usd=most, **paid_for)
    tx.add(call)
    return call


_ONE_CALL = update(ModelCall).where(col(ModelCall.id) == bindparam("call"))


def settle(tx: Tx, call: ModelCall, used: Reply) -> bool:
    """False if its row has gone, as it does when a job search is forgotten."""
    values = {
        "finished": True,
        "tokens_in": used.tokens_in,
        "tokens_out": used.tokens_out,
        "cost_usd": price(tx.settings, call.scorer).of(used.tokens_in, used.tokens_out),
        "unaccounted_usd": call.unaccounted_usd if used.unanswered else 0,
    }
    # The call was reserved in an earlier transaction, so this one holds no copy of its row.
    return tx.connection().execute(_ONE_CALL, {"call": call.id, **values}).rowcount > 0


def keep_only_cost(tx: Tx, subject_ids: Sequence[str]) -> int:
    """For an erasure, after which reports and caps must still be right. Returns how many calls."""
    theirs = update(ModelCall).where(col(ModelCall.subject_id).in_(subject_ids))
    # A call that is still out is never settled after this, so its reservation stays.
    cleared = theirs.values(subject_id=None, at=tx.now, finished=True, tokens_in=0, tokens_out=0)
    return tx.exec(cleared).rowcount


def every_call(tx: Tx) -> list[dict[str, Any]]:
    """Only what an erasure would keep, since a restore may take away what each was for."""
    left_out = {"subject_id", "part", "tokens_in", "tokens_out"}
    return [call.model_dump(exclude=left_out) for call in tx.exec(select(ModelCall))]


def add_missing(tx: Tx, calls: Sequence[dict[str, Any]]) -> None:
    """For a restore, which gives no money back. None of these calls is still out."""
    known = set(tx.exec(select(ModelCall.id)))
    missing = (call for call in calls if call["id"] not in known)
    ended = {"finished": True, "at": tx.now}
    tx.add_all(ModelCall.model_validate(call, update=ended) for call in missing)


_SUMS = [func.count(col(ModelCall.id))] + [
    func.coalesce(func.sum(getattr(ModelCall, name)), 0) for name in Totals._fields[1:]
]


def totals(tx: Tx, *which: Any) -> Totals:
    sums: Any = tx.exec(select(*_SUMS).where(*which)).one()
    return Totals(*sums)


def totals_by(tx: Tx, key: Any, *which: Any) -> dict[Any, Totals]:
    grouped = select(key.label("key"), *_SUMS).where(*which).group_by("key")
    return {value: Totals(*sums) for value, *sums in tx.exec(grouped)}


def of_role(slug: str, *purposes: Purpose) -> Any:
    return (col(ModelCall.role) == slug) & col(ModelCall.purpose).in_(purposes)


def of_subject(id: str, part: int | None = None) -> Any:
    its = col(ModelCall.subject_id) == id
    return its if part is None else its & (col(ModelCall.part) == part)
