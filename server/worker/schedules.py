"""Keeps a Temporal Schedule for each workflow that runs at the same times each day."""

from contextlib import suppress
from datetime import time, timedelta

from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleCalendarSpec,
    ScheduleOverlapPolicy,
    SchedulePolicy,
    ScheduleRange,
    ScheduleSpec,
    ScheduleUpdate,
)

from shortlist.engine.subjects import DailySchedule
from workflows.engine import names

_CLOCKS_CHANGE_BEFORE = time(4)


async def keep(client: Client, installation: str, daily_schedule: DailySchedule) -> None:
    """Creates the schedule, or brings it up to date."""
    schedule_id = daily_schedule.run.workflow_id
    schedule = Schedule(
        action=ScheduleActionStartWorkflow(
            daily_schedule.workflow,
            daily_schedule.run.argument,
            id=schedule_id,
            task_queue=names.task_queue(installation),
        ),
        spec=spec_of(daily_schedule),
        # After an outage, one run is enough.
        policy=SchedulePolicy(
            overlap=ScheduleOverlapPolicy.SKIP, catchup_window=timedelta(hours=1)
        ),
    )
    with suppress(ScheduleAlreadyRunningError):
        await client.create_schedule(schedule_id, schedule)
        return
    await client.get_schedule_handle(schedule_id).update(lambda _: ScheduleUpdate(schedule))


def spec_of(daily_schedule: DailySchedule) -> ScheduleSpec:
    times = {time.fromisoformat(at) for at in daily_schedule.times}
    # Temporal skips a time that a clock change leaves out, so the small hours are tried again an
    # hour later. The ledger's key makes the second try send nothing on other days.
    times |= {at.replace(hour=at.hour + 1) for at in times if at < _CLOCKS_CHANGE_BEFORE}
    calendars = [
        ScheduleCalendarSpec(hour=[ScheduleRange(at.hour)], minute=[ScheduleRange(at.minute)])
        for at in sorted(times)
    ]
    return ScheduleSpec(calendars=calendars, time_zone_name=daily_schedule.zone)
