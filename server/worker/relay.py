"""Delivers stored facts to their workflows, by signal-with-start, until Temporal has each one."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.exc import OperationalError
from temporalio.client import Client
from temporalio.common import SearchAttributeKey, SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError

from server import temporal
from server.worker import schedules
from shortlist.engine import logs, outbox
from shortlist.engine.outbox import DELIVERY_LEASE
from shortlist.engine.store.database import Database
from shortlist.engine.subjects import Fact, SubjectKind, take_facts
from workflows.engine import names

log = logging.getLogger(__name__)

# Facts that other processes store are found by polling.
_POLL = timedelta(milliseconds=200)
_BATCH = 20


class Relay:
    def __init__(
        self, database: Database, client: Client, installation: str, subjects: Sequence[SubjectKind]
    ) -> None:
        self._database = database
        self._client = client
        self._installation = installation
        self._subjects = subjects
        self._searchable = False

    async def set_up_search(self) -> bool:
        """Temporal refuses to start a run with a search attribute that its namespace lacks."""
        self._searchable = await temporal.add_search_attributes(self._client)
        return self._searchable

    async def run(self) -> None:
        loop, new_facts = asyncio.get_running_loop(), asyncio.Event()
        self._database.on_new_facts = lambda: loop.call_soon_threadsafe(new_facts.set)
        try:
            while True:
                new_facts.clear()
                if not await self._deliver_a_batch():
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_POLL.total_seconds()):
                            await new_facts.wait()
        finally:
            self._database.on_new_facts = lambda: None

    async def _deliver_a_batch(self) -> bool:
        try:
            if not await self._database.ask(outbox.any_due):
                return False
            due = await self._database.do(take_facts, self._subjects, self._installation, _BATCH)
            taken = await asyncio.gather(*map(self._try, due))
            delivered = [
                fact.event.id or 0 for fact, is_taken in zip(due, taken, strict=True) if is_taken
            ]
            await self._database.do(outbox.mark_delivered, delivered)
        except OperationalError:
            log.warning("The relay cannot reach the database.")
            await asyncio.sleep(1)
            return False
        return bool(delivered)

    async def _try(self, fact: Fact) -> bool:
        """A fact that Temporal does not take comes round again when its lease ends."""
        try:
            async with asyncio.timeout(DELIVERY_LEASE.total_seconds() / 2):
                await self._deliver(fact)
        except (RPCError, TimeoutError) as error:
            cause = error.status.name if isinstance(error, RPCError) else "TIMEOUT"
            fields = logs.fields(event=fact.event.id, cause=cause)
            log.warning("Temporal did not take an event. It is kept for later.", extra=fields)
            return False
        return True

    async def _deliver(self, fact: Fact) -> None:
        if fact.daily_schedule:
            await schedules.keep(self._client, self._installation, fact.daily_schedule)
        attributes = [
            SearchAttributePair(SearchAttributeKey.for_keyword(name), value)
            for name, value in fact.run.search_attributes.items()
        ]
        await self._client.start_workflow(
            fact.workflow,
            fact.run.argument,
            id=fact.run.workflow_id,
            task_queue=names.task_queue(self._installation),
            # The default policies: signal the run that is open, or else start another.
            start_signal=fact.event.signal,
            start_signal_args=[fact.event.kind],
            search_attributes=TypedSearchAttributes(attributes if self._searchable else []),
        )
