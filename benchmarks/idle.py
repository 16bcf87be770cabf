"""What a day with no work adds to Temporal's file: python -m benchmarks.idle [hiring] [search]"""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.rig import PATIENCE, rig
from shortlist.engine import installation
from shortlist.hiring.admin.subjects import schedule_id
from shortlist.hiring.calendars import reading
from tests.hiring.calendars.files import calendar
from tests.hiring.mailbox.dovecot import Dovecot
from tests.seeking.boards import Boards, jobs
from tests.seeking.seeker import Seeker
from tests.support.model import Model
from tests.support.temporal import Temporal, run
from tests.support.waiting import until

MINUTES_A_DAY = 1440
READINGS, DIGESTS, SWEEPS = 288, 10, 5
TARGET = 1000


def hiring() -> Iterator[Figure]:
    """A second stands for a minute. The calendar too is read that often, five times its usual."""
    often = dict.fromkeys(("imap_every", "calendar_every", "watch_every"), "1s")
    with (
        closing(Dovecot()) as dovecot,
        closing(Boards()) as boards,
        rig(imap_url=dovecot.url("jobs"), **often) as one,
    ):
        site, url = one.site, boards.serve("basic.ics", calendar())
        asyncio.run(reading.connect(site.database, site.reviewer, url, may_be_private=True))
        with site.database.read() as tx:
            name = installation.row(tx).name
        digests = site.temporal.client.get_schedule_handle(schedule_id(name, "developer"))
        digests_a_day = len(run(digests.describe()).schedule.spec.calendars)
        until(lambda: len(boards.seen) > 30)
        at_first, seen = site.temporal.stored_bytes(), len(boards.seen)
        until(lambda: len(boards.seen) >= seen + READINGS, PATIENCE)
        after_polling = site.temporal.stored_bytes()
        for _ in range(DIGESTS):
            run(digests.trigger())
            time.sleep(2)  # A digest is skipped while the one before it runs.
        taken = run(digests.describe()).info.num_actions
        digest = (site.temporal.stored_bytes() - after_polling) / taken / 1000
    polling = (after_polling - at_first) * MINUTES_A_DAY / READINGS / 1000
    detail = f"{polling:.0f} for polling, and {digests_a_day} digests of {digest:.0f}"
    yield Figure("An idle day of hiring, KB", polling + digests_a_day * digest, TARGET, detail)


def search() -> Iterator[Figure]:
    """A day is one sweep that finds nothing new."""
    for count in (20, 200):
        with (
            TemporaryDirectory() as folder,
            closing(Boards()) as boards,
            closing(Model()) as model,
        ):
            temporal = Temporal(Path(folder))
            try:
                with closing(Seeker(Path(folder), temporal, boards, model)) as seeker:
                    sources = [seeker.source(f"company{n}", jobs(1)) for n in range(count)]
                    seeker.start_worker().start(*sources, wants={"titles": ["pilot"]})
                    at_first = temporal.stored_bytes()
                    for _ in range(SWEEPS):
                        seeker.wake_after(days=1)
                    added = (temporal.stored_bytes() - at_first) / SWEEPS / 1000
            finally:
                temporal.kill()
        yield Figure(f"An idle day of a search with {count} sources, KB", added, TARGET)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("hiring", "search"):
        for figure in {"hiring": hiring, "search": search}[name]():
            print(figure.line, flush=True)
