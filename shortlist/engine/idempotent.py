"""Idempotent sending: a row is claimed and then settled, so that nothing is sent twice.

pending → sending → sent, failed or unknown. A row is claimed just before it is handed over, and
settled after the answer. It is claimed again only when it is certain that the last try did not
arrive, or when the receiver drops repeats. The caller holds the row's lock throughout.
"""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlmodel import SQLModel

from shortlist.engine.failures import LONGEST_BACKOFF, Failure, Kind, backoff
from shortlist.engine.store.columns import new_id, word
from shortlist.engine.store.database import Tx

# A claim outlasts its holder's own deadline, so the holder has stopped before anyone doubts it.
_LEASE_PAST_DEADLINE = timedelta(seconds=2)
_LONGEST_PUT_OFF = timedelta(days=1)


class SendStatus(StrEnum):
    PENDING = "pending"
    SENDING = "sending"
    SENT = "sent"
    FAILED = "failed"
    UNKNOWN = "unknown"
    CAPTURED = "captured"
    CANCELLED = "cancelled"
    BOUNCED = "bounced"  # It was taken, and word came later that it did not arrive.

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        """Clients that were generated from the API know it by this name."""
        return {**handler(source), "ref": "MailStatus"}


UNSETTLED = (SendStatus.PENDING, SendStatus.SENDING)
NEEDS_A_PERSON = (SendStatus.FAILED, SendStatus.UNKNOWN, SendStatus.BOUNCED)
HANDED_OVER = (SendStatus.SENT, SendStatus.UNKNOWN, SendStatus.CAPTURED)


class IdempotentSend(SQLModel):
    """The columns that a table needs for its rows to be claimed and settled."""

    status: SendStatus = word(SendStatus, default=SendStatus.PENDING)
    problem: str | None = None
    due_at: datetime  # The next try or, while `sending`, the end of the claim's lease.
    claim: str | None = None
    in_doubt_since: datetime | None = None
    put_off_since: datetime | None = None
    failures: int = 0
    settled_at: datetime | None = None


def is_due(tx: Tx, row: IdempotentSend) -> bool:
    return row.status is SendStatus.PENDING and row.due_at <= tx.now


def is_abandoned(tx: Tx, row: IdempotentSend) -> bool:
    """Its claim has run out with no word from the holder, so it may or may not have arrived."""
    return row.status is SendStatus.SENDING and row.due_at <= tx.now


def claim(tx: Tx, row: IdempotentSend, within: timedelta) -> str:
    """Returns the claim's token. Its holder must finish, or give up, `within` this time."""
    row.status, row.claim = SendStatus.SENDING, new_id()
    row.due_at = tx.now + within + _LEASE_PAST_DEADLINE
    return row.claim


def is_news(row: IdempotentSend, token: str, failure: Failure | None) -> bool:
    """Whether a holder's report counts. A success counts even after the lease has run out."""
    return row.claim == token and (failure is None or row.status is SendStatus.SENDING)


def fail(
    tx: Tx,
    row: IdempotentSend,
    failure: Failure,
    *,
    tries: int,
    drops_repeats: bool,
    spared: bool = False,
) -> bool:
    """Notes a failed try, and sets the time of the next. False if there is to be no other.

    A row is `spared` when the failure is its provider's: it waits, and uses none of its tries.
    """
    row.problem, first = failure.reason, tx.settings.first_retry_after.span
    if failure.kind is Kind.IN_DOUBT:
        row.in_doubt_since = row.in_doubt_since or tx.now
    if row.in_doubt_since and not drops_repeats:
        return False
    if spared:
        pause = timedelta(0)
    elif failure.kind is Kind.PUT_OFF:
        row.put_off_since = row.put_off_since or tx.now
        if (so_far := tx.now - row.put_off_since) >= _LONGEST_PUT_OFF:
            return False
        pause = min(first + so_far, LONGEST_BACKOFF)
    else:
        row.failures += 1
        if row.failures >= tries or failure.kind is Kind.PERMANENT:
            return False
        pause = backoff(first, row.failures)
    row.status, row.due_at = SendStatus.PENDING, tx.now + pause
    return True


def settle(tx: Tx, row: IdempotentSend, status: SendStatus) -> None:
    """An earlier try may have arrived, and only a success can take that doubt away."""
    if status is SendStatus.SENT:
        row.status, row.problem = status, None
    else:
        row.status = SendStatus.UNKNOWN if row.in_doubt_since else status
    row.settled_at = row.settled_at or tx.now


def cancel(tx: Tx, mail: IdempotentSend) -> None:
    """Only what is still waiting can be cancelled."""
    if mail.status is SendStatus.PENDING:
        settle(tx, mail, SendStatus.CANCELLED)
