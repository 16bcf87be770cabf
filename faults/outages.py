"""Killing and freezing the parts, and bringing them back."""

import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress

# Past the heartbeat's timeout, a workflow task's, and the lease on a mail.
FREEZE_SECONDS = 12
_ROUND = ("worker", "database", "API", "Temporal", "worker", "worker")


class Outages:
    def __init__(self, seed, installation, temporal, postgresql, mail_server):
        self._random = random.Random(seed)
        self._installation, self._mail_server = installation, mail_server
        self._servers = {"Temporal": temporal, "database": postgresql}
        self._thaw = None
        self._frozen = None
        self.counts = Counter()

    def plan(self, kills):
        """Each round kills every kind of part, and freezes a worker."""
        kinds = [kind for kind in _ROUND if self._servers.get(kind, True)]
        planned = []
        while (left := kills - len([kind for kind in planned if kind != "freeze"])) > 0:
            one_round = [*kinds[:left], "freeze"]
            planned += self._random.sample(one_round, len(one_round))
        return planned

    def cause(self, kind):
        if kind == "freeze":
            self._freeze()
            return
        self.counts[f"kills of {kind}"] += 1
        if kind == "worker":
            part = self._random.choice(self._installation.workers)
            if part is self._frozen and self._thaw.is_alive():
                (part,) = set(self._installation.workers) - {part}
            self._as_mail_leaves(part.process.kill)
        else:
            part = self._servers.get(kind) or self._random.choice(self._installation.apis)
        part.kill()
        time.sleep(self._random.uniform(0, 2))
        part.start()
        for one in self._installation.parts:
            one.wait_until_up()

    @property
    def strikes(self):
        """How often a worker lost what it had in hand."""
        per_worker = self.counts["kills of database"] * len(self._installation.workers)
        return self.counts["kills of worker"] + self.counts["freezes of worker"] + per_worker

    def end(self):
        if self._thaw:
            self._thaw.join()

    def _freeze(self):
        """Other outages go on while it is frozen."""
        self.end()
        self.counts["freezes of worker"] += 1
        self._frozen = self._random.choice(self._installation.workers)
        process = self._frozen.process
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
