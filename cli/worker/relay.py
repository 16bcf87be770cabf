"""Delivers stored facts to their workflows, by signal-with-start, until Temporal has each one."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy.exc import OperationalError
from temporalio.client import Client
from temporalio.common import SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError

from cli.worker import schedules
from shortlist import logs
from shortlist.store import events, rows
from shortlist.store.database import Database
from shortlist.store.events import Delivery
from shortlist.store.tables import Subject
from workflows import names
from workflows.applicant import ApplicantWorkflow
from workflows.conversation import ConversationWorkflow
from workflows.erasure import ErasureWorkflow
from workflows.notice import NoticeWorkflow
from workflows.retention import RetentionWorkflow
from workflows.thread_types import Start

log = logging.getLogger(__name__)

WORKFLOWS: dict[Subject, Any] = {
    Subject.THREAD: ApplicantWorkflow,
    Subject.ROLE: RetentionWorkflow,
    Subject.NOTICE: NoticeWorkflow,
    Subject.ERASURE: ErasureWorkflow,
    Subject.CONVERSATION: ConversationWorkflow,
}
# Facts that other processes store are found by polling.
_POLL = timedelta(milliseconds=200)
_BATCH = 20


class Relay:
    def __init__(
        self, database: Database, client: Client, installation: str, *, searchable: bool
    ) -> None:
        self._database = database
        self._client = client
        self._installation = installation
        self._searchable = searchable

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
            if not await self._database.ask(events.any_due):
                return False
            due = await self._database.do(events.take_due, _BATCH)
            taken = await asyncio.gather(*map(self._try, due))
            delivered = [
                fact.event_id for fact, is_taken in zip(due, taken, strict=True) if is_taken
            ]
            await self._database.do(events.mark_delivered, delivered)
        except OperationalError:
            log.warning("The relay cannot reach the database.")
            await asyncio.sleep(1)
            return False
        return bool(delivered)

    async def _try(self, fact: Delivery) -> bool:
        """A fact that Temporal does not take comes round again when its lease ends."""
        try:
            async with asyncio.timeout(events.DELIVERY_LEASE.total_seconds() / 2):
                await self._deliver(fact)
        except (RPCError, TimeoutError) as error:
            cause = error.status.name if isinstance(error, RPCError) else "TIMEOUT"
            fields = logs.fields(event=fact.event_id, cause=cause)
            log.warning("Temporal did not take an event. It is kept for later.", extra=fields)
            return False
        return True

    async def _deliver(self, fact: Delivery) -> None:
        if fact.subject is Subject.ROLE and fact.kind in ("role_created", "role_changed"):
            role = await self._database.ask(rows.role, fact.subject_id)
            await schedules.set_digest_times(self._client, self._installation, role.file)
        await self._client.start_workflow(
            WORKFLOWS[fact.subject].run,
            Start(fact.subject_id, fact.stage) if fact.stage else fact.subject_id,
            id=names.id_of(self._installation, fact.subject, fact.subject_id, fact.role),
            task_queue=names.task_queue(self._installation),
            # The default policies: signal the run that is open, or else start another.
            start_signal=fact.signal,
            start_signal_args=[fact.kind],
            search_attributes=self._attributes(fact),
        )

    def _attributes(self, fact: Delivery) -> TypedSearchAttributes | None:
        if not (self._searchable and fact.role and fact.stage):
            return None
        return TypedSearchAttributes(
            [
                SearchAttributePair(names.ROLE, fact.role),
                SearchAttributePair(names.STAGE, fact.stage.value),
            ]
        )
