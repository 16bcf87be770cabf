"""One campaign: starts the parts, plays the scenario through the outages, and gathers evidence."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial

from sqlmodel import select

from faults import providers, scenario
from faults.events import Follower, UnsettledReceiver
from faults.evidence import Evidence, Mail
from faults.installation import PATIENCE, Installation
from faults.outages import Outages
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.feed import posting, publishing
from tests.hiring.mailbox.dovecot import Dovecot
from tests.support import people
from tests.support.mailbox import Mailbox
from tests.support.model import Model
from tests.support.postgresql import PostgreSQL
from tests.support.site import ok
from tests.support.temporal import Temporal
from tests.support.temporal import run as on_the_loop
from tests.support.waiting import until

_AT_ONCE = 40
_MAILS_AT_ONCE = 8  # By each worker.


@dataclass(frozen=True)
class Plan:
    applicants: int
    kills: int
    seed: int
    sqlite: bool = False
    claim: bool = True
    copies: int = 2  # Of the API, and of the worker.

    @property
    def timing(self):
        """A role's days as seconds. A longer run has time for longer timers."""
        unit = 2 if self.applicants < 100 else 15
        spans = {"answer_within": 4, "review_expires_after": 6, "remind_after": 1, "lapse_after": 2}
        return {name: f"{unit * n}s" for name, n in spans.items()} | {"undo_window": "2s"}

    @property
    def rubric_changes(self):
        return 2 if self.applicants < 100 else 6

    @property
    def one_round(self):
        """In how many calls or mails a provider plays each of its tricks once."""
        return min(200, max(self.applicants, 20))


