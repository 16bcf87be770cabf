"""Runs one side: a Temporal worker for each task queue, the relay and the watchdog."""

import asyncio
import gc
import inspect
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib.metadata import version
from typing import Any

from temporalio.client import Client
from temporalio.worker import (
    PollerBehaviorSimpleMaximum,
    UnsandboxedWorkflowRunner,
    Worker,
    WorkflowRunner,
)
from temporalio.workflow import NondeterminismError

from activities.engine.base import Guard
from activities.engine.checkup import answer_checkup
from server.worker.relay import Relay
from server.worker.upgrade import end_outdated_runs
from server.worker.watchdog import watch
from shortlist.engine import logs
from shortlist.engine.installation import scorer_name, sign_on
from shortlist.engine.model import exams
from shortlist.engine.store.database import Database, Tx
from shortlist.engine.subjects import SubjectKind
from workflows.engine.checkup import CheckupWorkflow
from workflows.engine.names import TaskQueue, task_queue

log = logging.getLogger(__name__)

_RELEASE = version("shortlist")
# The sandbox finds mistakes in a workflow's code, which is the same in every installation. So the
# tests' workers run in it, and an installation's are spared its time and memory.
RUNNER: WorkflowRunner = UnsandboxedWorkflowRunner()

# For each task queue: how many of its activities may run at once, and those activities.
ActivitiesByQueue = Mapping[TaskQueue, tuple[int, Sequence[Callable[..., Any]]]]


def tune_the_collector() -> None:
    """For a process that is about to be a worker. It holds for the whole process, and for good."""
    # What is loaded by now lives for good, and would only slow each collection.
    gc.freeze()
    # Only a full collection frees a run that has left the cache.
    gc.set_threshold(4_000, 1, 1)


async def run_workers(
    database: Database,
    client: Client,
    workflows: Sequence[type],
    queues: ActivitiesByQueue,
    subjects: Sequence[SubjectKind],
    tidy_up: Callable[[Tx], None],
) -> None:
    settings = database.settings
    installation = await database.do(sign_on)
    await database.do(exams.sit_if_due)
    relay = Relay(database, client, installation, subjects)
    if not await relay.set_up_search():
        log.warning("Add the Keyword search attributes Role and Stage to the namespace.")
    await end_outdated_runs(database, client)
    workers = [
        Worker(
            client,
            task_queue=task_queue(installation, queue),
            # Left to itself, the SDK spends a second on a hash of every module that is loaded.
            build_id=_RELEASE,
            workflows=[*workflows, CheckupWorkflow] if queue is TaskQueue.MAIN else (),
            workflow_runner=RUNNER,
            activities=[*activities, answer_checkup],
            max_concurrent_activities=at_once,
            # A frozen worker is still handed one step for each of its polls, and each of those
            # is delayed until it times out. So there are few polls.
            activity_task_poller_behavior=PollerBehaviorSimpleMaximum(2),
            # Each takes memory, and most wait for days. One that has left the cache replays
            # in milliseconds.
            max_cached_workflows=160,
            max_concurrent_workflow_tasks=8,
            # Workflow code never blocks, so more threads would only compete for the interpreter.
            workflow_task_executor=ThreadPoolExecutor(1, "workflows"),
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=3),
            # A run that cannot be replayed ends, and the watchdog starts it again from its row.
            workflow_failure_exception_types=[NondeterminismError],
            interceptors=[Guard(database)],
            graceful_shutdown_timeout=settings.smtp_timeout.span + timedelta(seconds=2),
        )
        for queue, (at_once, activities) in queues.items()
    ]
    log.info("The worker is running.", extra=logs.fields(scorer=scorer_name(settings)))
    async with asyncio.TaskGroup() as tasks:
        for worker in workers:
            tasks.create_task(_run(worker))
        tasks.create_task(relay.run())
        tasks.create_task(watch(database, client, installation, subjects, relay, tidy_up))


def activities_of(*groups: object) -> list[Callable[..., Any]]:
    """A group's public methods are its activities."""
    methods = (found for group in groups for found in inspect.getmembers(group, inspect.ismethod))
    return [method for name, method in methods if not name.startswith("_")]


async def _run(worker: Worker) -> None:
    """Shuts the worker down in order. Cancelling one that is still starting would hang."""
    running = asyncio.create_task(worker.run())
    try:
        await asyncio.shield(running)
    finally:
        await worker.shutdown()
