"""Runs one campaign, in which the user approves in waves and each wave meets a kill."""

import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from faults.installation import PATIENCE, Part
from faults.seeking.checker import SENT, Content, Evidence
from faults.seeking.receivers import Receivers
from shortlist.engine.errors import Stale
from shortlist.seeking.pursuits import deciding, proposing, tracking, views
from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.boards import Boards, Job
from tests.seeking.seeker import CV, Seeker
from tests.support import people
from tests.support.mailbox import Mailbox
from tests.support.model import Model
from tests.support.ports import reserved_port
from tests.support.postgresql import PostgreSQL
from tests.support.site import Site
from tests.support.temporal import Temporal
from tests.support.temporal import run as on_the_loop
from tests.support.waiting import until

_SURNAME = "Zebrafinch"
_JOBS_A_BOARD = 20


@dataclass(frozen=True)
class Plan:
    applications: int
    kills: int
    seed: int
    sqlite: bool = False
    claim: bool = True

    @property
    def jobs(self):
        """One more in ten is proposed, and is then skipped or never answered."""
        return [f"job-{n}" for n in range(self.applications + max(self.applications // 10, 2))]


def run(plan, folder, say=lambda line: None):
    """Returns the evidence, and counts of what was done."""
    began, evidence = time.monotonic(), Evidence(secrets=[_SURNAME, "ada@example.org"])
    with ExitStack() as stack:
        mailbox, model, boards = (
            stack.enter_context(closing(k())) for k in (Mailbox, Model, Boards)
        )
        postgresql = None if plan.sqlite else stack.enter_context(closing(PostgreSQL()))
        stack.callback((temporal := Temporal(folder)).kill)
        employer = Site(folder / "employer", temporal, mailbox, model, applications_per_hour=10**6)
        stack.callback(employer.close)
        receivers = Receivers(plan.seed, mailbox, employer.outsider, evidence)
        stack.callback(receivers.close)
        settings = {"smtp_url": mailbox.url, "mail_from": "ada@example.org"}
        settings |= {"smtp_timeout": "4s", "submit_timeout": "4s", "anthropic_api_key": None}
        settings["watch_every"] = "5s"
        settings["database_url"] = postgresql and postgresql.new_database()
        seeker = stack.enter_context(closing(Seeker(folder, temporal, boards, model, **settings)))

        _start_the_search(plan, seeker, employer, receivers)
        ada = _Ada(plan, seeker, evidence, lambda job: job in _held(plan, mailbox, employer, job))
        server = _serve(plan, seeker)
        stack.callback(server.kill)
        until(lambda: seeker.stages().get("proposed"), PATIENCE, seeker.stages, 1)
        # A sweep proposes only one posting for each company.
        for one in seeker.postings("scored"):
            seeker.do(proposing.pursue, one.id)
        until(lambda: seeker.stages().get("proposed") == len(plan.jobs), PATIENCE, seeker.stages, 1)
        done = _play(plan, ada, server, temporal, receivers, say)
        with suppress(AssertionError):  # The checker reports what is left.
            until(ada.has_finished, 180, pause=0.5)

        evidence.held = _held(plan, mailbox, employer)
        evidence.stages = {job: card.stage.value for job, card in ada.cards().items()}
        evidence.lost = _lost(ada, temporal)
        files = [*folder.glob("*.log"), *folder.glob("temporal.db*")]
        files += [postgresql.log] if postgresql else []
        evidence.written = {file.name: file.read_bytes() for file in files}
    return evidence, {
        "approved": plan.applications,
        "seconds": round(time.monotonic() - began),
        "outages": done,
        "receivers": dict(sorted(receivers.dealt.items())),
        "the user settled": ada.settled,
    }


class _Ada:
    """Decides as a user does on a card, and settles a doubt by asking the employer."""

    def __init__(self, plan, seeker, evidence, has_arrived):
        self.seeker, self.settled = seeker, Counter()
        self._evidence, self._has_arrived = evidence, has_arrived
        self._wanted = plan.jobs[: plan.applications]

    def cards(self):
        return {one.title.split()[-1]: one for one in self.seeker.ask(views.board)}

    def approve(self, job, id):
        card = self.seeker.ask(views.card, id)
        if int(job[4:]) % 3 == 0 and card.stage == "proposed":
            self._edit(card)
            card = self.seeker.ask(views.card, id)
        packet, [cv, *_] = card.pursuit.packet, self.seeker.ask(views.files, id)
        answers = {one.question.key: one.value for one in packet.answers}
        is_mail = packet.apply.channel == "mail"
        words = packet.letter.text if is_mail else json.dumps(answers, sort_keys=True)
        self._evidence.approved.append((time.time(), Content(job, cv.data, words)))
        assert self.seeker.do(deciding.approve, id, card.revision) is None

    def has_finished(self):
        cards = self.cards()
        for job, card in cards.items():
            if card.stage == "unknown":
                said = "submitted" if self._has_arrived(job) else "failed"
                self.seeker.do(tracking.mark, card.id, said)
                self.settled[f"a doubt, as {said}"] += 1
            elif card.stage == "failed":
                self.approve(job, card.id)
                self.settled["approved again"] += 1
        return all(cards[job].stage in SENT for job in self._wanted)

    def _edit(self, card):
        """An old tab then tries to approve what has just been replaced."""
        is_mail = card.pursuit.packet.apply.channel == "mail"
        change = {"letter": f"Mine, {card.id}"} if is_mail else {"given": {"years": 30}}
        self.seeker.do(lambda tx: deciding.edit(tx, card.id, card.revision, **change))
        with suppress(Stale):
            self.seeker.do(deciding.approve, card.id, card.revision)


def _start_the_search(plan, seeker, employer, receivers):
    by_mail, by_api = plan.jobs[::2], plan.jobs[1::2]
    for job in by_api:
        employer.put_role(slug=job, title=f"Developer {job}", description="Requirements\nPython")
    listed = [
        Job(int(job[4:]) + 1, f"Developer {job}", about=f"Send your CV to {job}@example.org")
        for job in by_mail
    ]
    boards = [
        seeker.source(f"board{at}", listed[at : at + _JOBS_A_BOARD], "ashby")
        for at in range(0, len(listed), _JOBS_A_BOARD)
    ]
    seeker.fetcher = Fetcher
    seeker.start(
        *boards,
        {"url": f"{receivers.url}/jobs.json", "kind": "shortlist"},
        cv=CV.replace("Okafor", _SURNAME),
        person={"name": f"Ada {_SURNAME}", "email": "ada@example.org", "cv": "cv.txt"},
        answers=people.ANSWERS,
        limits={"score_a_sweep": 10**4, "propose_a_sweep": 10**4, "propose_from": 0},
    )


def _serve(plan, seeker):
    program = "cli" if plan.claim else "faults.without_claim"
    command = [program, "seek", "serve", "--port", str(reserved_port())]
    environment = seeker.environment | {"PYTHONPATH": str(Path(__file__).parents[2])}
    log = seeker.folder / "search.log"
    return Part(command, environment, log, lambda said: "worker is running" in said)


def _play(plan, ada, server, temporal, receivers, say):
    """Each kill comes while a receiver has an application and has not yet said so."""
    done, ids = Counter(), {job: card.id for job, card in ada.cards().items()}
    for job in plan.jobs[plan.applications :: 2]:
        ada.seeker.do(deciding.skip, ids[job])
    waves = max(plan.kills, 1)
    for wave in range(waves):
        server.wait_until_up()
        if plan.kills and wave == waves // 3:
            _command(ada.seeker, "backup", "backup.db")
        jobs = plan.jobs[
            wave * plan.applications // waves : (wave + 1) * plan.applications // waves
        ]
        if plan.kills:
            receivers.stall_after(len(jobs) // 2)
        for job in jobs:
            ada.approve(job, ids[job])
        if not plan.kills:
            break
        assert receivers.has_one.wait(PATIENCE)
        if wave % 30 == 17:
            temporal.kill(), receivers.may_answer.set(), temporal.lose_its_file()
            done["lost files of Temporal"] += 1
        elif wave % 6 == 5:
            temporal.kill(), receivers.may_answer.set(), temporal.start()
            done["kills of Temporal"] += 1
        else:
            server.kill(), receivers.may_answer.set()
            done["kills of the search"] += 1
            if wave == waves // 2:
                _command(ada.seeker, "restore", "backup.db", "--yes")
                done["restores"] += 1
            server.start()
        ada.has_finished()
        say(f"{wave + 1} of {waves}: {ada.seeker.stages()}")
    return done


def _command(seeker, *arguments):
    command = [sys.executable, "-m", "cli", "seek", *arguments]
    environment = seeker.environment | {"PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run(command, env=environment, cwd=seeker.folder, check=True, stdout=subprocess.PIPE)


def _held(plan, mailbox, employer, only=None):
    mailed = [mail.to.partition("@")[0] for mail in mailbox.received if mail.to.startswith("job-")]
    roles = [job for job in plan.jobs[1::2] if only in (None, job)]
    return mailed + [job for job in roles for _ in employer.everyone(job)]


def _lost(ada, temporal):
    """A sent application's run waits to send a reminder, and a proposal's for an answer."""

    async def running():
        query = "WorkflowType = 'pursuit' AND ExecutionStatus = 'Running'"
        return {one.id async for one in temporal.client.list_workflows(query)}

    runs = {
        ada.seeker.ask(views.card, card.id).pursuit.workflow_id: (job, card.stage != "skipped")
        for job, card in ada.cards().items()
    }

    def wrong():
        now = on_the_loop(running())
        return [job for id, (job, should_run) in runs.items() if (id in now) != should_run]

    with suppress(AssertionError):
        until(lambda: not wrong(), 60, pause=1)
    return wrong()
