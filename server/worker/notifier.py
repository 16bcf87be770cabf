"""Sends notifications. It runs beside Temporal and not in it, so that it can tell of its outage."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from shortlist.engine import logs
from shortlist.engine.notifications import ledger
from shortlist.engine.notifications.ledger import News
from shortlist.engine.store.database import Database, Tx

log = logging.getLogger(__name__)

FindNews = Callable[[Tx], Sequence[News]]


async def keep_telling(database: Database, find_news: FindNews) -> None:
    while database.settings.notify_addresses:
        await asyncio.sleep(database.settings.watch_every.span.total_seconds())
        try:
            await tell(database, find_news)
        except Exception:
            # Whatever goes wrong here, it must not stop the worker.
            log.exception("Notifications could not be sent, and will be tried again.")


async def tell(database: Database, find_news: FindNews) -> None:
    """One message at most to each address, side by side."""
    news, seen_at = await database.ask(lambda tx: (find_news(tx), tx.now))
    urls = enumerate(database.settings.notify_addresses, start=1)
    await asyncio.gather(*(_tell_one(database, *each, news, seen_at) for each in urls))


async def _tell_one(
    database: Database, number: int, url: str, news: Sequence[News], seen_at: datetime
) -> None:
    if message := await database.do(ledger.claim, url, news, seen_at):
        was_taken = await asyncio.to_thread(_send, url, message.text)
        await database.do(ledger.report, message, was_taken=was_taken)
        if not was_taken:
            told = "An address in SHORTLIST_NOTIFY_URLS did not take a message."
            log.warning(told, extra=logs.fields(number=number))


def _send(url: str, text: str) -> bool:
    from shortlist.engine.notifications import services

    return services.send(url, text)
