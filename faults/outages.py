"""Killing and freezing the parts, taking providers and disk space away, and bringing all back."""

import math
import random
import signal
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from tests.support.disk import full_disk
from tests.support.waiting import until

# Past the heartbeat's timeout, a workflow task's, and the lease on a mail.
FREEZE_SECONDS = 12
_ROUND = ("worker", "database", "API", "Temporal", "worker", "worker")
# With the wait for the next probe, work stops for longer than a score's tries would last.
PROVIDER_DOWN_SECONDS = 35
FULL_DISK_SECONDS = 5
_KILLS_FOR_EACH_LONG_OUTAGE = 25
_KILLS_FOR_EACH_LOST_FILE = 50


class Outages:
    def __init__(self, seed, installation, temporal, postgresql, mail_server, *decks):
        self._random = random.Random(seed)
        self._installation, self._mail_server = installation, mail_server
        self._servers = {"Temporal": temporal, "database": postgresql}
        self._providers = (mail_server, *decks)
        self._thaw = None
        self._frozen = None
        self.counts = Counter()
        self.downtimes = []

    def plan(self, kills):
        """Each round kills every kind of part, and freezes a worker."""
        kinds = [kind for kind in _ROUND if self._servers.get(kind, True)]
        planned = []
        while (left := kills - len([kind for kind in planned if kind != "freeze"])) > 0:
            one_round = [*kinds[:left], "freeze"]
            planned += self._random.sample(one_round, len(one_round))
        for _ in range(math.ceil(kills / _KILLS_FOR_EACH_LONG_OUTAGE)):
            planned.insert(self._random.randrange(len(planned)), "disk")
        # A run of a few kills is over in about the time that one of these lasts, so it has none.
        for _ in range(kills // _KILLS_FOR_EACH_LONG_OUTAGE):
            planned.insert(self._random.randrange(len(planned)), "providers")
        for _ in range(kills // _KILLS_FOR_EACH_LOST_FILE):
            planned.insert(self._random.randrange(len(planned)), "temporal.db")
        return planned

    def cause(self, kind):
        others = {
            "freeze": self._freeze,
            "providers": self._lose_providers,
            "disk": self._fill_disk,
            "temporal.db": self._lose_temporals_file,
        }
        if kind in others:
            others[kind]()
            return
        self.counts[f"kills of {kind}"] += 1
        if kind == "worker":
            part = self._random.choice(self._installation.workers)
            if part is self._frozen and self._thaw.is_alive():
                (part,) = set(self._installation.workers) - {part}
            self._as_mail_leaves(part.process.kill)
        else:
            part = self._servers.get(kind) or self._random.choice(self._installation.apis)
        with self._downtime():
            part.kill()
            time.sleep(self._random.uniform(0, 2))
            part.start()
            for one in self._installation.parts:
                one.wait_until_up()

    @property
    def strikes(self):
        """How often a worker lost what it had in hand."""
        per_worker = (self.counts["kills of database"] + self.counts["full disks"]) * len(
            self._installation.workers
        )
        return self.counts["kills of worker"] + self.counts["freezes of worker"] + per_worker

    def end(self):
        if self._thaw:
            self._thaw.join()

    @contextmanager
    def _downtime(self, and_then=0):
        began = datetime.now(UTC)
        yield
        self.downtimes.append((began, datetime.now(UTC) + timedelta(seconds=and_then)))

    def _lose_providers(self):
        """All at once. Other outages go on meanwhile."""
        self.counts["long outages of every provider"] += 1
        back_at = time.monotonic() + PROVIDER_DOWN_SECONDS
        with self._downtime(and_then=PROVIDER_DOWN_SECONDS):
            for provider in self._providers:
                provider.down_until = back_at

    def _lose_temporals_file(self):
        self.counts["lost files of Temporal"] += 1
        with self._downtime():
            self._servers["Temporal"].lose_its_file()

    def _fill_disk(self):
        self.end()  # A frozen worker may hold a lock that filling the disk needs.
        self.counts["full disks"] += 1
        pids = [part.process.pid for part in self._installation.parts]
        database = self._installation.open_database()
        with closing(database), self._downtime(), full_disk(database, pids):
            until(self._installation.is_refusing, what=lambda: "/readyz hides a full disk")
            time.sleep(FULL_DISK_SECONDS)

    def _freeze(self):
        """Other outages go on while it is frozen."""
        self.end()
        self.counts["freezes of worker"] += 1
        self._frozen = self._random.choice(self._installation.workers)
        process = self._frozen.process
        with self._downtime(and_then=FREEZE_SECONDS):
            self._as_mail_leaves(lambda: process.send_signal(signal.SIGSTOP))
        self._thaw = threading.Timer(FREEZE_SECONDS, process.send_signal, [signal.SIGCONT])
        self._thaw.start()

    def _as_mail_leaves(self, strike):
        """The worst moment: the server has a body, and its sender does not know yet."""
        struck = threading.Event()
        self._mail_server.at_next_body.append(lambda: (strike(), struck.set()))
        if struck.wait(2):
            self.counts["workers struck while a mail was leaving"] += 1
            return
        with suppress(IndexError):
            self._mail_server.at_next_body.pop()()
