"""A search whose real steps are taken by the test, in the order that its rows ask for them."""

import json
import re
from datetime import timedelta

from sqlmodel import select
from temporalio.testing import ActivityEnvironment

from activities.seeking.pursuit import PursuitActivities
from activities.seeking.sweep import SweepActivities
from shortlist.cv.reader import Reader
from shortlist.engine import installation
from shortlist.engine.model.providers import model_for
from shortlist.seeking import operating
from shortlist.seeking.pursuits import deciding, views
from shortlist.seeking.pursuits.state import Awaits, state
from shortlist.seeking.pursuits.tables import Pursuit
from shortlist.seeking.search import rows
from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.boards import Job
from tests.seeking.seeker import Seeker, fit_by_first_word
from tests.support.model import message
from tests.support.temporal import run

BY_MAIL = "To apply, send your CV to jobs@example.org"
ANSWERS = {"years": 4}


def by_mail(id, title="Python Developer", **more):
    return Job(id, title, about=BY_MAIL, **more)


def draft(*sentences, bullets=()):
    """Each sentence is its text, followed by the numbers of its lines."""
    letter = [{"sentence": text, "cv_lines": list(lines)} for text, *lines in sentences]
    return message(json.dumps({"letter": letter, "bullets": list(bullets)}))


def fit_or_draft(request):
    """A draft repeats the CV's first line that begins with “Built”."""
    if "letter" not in request["output_config"]["format"]["schema"]["properties"]:
        return fit_by_first_word(request)
    built = re.search(r"^\[C(\d+)\] (?:- )?Built (.*)", request["messages"][0]["content"], re.M)
    return draft((f"I built {built[2]}.", int(built[1])))


class Pursuer(Seeker):
    """It has an `employer`, and mail goes to `mailbox`. It needs no worker, but can start one."""

    def __init__(self, *parts, employer, mailbox, **settings):
        usual = {"smtp_url": mailbox.url, "mail_from": "ada@example.org"}
        super().__init__(*parts, **usual | settings)
        self.employer, self.mailbox, self.model.answer = employer, mailbox, fit_or_draft
        self.fetcher = Fetcher
        self._web, self._reader = Fetcher(), Reader()
        self._claude = model_for(self.database.settings)
        self.steps = PursuitActivities(self.database, self._web, self._claude, self._reader)
        self.do(installation.sign_on)

    def close(self):
        super().close()
        self._reader.close()
        run(self._web.__aexit__())

    def begin(self, *jobs, on="greenhouse", propose=5, **tables):
        """Starts a search with these jobs on one source, and returns the postings' ids in order."""
        self.employer.jobs = list(jobs) if on == "shortlist" else []
        source = self.employer.source if on == "shortlist" else self.source("acme", jobs, on)
        self.start(source, **{"answers": ANSWERS, "limits": {"propose_a_sweep": propose}} | tables)
        if not self._working:
            self.sweep()
        # The jobs are all one company's, and a sweep proposes one for each company.
        for _ in range(min(self._fields["limits"]["propose_a_sweep"], len(jobs)) - 1):
            self.sweep()
        return [one.id for one in sorted(self.postings(), key=lambda one: one.url)]

    def sweep(self, and_work=True):
        if self._working:
            return super().sweep()
        self.do(operating.sweep_now)
        id, sweeps = (
            self.ask(rows.search).id,
            SweepActivities(self.database, self._web, self._claude),
        )
        self.take(sweeps.begin_sweep, id)
        while due := self.take(sweeps.sources_due, id).ids:
            for source in due:
                self.take(sweeps.fetch_source, source)
        self.take(sweeps.filter_postings, id)
        self.take(sweeps.rank_postings, id)
        while due := self.take(sweeps.postings_due, id).ids:
            for posting in due:
                self.take(sweeps.score_posting, posting)
        self.take(sweeps.propose_postings, id)
        return self.work() if and_work else None

    def take(self, step, id):
        self._web._hosts.clear()  # A stand-in need not be spared.
        return run(ActivityEnvironment().run(step, id))

    def step(self, key):
        """Takes a pursuit's next step, if it is due. Returns whether it was."""
        now = self.ask(state, key)
        if now.is_due:
            step = {
                Awaits.QUESTIONS: self.steps.fetch_posting,
                Awaits.DRAFT: self.steps.make_documents,
                Awaits.APPROVAL: self.steps.expire_approval,
                Awaits.CHECK: self.steps.fetch_posting,
                Awaits.SUBMISSION: self.steps.submit_application,
                Awaits.FOLLOW_UP: self.steps.remind_to_follow_up,
            }[now.awaits]
            self.take(step, key)
        return now.is_due

    def keys(self):
        return self.ask(lambda tx: tx.exec(select(Pursuit.id).order_by(Pursuit.id)).all())

    def work(self, **later):
        """Moves the clock, and takes every step that is then due."""
        self.ahead += timedelta(**later)
        for key in self.keys():
            for _ in range(20):
                if not self.step(key):
                    break
            else:
                raise AssertionError(f"It never comes to rest: {self.ask(state, key)}")

    def card(self, id):
        return self.ask(views.card, id)

    def packet(self, id):
        return self.card(id).pursuit.packet

    def key(self, id):
        return self.card(id).pursuit.workflow_id.removeprefix("pursuit/")

    def approve(self, id):
        assert self.do(deciding.approve, id, self.card(id).revision) is None

    def send(self, id):
        self.approve(id)
        self.work()
        return self.card(id)

    def edit(self, id, **changes):
        revision = self.card(id).revision
        return self.do(lambda tx: deciding.edit(tx, id, revision, **changes))

    def applications(self):
        return self.mailbox.of("jobs@example.org")
