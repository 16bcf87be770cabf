"""Keeps the copy of one host's busy times fresh, for as long as their calendar is connected."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.calendars import Calendars
    from workflows.engine.names import Lane
    from workflows.engine.waking import Woken


@workflow.defn(name="calendar")
class CalendarWorkflow(Woken):
    @workflow.run
    async def run(self, host_id: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            calendar = await self.take(
                Calendars.read_calendar, host_id, "Keep reading the calendar", Lane.POLL
            )
            if calendar.read_again_at:
                await self.sleep_until(calendar.read_again_at, "Read it again")
            elif not self.woken:
                return
        workflow.continue_as_new(host_id)
