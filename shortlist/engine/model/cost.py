"""What a call can cost. The most is reserved before it leaves, so that no limit is ever passed."""

from datetime import datetime
from enum import Enum, auto
from typing import Any

from sqlmodel import SQLModel, col, func, select

from shortlist.engine.prices import Price
from shortlist.engine.store.database import Tx

# Thinking counts against the limit. A reply that was cut off is asked for again with more room.
MAX_TOKENS = 4_000
MAX_TOKENS_AFTER_CUT_OFF = 12_000
# What the service wraps around a request, with room to spare.
FRAMING_TOKENS = 1_000


class Room(Enum):
    """Whether a limit has room for one more call."""

    NOW = auto()
    WHEN_OTHERS_FINISH = auto()
    NEVER = auto()


class Reservation(SQLModel):
    """The columns of a call's row. It is written before the call leaves, so no cost is missed."""

    at: datetime
    finished: bool = False
    unaccounted_usd: float = 0  # The most that it can have cost, until the service says.
    cost_usd: float = 0
    tokens_in: int = 0
    tokens_out: int = 0

    def settle(self, price: Price, tokens_in: int, tokens_out: int, *, unanswered: bool) -> None:
        self.finished, self.tokens_in, self.tokens_out = True, tokens_in, tokens_out
        self.cost_usd = price.of(tokens_in, tokens_out)
        if not unanswered:
            self.unaccounted_usd = 0


def most_cost(price: Price, sent: str, max_tokens: int) -> float:
    """A true bound: no token is shorter than a byte, and output stops at `max_tokens`."""
    return price.of(len(sent.encode()) + FRAMING_TOKENS, max_tokens)


def room_for(most: float, limit: float, spent: float, in_flight: float = 0) -> Room:
    if not most or spent + in_flight + most <= limit:
        return Room.NOW
    return Room.WHEN_OTHERS_FINISH if spent + most <= limit else Room.NEVER


def spending(tx: Tx, table: type[Reservation], *which: Any) -> tuple[float, float]:
    """What these calls have spent, and what those in flight may still spend.

    A call that died with its worker counts as spent, at the most that it can have cost.
    """
    is_recent = col(table.at) > tx.now - tx.settings.model_timeout.span
    in_flight = col(table.finished).is_(False) & is_recent
    amount = col(table.cost_usd) + col(table.unaccounted_usd)
    sums = select(func.sum(amount).filter(~in_flight), func.sum(amount).filter(in_flight))
    spent, flying = tx.exec(sums.where(*which)).one()
    return spent or 0, flying or 0
