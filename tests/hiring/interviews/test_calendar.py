"""Durations, review times and clock changes."""

from datetime import UTC, datetime

import pytest

from shortlist.engine.durations import Duration
from shortlist.hiring.roles import role_file, workdays
from tests.support import people

ROLE = role_file.from_fields(people.role())


@pytest.mark.parametrize(("year", "last_day"), [(2026, 28), (2027, 29)])
def test_six_months_after_31_august_is_the_last_day_of_february(year, last_day):
    closed = datetime(year, 8, 31, 12, tzinfo=ROLE.zone)

    erased = Duration("6mo").after(closed, ROLE.zone)

    assert erased == datetime(year + 1, 2, last_day, 12, tzinfo=ROLE.zone)


def test_with_no_days_off_the_promise_is_three_calendar_days():
    friday = datetime(2027, 1, 8, 17, tzinfo=UTC)

    assert workdays.promised_time(ROLE, friday) == datetime(2027, 1, 11, 17, tzinfo=UTC)


def test_the_next_digest_keeps_its_local_time_when_the_clocks_go_forward():
    saturday_evening = datetime(2027, 3, 27, 20, tzinfo=UTC)

    assert workdays.next_digest_time(ROLE, saturday_evening) == datetime(2027, 3, 28, 8, tzinfo=UTC)
