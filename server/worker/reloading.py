"""Takes up what is changed on the Set-up page, and runs the checks that the page asks for.

Clients, queues and limits are all built from the settings when a side starts. So a change stops
the side in order and starts it again, inside the same process.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from sqlalchemy.exc import OperationalError

from server import doctor
from server.doctor import Check
from server.doctor_checks import Checks
from shortlist.engine import faults, outages
from shortlist.engine.settings import Settings
from shortlist.engine.setup import checks, stored
from shortlist.engine.setup.tables import CheckResult, Outcome
from shortlist.engine.store.database import Database, Tx

log = logging.getLogger(__name__)

_LOOK_EVERY = 1  # Seconds.
_DEPENDS_ON = {
    faults.MODEL: stored.MODEL,
    faults.MAIL: ("smtp_url", "mail_from"),
    faults.MAILBOX: ("imap_url",),
}


async def with_current_settings(
    database: Database, work: Callable[[], Coroutine[Any, Any, None]]
) -> None:
    """Runs until it is cancelled, or until `work` raises."""
    while True:
        database.settings = await _sign_on(database)
        working = asyncio.create_task(work())
        looking = asyncio.create_task(_until_changed(database))
        try:
            await asyncio.wait([working, looking], return_when=asyncio.FIRST_COMPLETED)
        finally:
            looking.cancel()
            working.cancel()
            # A mail that is leaving finishes, even if the process is told to stop meanwhile.
            await _to_the_end(working)
        for task in (working, looking):
            if task.done() and not task.cancelled():
                task.result()
        log.info("The settings have changed, so the worker starts again.")


async def _to_the_end(task: asyncio.Task[None]) -> None:
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        await asyncio.wait([task])
        raise


async def _sign_on(database: Database) -> Settings:
    while True:
        with suppress(OperationalError):
            return await database.do(_take_up)
        await asyncio.sleep(1)


def _take_up(tx: Tx) -> Settings:
    """An outage under the old settings says nothing of the new ones, so its work goes at once."""
    checks.sign_on(tx)
    settings = stored.current(tx)
    before, now = tx.settings.origin.versions, settings.origin.versions
    for provider, names in _DEPENDS_ON.items():
        if any(before.get(name) != now.get(name) for name in names):
            outages.end(tx, provider, "has new settings")
    return settings


async def _until_changed(database: Database) -> None:
    def look(tx: Tx) -> tuple[bool, bool]:
        return stored.current(tx) is not tx.settings, checks.any_wanted(tx)

    async with asyncio.TaskGroup() as answers:
        while True:
            with suppress(OperationalError):
                has_changed, is_wanted = await database.ask(look)
                if has_changed:
                    return
                while is_wanted and (claimed := await database.do(checks.claim)):
                    answers.create_task(_answer(database, claimed))
            await asyncio.sleep(_LOOK_EVERY)


async def _answer(database: Database, claimed: CheckResult) -> None:
    check = Check.MAIL if claimed.name == checks.TEST_MAIL else Check(claimed.name)
    try:
        result = await doctor.run(Checks(database, claimed.send_to), check)
        outcome, detail = result.outcome, result.detail
    except Exception:
        # Whatever goes wrong here, it must not stop the worker.
        log.exception("A check could not be run.")
        outcome, detail = Outcome.FAILED, "The check could not be run. The worker’s log says where."
    with suppress(OperationalError):
        await database.do(checks.record, claimed, outcome, detail)
