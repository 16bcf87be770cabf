"""Wires real parts into Temporal's workers, and runs them with the relay and the watchdog."""

import asyncio
import gc
import inspect
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import timedelta
from typing import Any

from temporalio.client import Client
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from activities.asking import Asking
from activities.base import Guard
from activities.erasure import Erasing
from activities.mail import Mailing
from activities.roles import Roles
from activities.screening import Screening
from activities.thread import Threads
from cli import temporal
from cli.worker.relay import WORKFLOWS, Relay
from cli.worker.watchdog import watch
from shortlist import logs
from shortlist.cv.reader import MAX_CHILDREN, Reader
from shortlist.operations import upkeep
from shortlist.scoring import claude
from shortlist.scoring.model import open_scorer
from shortlist.store.database import Database
from workflows.digest import DigestWorkflow
from workflows.names import Lane, task_queue

log = logging.getLogger(__name__)

EVERY_WORKFLOW = [*WORKFLOWS.values(), DigestWorkflow]


async def work(database: Database, client: Client) -> None:
    """Runs until it is cancelled, and then lets any mail that is leaving finish."""
    settings = database.settings
    installation = await database.do(upkeep.sign_on)
    searchable = await temporal.add_search_attributes(client)
    async with AsyncExitStack() as stack:
        reader = stack.enter_context(Reader())
        scorer = await stack.enter_async_context(open_scorer(settings))
        if model := claude.client(settings):
            await stack.enter_async_context(model)
        screening, mailing = Screening(database, reader, scorer), Mailing(database)
        threads, roles, erasing = Threads(database), Roles(database), Erasing(database)

        def worker(lane: Lane, slots: int, *steps: Callable[..., Any], **more: Any) -> Worker:
            return Worker(
                client,
                task_queue=task_queue(installation, lane),
                activities=steps,
                max_concurrent_activities=slots,
                # A worker that freezes is handed a step for each open poll, and each must time out.
                activity_task_poller_behavior=PollerBehaviorSimpleMaximum(2),
                interceptors=[Guard(database)],
                graceful_shutdown_timeout=settings.smtp_timeout.span + timedelta(seconds=2),
                **more,
            )

        workers = [
            worker(
                Lane.MAIN,
                16,
                screening.route,
                *_steps(threads, roles, erasing),
                workflows=EVERY_WORKFLOW,
                # Most runs wait for days. One that has left the cache replays in milliseconds.
                max_cached_workflows=200,
                # Each takes a thread, and more would only queue for the interpreter.
                max_concurrent_workflow_tasks=8,
                sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
            ),
            worker(Lane.CV, 2 * MAX_CHILDREN, screening.check_application),
            # Twice the calls at once, so that the next step is at hand when a call ends.
            worker(Lane.MODEL, 2 * settings.model_concurrency, screening.score_cv),
            worker(Lane.MAIL, settings.smtp_concurrency, *_steps(mailing)),
            worker(Lane.ASK, 8, *_steps(Asking(database, model))),
        ]
        # What is loaded by now lives for good, and would only slow each collection.
        gc.freeze()
        # Only a full collection frees a run that has left the cache.
        gc.set_threshold(4_000, 1, 1)
        log.info("The worker is running.", extra=logs.fields(scorer=scorer.name))
        async with asyncio.TaskGroup() as tasks:
            for one in workers:
                tasks.create_task(_run(one))
            tasks.create_task(Relay(database, client, installation, searchable=searchable).run())
            tasks.create_task(watch(database, client, installation))


async def _run(worker: Worker) -> None:
    """Asks for a shutdown, since a worker that is cancelled while it starts never finishes one."""
    running = asyncio.create_task(worker.run())
    try:
        await asyncio.shield(running)
    finally:
        await worker.shutdown()


def _steps(*groups: object) -> list[Callable[..., Any]]:
    """A group's public methods are its activities."""
    methods = (found for group in groups for found in inspect.getmembers(group, inspect.ismethod))
    return [method for name, method in methods if not name.startswith("_")]
