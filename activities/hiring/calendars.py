"""Reading a host's calendar."""

from temporalio import activity

from activities.engine.base import Activities
from shortlist.hiring.calendars import reading
from shortlist.hiring.calendars.reading import CalendarState


class Calendars(Activities):
    @activity.defn
    async def read_calendar(self, host_id: str) -> CalendarState:
        return await reading.refresh(self._database, host_id)