def run(plan, folder, say=lambda line: None):
    """Returns the evidence, and counts of what was done to the installation."""
    began = time.monotonic()
    with ExitStack() as stack:
        mailbox, model, dovecot = (
            stack.enter_context(closing(kind())) for kind in (Mailbox, Model, Dovecot)
        )
        postgresql = None if plan.sqlite else stack.enter_context(closing(PostgreSQL()))
        if postgresql:
            stack.callback(shutil.copy, postgresql.log, folder / "postgresql.log")
        receiver = stack.enter_context(closing(UnsettledReceiver(plan.seed, 2 * plan.one_round)))
        temporal = Temporal(folder)
        stack.callback(temporal.kill)
        installation = Installation(
            *(folder, temporal, mailbox, model, postgresql and postgresql.new_database()),
            copies=plan.copies,
            worker="cli" if plan.claim else "faults.without_claim",
            smtp_timeout=f"{providers.SMTP_TIMEOUT}s",
            smtp_concurrency=_MAILS_AT_ONCE,
            imap_url=dovecot.url("jobs"),
            imap_every="3s",
            watch_every="5s",
            model_tries=3,
            model_timeout=f"{providers.MODEL_TIMEOUT}s",
            **receiver.settings,
        )
        stack.callback(installation.close)
        follower = stack.enter_context(closing(Follower(installation)))
        # Scoring waits out each short outage, and whoever is decided meanwhile is never scored.
        model_tricks = providers.unsettle_model(model, plan.seed, plan.one_round * 2 // 3)
        mail_server = providers.UnsettledMailServer(mailbox, plan.seed, plan.one_round)
        outages = Outages(
            plan.seed, installation, temporal, postgresql, mail_server, model_tricks, receiver.deck
        )

        stories = [
            scenario.Story(installation, plan.seed, n, mailbox, partial(dovecot.deliver, "jobs"))
            for n in range(plan.applicants)
        ]
        rubrics = _play(plan, installation, stories, outages, say)
        still_running = _let_settle(installation, temporal, say)
        mail_server.behave()
        if resent := _resend_what_was_lost(installation, mailbox):
            still_running = _let_settle(installation, temporal, say)

        _let_events_settle(installation)
        files = [*folder.glob("*.log"), *folder.glob("temporal.db*")]
        files += [postgresql.log] if postgresql else []
        evidence = Evidence(
            reviewer=people.REVIEWER[0],
            applicants=[story.applicant for story in stories],
            mails=[Mail(m.to, m.kind, m.message["Message-ID"], m.at) for m in mailbox.received],
            rubrics=rubrics,
            applications={
                one["id"]: _with_replies(installation, one) for one in _everyone(installation)
            },
            still_running=still_running,
            model_requests=json.dumps(model.requests),
            most_lost=mail_server.dealt[providers.DROPS_THE_BODY]
            + _MAILS_AT_ONCE * outages.strikes,
            written={file.name: file.read_bytes() for file in files},
            downtimes=outages.downtimes,
            followed=follower.finish(),
            posted=receiver.tried,
            taken=receiver.taken,
        )
    return evidence, {
        "applicants": plan.applicants,
        "seconds": round(time.monotonic() - began),
        "outages": outages.counts,
        "lost mails that a person resent": resent,
        "the model": model_tricks.dealt,
        "the mail server": mail_server.dealt,
        "the receiver of events": receiver.deck.dealt,
    }


def _play(plan, installation, stories, outages, say):
    """A wave of applicants arrives before each outage, so that none finds the parts idle."""
    rubrics = dict([scenario.put_role(installation, plan.timing, 0)])
    waves = outages.plan(plan.kills) or [None]
    pool, playing, changes = ThreadPoolExecutor(_AT_ONCE), [], []
    try:
        for number, outage in enumerate(waves, 1):
            arriving = stories[len(playing) : len(stories) * number // len(waves)]
            playing.extend(pool.submit(story.play) for story in arriving)
            due = min(plan.rubric_changes, number * (plan.rubric_changes + 1) // len(waves))
            while len(changes) < due:
                rubrics.update(change.result() for change in changes)
                changes.append(
                    pool.submit(scenario.put_role, installation, plan.timing, len(changes) + 1)
                )
            if outage:
                outages.cause(outage)
            until(lambda: sum(not one.done() for one in playing) < _AT_ONCE, 2 * PATIENCE)
            say(f"{number} of {len(waves)}: {outage}, with {len(playing)} applicants so far")
        outages.end()
        for one in playing:
            one.result()
        rubrics.update(change.result() for change in changes)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return rubrics


def _resend_what_was_lost(installation, mailbox):
    """As a reviewer does who looks each mail in doubt up in the provider's log. Says how many."""
    arrived = "".join(mail.message["Message-ID"] for mail in mailbox.received)
    lost = [
        mail["id"]
        for shown in _everyone(installation)
        for mail in shown["mails"]
        if mail["status"] == "unknown" and mail["id"] not in arrived
        if mail["kind"] != "invite"  # Its reminder has repeated the link.
    ]
    # One that is no longer true is refused.
    return sum(installation.ask("POST", f"/api/v1/mails/{id}/resend").is_success for id in lost)


def _let_settle(installation, temporal, say):
    """Waits for as long as runs keep ending. Returns those that did not."""

    async def running():
        # A run stays open through the interview, which no campaign reaches.
        query = "WorkflowType = 'applicant' AND ExecutionStatus = 'Running' AND Stage != 'booked'"
        return {one.id async for one in temporal.client.list_workflows(query)}

    before, give_up = None, 0
    while True:
        for part in installation.parts:
            part.wait_until_up()
        status = ok(installation.ask("GET", "/api/v1/status"))
        now = on_the_loop(running())
        owed = sum(status[key] for key in ("undelivered_events", "awaiting_send", "awaiting_score"))
        if now != before:
            before, give_up = now, time.monotonic() + PATIENCE
            say(f"{len(now)} runs to go")
        elif not (now or owed) or time.monotonic() > give_up:
            return now
        time.sleep(1)


def _let_events_settle(installation):
    """Until the worker has nothing more to publish or post. What it never does is a finding."""

    def is_done():
        with database.read() as tx:
            just_hired = ApplicationRow.stage == "hired", ApplicationRow.undo_until > tx.now
            to_come = tx.exec(select(ApplicationRow.id).where(*just_hired)).first()
            to_come = to_come or publishing.with_final_verdicts(tx) or publishing.any_ready(tx)
            return not (to_come or posting.owed(tx))

    with closing(installation.open_database()) as database, suppress(AssertionError):
        until(is_done, PATIENCE)


def _everyone(installation):
    cursor = ""
    while cursor is not None:
        path = f"/api/v1/roles/developer/applications?limit=200&cursor={cursor}"
        page = ok(installation.ask("GET", path))
        yield from page["items"]
        cursor = page["next_cursor"]


def _with_replies(installation, shown):
    timeline = ok(installation.ask("GET", f"/api/v1/applications/{shown['id']}/timeline"))
    return shown | {"replies": [reply["text"] for reply in timeline["replies"]]}
