"""A calendar with the real command and a real worker."""

from datetime import UTC, datetime, timedelta

import pytest
from temporalio.client import WorkflowExecutionStatus

from tests.hiring.calendars.files import between, calendar
from tests.seeking.boards import Reply
from tests.support import people
from tests.support.temporal import run
from tests.support.waiting import until

SECRET = "private-0a1b2c/basic.ics"


@pytest.mark.long
def test_a_calendar_is_read_again_and_again_until_it_is_removed(make_site, boards):
    site, (_, rita), now = make_site(calendar_every="1s"), people.REVIEWER, datetime.now(UTC)
    site.put_role()
    url = boards.serve(SECRET, calendar(between(now, now + timedelta(days=30))))
    said = [site.command("reviewer", "calendar", rita, f"{url}-mistyped")]
    assert said[0].returncode == 1 and "Nothing is at this address (404)" in said[0].stderr
    said.append(site.command("reviewer", "calendar", rita, url))
    assert "Stretches of busy time: 1." in said[1].stdout
    site.start_worker()
    picker = site.mail(site.apply(people.INVITE), "invite").link("book")
    assert "No time is free" in site.outsider.get(picker).text

    boards.serve(SECRET, calendar())
    until(lambda: 'name="start"' in site.outsider.get(picker).text)
    boards.serve(SECRET, Reply(status=503))
    until(lambda: site.mailbox.of(rita, "calendar"))
    said.append(site.command("reviewer", "calendar", rita))
    assert "The site is in trouble (503)." in said[2].stdout
    # The removal's signal starts another short run if this one has noticed first, and ended.
    reading = site.temporal.describe(f"calendar/{site.reviewer.id}")
    site.command("reviewer", "calendar", rita, "--remove")

    handle = site.temporal.client.get_workflow_handle(reading.id, run_id=reading.run_id)
    until(lambda: run(handle.describe()).status is WorkflowExecutionStatus.COMPLETED)
    history = run(handle.fetch_history())
    stored = b"".join(event.SerializeToString() for event in history.events)
    assert b"The last copy stays" in stored and b"0a1b2c" not in stored
    assert "0a1b2c" not in "".join(one.stdout + one.stderr for one in said)
    assert len(site.mailbox.of(rita, "calendar")) == 1
