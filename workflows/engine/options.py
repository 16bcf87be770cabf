"""Timeouts and retries for each kind of step.

Temporal retries without limit: an attempt fails only through our own crash or outage. Providers'
failures are counted, and bounded, in the row. Every step is noticed dead within ten seconds.
"""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.workflow import ActivityConfig

from workflows.engine.names import Lane

_LONGEST_ATTEMPT = {
    Lane.MAIN: timedelta(minutes=5),
    Lane.CV: timedelta(minutes=3),
    Lane.MODEL: timedelta(minutes=30),
    Lane.MAIL: timedelta(minutes=5),
    Lane.ASK: timedelta(minutes=30),
    Lane.WEB: timedelta(minutes=30),
    Lane.POLL: timedelta(hours=24),
}


def activity_options(summary: str, lane: Lane = Lane.MAIN, tries: int = 0) -> ActivityConfig:
    """Queueing has no time limit, so a backlog never fails. 0 `tries` means any number."""
    return ActivityConfig(
        summary=summary,
        task_queue=workflow.info().task_queue + lane,
        start_to_close_timeout=_LONGEST_ATTEMPT[lane],
        heartbeat_timeout=timedelta(seconds=10),
        retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=10), maximum_attempts=tries),
    )
