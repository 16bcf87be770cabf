"""Sends each notification to each address once.

Nothing queues a notification. A worker looks at what is news now, and tells what it has not told
yet. So no other work can wait for one, and news that has stopped being true is never sent.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, select

from shortlist.engine import idempotent, installation
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.notifications.tables import Notification
from shortlist.engine.signing import keyed_hash, reviewer_link
from shortlist.engine.store.database import Tx

TRIES = 12
LONGEST_TRY = timedelta(seconds=30)
MOST_LINES = 8  # Discord refuses a message of over 2,000 characters.
_NOT_TAKEN = Failure(Kind.PASSING, "It did not take the latest message.")
_DIED = Failure(Kind.IN_DOUBT, "The worker stopped while the latest message was leaving.")


@dataclass(frozen=True)
class Topic:
    """All the news on one topic shares a line. Nothing in it may be personal."""

    one: str
    path: str  # Under /app/.
    several: str = ""  # The words after their number.


@dataclass(frozen=True)
class News:
    key: str  # It is told again only if it stops being news, and then comes back.
    topic: Topic
    path: str = ""  # Its own page, for when it is alone on its line.


@dataclass(frozen=True)
class Message:
    address: str
    text: str
    tokens: dict[str, str]  # Each claim's, by its news.


def claim(tx: Tx, url: str, news: Sequence[News], seen_at: datetime) -> Message | None:
    """The next message for this address. `news` is all that there was at `seen_at`."""
    installation.lock(tx)
    address = keyed_hash(tx.settings, url)
    by_hash = {keyed_hash(tx.settings, one.key): one for one in news}
    rows = _forget_old_news(tx, address, by_hash, seen_at)
    lines, tokens = defaultdict[Topic, list[News]](list), dict[str, str]()
    for key, one in by_hash.items():
        if (row := rows.get(key)) is None:
            tx.add(row := Notification(address=address, news=key, noticed_at=tx.now, due_at=tx.now))
        if idempotent.is_abandoned(tx, row):
            _fail(tx, row, _DIED)
        if idempotent.is_due(tx, row) and (one.topic in lines or len(lines) < MOST_LINES):
            lines[one.topic].append(one)
            tokens[key] = idempotent.claim(tx, row, LONGEST_TRY)
    text = "\n".join(_line(tx, topic, some) for topic, some in lines.items())
    return Message(address, text, tokens) if tokens else None


def report(tx: Tx, message: Message, *, was_taken: bool) -> None:
    installation.lock(tx)
    failure = None if was_taken else _NOT_TAKEN
    for row in tx.exec(select(Notification).where(Notification.address == message.address)).all():
        if row.news in message.tokens and idempotent.is_news(
            row, message.tokens[row.news], failure
        ):
            if failure:
                _fail(tx, row, failure)
            else:
                idempotent.settle(tx, row, SendStatus.SENT)
        elif was_taken:
            row.problem = None


def problem(tx: Tx, url: str) -> str | None:
    """What went wrong, if a message has failed and none has reached this address since."""
    own = Notification.address == keyed_hash(tx.settings, url)
    failed = select(Notification.problem).where(own, col(Notification.problem).is_not(None))
    return tx.exec(failed.limit(1)).first()


def _forget_old_news(
    tx: Tx, address: str, news: dict[str, News], seen_at: datetime
) -> dict[str, Notification]:
    """Returns the rest of this address's rows. Another worker may have seen later news."""
    kept = {}
    for row in tx.exec(select(Notification)).all():
        if row.news not in news and row.noticed_at <= seen_at:
            tx.delete(row)
        elif row.address == address:
            kept[row.news] = row
    return kept


def _fail(tx: Tx, row: Notification, failure: Failure) -> None:
    """A try that may have arrived is made again, since a repeat does less harm than silence."""
    if not idempotent.fail(tx, row, failure, tries=TRIES, drops_repeats=True):
        idempotent.settle(tx, row, SendStatus.FAILED)


def _line(tx: Tx, topic: Topic, news: Sequence[News]) -> str:
    if len(news) == 1:
        return f"{topic.one} {reviewer_link(tx.settings, news[0].path or topic.path)}"
    return f"{len(news)} {topic.several} {reviewer_link(tx.settings, topic.path)}"
