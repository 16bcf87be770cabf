"""What a call can cost. The most is reserved before it leaves, so that no limit is ever passed."""

from datetime import datetime
from enum import Enum, auto
from typing import Any

from sqlmodel import SQLModel, col, func, select

from shortlist.engine.prices import Price
from shortlist.engine.store.database import Tx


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
