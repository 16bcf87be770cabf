"""Each role's Temporal Schedule, which starts a digest at its review times."""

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

from shortlist.screening.role_file import RoleFile
from workflows import names
from workflows.digest import DigestWorkflow

_CLOCKS_CHANGE_BEFORE = time(4)


async def set_digest_times(client: Client, installation: str, role: RoleFile) -> None:
    schedule_id = names.schedule_id(installation, role.slug)
    schedule = Schedule(
        action=ScheduleActionStartWorkflow(
            DigestWorkflow.run, role.slug, id=schedule_id, task_queue=names.task_queue(installation)
        ),
        spec=review_times(role),
        # After an outage, one digest is enough.
        policy=SchedulePolicy(
            overlap=ScheduleOverlapPolicy.SKIP, catchup_window=timedelta(hours=1)
        ),
    )
    with suppress(ScheduleAlreadyRunningError):
        await client.create_schedule(schedule_id, schedule)
        return
    await client.get_schedule_handle(schedule_id).update(lambda _: ScheduleUpdate(schedule))


def review_times(role: RoleFile) -> ScheduleSpec:
    times = {time.fromisoformat(at) for at in role.timing.review_times}
    # Temporal skips a time that a clock change leaves out, so the small hours are tried again an
    # hour later. The ledger's key makes the second try send nothing on other days.
    times |= {at.replace(hour=at.hour + 1) for at in times if at < _CLOCKS_CHANGE_BEFORE}
    calendars = [
        ScheduleCalendarSpec(hour=[ScheduleRange(at.hour)], minute=[ScheduleRange(at.minute)])
        for at in sorted(times)
    ]
    return ScheduleSpec(calendars=calendars, time_zone_name=role.timezone)
