"""The screen on a real database, with a clock that the test moves and no Temporal.

`settle` runs the real activities, in the order that the rows ask for them, so that days pass in
milliseconds. They send over SMTP and call the model's stand-in over HTTP.
"""

import asyncio
import itertools
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sqlmodel import col, select, update
from temporalio.testing import ActivityEnvironment

from activities.engine.outage import OutageActivities
from activities.hiring.application import ApplicationActivities
from activities.hiring.mail import MailActivities
from activities.hiring.screening import ScreeningActivities
from shortlist.cv.upload import Upload
from shortlist.engine import reviewers
from shortlist.engine.durations import Duration
from shortlist.engine.faults import MAIL, MODEL, Provider
from shortlist.engine.idempotent import UNSETTLED
from shortlist.engine.mail import notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model.providers import model_for
from shortlist.engine.outbox import Event
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.admin.recovery import HiringWork
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import Decision, ScreeningStep
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake import applying
from shortlist.hiring.review import verdicts
from shortlist.hiring.review.application import application_view
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.support import databases, people, providers
from tests.support.model import criteria_of, score_as_the_cv_says
from tests.support.temporal import LOOP

MONDAY = datetime(2027, 1, 4, 10, tzinfo=UTC)
# The activity that each of a state's deadlines sets off.
TIMERS = {
    "undo_until": ApplicationActivities.end_undo_window,
    "delay_note_at": ApplicationActivities.note_delay,
    "expires_at": ApplicationActivities.expire,
    "remind_at": ApplicationActivities.remind,
    "lapse_at": ApplicationActivities.lapse,
    "interview_reminder_at": ApplicationActivities.remind_of_interview,
    "interview_ends_at": ApplicationActivities.follow_up_interview,
    "outcome_note_at": ApplicationActivities.note_late_outcome,
    "offer_remind_at": ApplicationActivities.remind_of_offer,
}
_UNSETTLED_NOTICE = col(Mail.application_id).is_(None) & col(Mail.status).in_(UNSETTLED)
# Building a query costs more than answering it, and these are asked at every step.
_NOTICES = select(Mail).where(_UNSETTLED_NOTICE)
_FAILING = select(Provider).where(col(Provider.down_since).is_not(None) | col(Provider.owes_waking))
_IDS = select(ApplicationRow.id).order_by(ApplicationRow.name)


class Desk:
    def __init__(self, folder, **settings):
        self.now = MONDAY
        chosen = {
            "data_dir": folder,
            "smtp_url": providers.mail_server().url,
            "mail_from": "jobs@example.com",
            "anthropic_api_key": "unused",
            "secret_key": "k" * 32,
        }
        self.connect(Settings(**chosen | settings))
        databases.prepare(self.database)
        self.reviewer, _ = self.do(reviewers.add, *people.REVIEWER)
        self.sent = []
        self.asked = []
        # Each is given a recipient's address or an application's id, and may return a reply to it.
        self.on_send = self.on_score = lambda _: None
        self.tries = []  # The provider and the instant of every call and send.
        self._being_scored = self._hold = None
        self._numbers = itertools.count(1)
        self.put_role()

    def connect(self, settings):
        self.database = Database(settings, clock=lambda: self.now)
        usual = providers.model(settings.anthropic_api_key is not None)
        model = model_for(settings) if settings.model_url else usual
        self._screening = ScreeningActivities(self.database, providers.reader(), model)
        self._mail = MailActivities(self.database)
        self._timers = ApplicationActivities(self.database)
        self._outages = OutageActivities(self.database, HiringWork())

    def close(self):
        self.database.close()

    def do(self, operation, *arguments, **named):
        with self.database.write() as tx:
            return operation(tx, *arguments, **named)

    def ask(self, view, *arguments, **named):
        with self.database.read() as tx:
            return view(tx, *arguments, **named)

    def put_role(self, timing=None, **changes):
        fields = people.role(timing={"undo_window": "15m"} | (timing or {}), **changes)
        return self.do(editing.apply, role_file.from_fields(fields), by="Rita Reviewer")

    def apply(self, total=people.REVIEW, *, role="developer", settle=True, **form):
        number = next(self._numbers)
        form = {
            "name": f"Ada Number{number}",
            "email": f"ada{number}@example.org",
            "cv": Upload("cv.txt", people.cv(total, f"Reference {'x' * number}")),
        } | form
        form["answers"] = people.ANSWERS | form.get("answers", {})
        application, _ = self.do(applying.apply, role, **form)
        if settle:
            self.settle()
        return application.id

    def get(self, id):
        return self.ask(application_view, id)

    def row(self, id):
        return self.ask(rows.application, id)

    def decide(self, id, decision, **more):
        seen = self.row(id).revision
        self.do(
            verdicts.decide,
            id,
            by=self.reviewer,
            decision=Decision(decision),
            revision=seen,
            **more,
        )

    def mails(self, id=None, kind=None):
        """What went to this applicant, or with no id to the reviewer."""
        to = self.row(id).email if id else people.REVIEWER[1]
        return [mail for mail in self.sent if mail.to == to and kind in (None, mail.kind)]

    def kinds(self, id):
        return [mail.kind for mail in self.mails(id)]

    def wait(self, length):
        """Lets time pass with a worker running, so that each timer fires when it is due."""
        end = Duration(length).after(self.now)
        self.settle()
        while (due := min(self._coming(), default=end)) < end:
            self.now = due
            self.settle()
        self.now = end
        self.settle()

    def deliver(self):
        """As the relay would."""
        self.do(lambda tx: tx.exec(update(Event).values(deliver_at=None)))

    def outage(self, length):
        self.now = Duration(length).after(self.now)

    def settle(self):
        for _ in range(50):
            if failing := self._all(_FAILING):
                for provider in failing:
                    self._run(self._outages.wake_waiting_work, provider.name)
                failing = self._all(_FAILING)
            tried = len(self.tries)
            # The item that an outage's workflow has just woken is the last that it has tried.
            self._work(first=[item for one in failing for item in one.streak[-1:]])
            if len(self.tries) == tried or not self._all(_FAILING):
                return
        raise AssertionError("An outage's workflow would spin.")

    def _all(self, query):
        return self.ask(lambda tx: tx.exec(query).all())

    def _work(self, first):
        for id in sorted(self._ids(), key=lambda id: id not in first):
            for _ in range(50):
                if not self.step(id):
                    break
            else:
                raise AssertionError(f"A workflow would spin at {self.ask(application_state, id)}")
        for mail in self._notices():
            if self._has_come(mail.due_at):
                self._run(self._mail.send_notice, mail.id)

    def step(self, id):
        """Runs one activity that is due for this application. False if there is none."""
        state = self.ask(application_state, id)
        due = [name for name in TIMERS if self._has_come(getattr(state, name))]
        if state.step is ScreeningStep.CHECK:
            self.check(id)
        elif state.mail and self._has_come(state.mail.due_at):
            self.send(state.mail.id)
        elif state.step is ScreeningStep.SCORE and self._has_come(state.retry_score_at or self.now):
            self.score(id)
        elif due:
            self.fire(due[0], id)
        else:
            return False
        return True

    def check(self, id):
        self._run(self._screening.check_application, id)

    def score(self, id):
        self._being_scored = id
        self._run(self._screening.score_cv, id)

    @contextmanager
    def scoring(self, id):
        """The model has been asked when the block begins, and answers when it ends."""
        self._being_scored = id
        is_asked, may_answer = self._hold = threading.Event(), threading.Event()
        running = self._start(self._screening.score_cv, id)
        assert is_asked.wait(60)
        try:
            yield
        finally:
            may_answer.set()
        running.result(60)

    def send(self, mail_id, refusal=None):
        is_a_notice = self.ask(lambda tx: tx.get_one(Mail, mail_id).application_id is None)
        usual = self.on_send
        self.on_send = lambda to: refusal or usual(to)
        self._run(self._mail.send_notice if is_a_notice else self._mail.send_mail, mail_id)
        self.on_send = usual

    def fire(self, deadline, id):
        self._run(partial(TIMERS[deadline], self._timers), id)

    def _run(self, activity, id):
        return self._start(activity, id).result(120)

    def _start(self, activity, id):
        providers.model_server().answer = self._answer_as_the_model
        server = providers.mail_server()
        server.on_rcpt, server.on_data, server.received = self._on_rcpt, self._on_data, []
        return asyncio.run_coroutine_threadsafe(ActivityEnvironment().run(activity, id), LOOP)

    def _answer_as_the_model(self, request):
        self.tries.append((MODEL, self.now))
        reply, hold, self._hold = self.on_score(self._being_scored), self._hold, None
        if hold:
            is_asked, may_answer = hold
            is_asked.set()
            may_answer.wait()
        if reply is None:
            self.asked.append(criteria_of(request))
        return reply or score_as_the_cv_says(request)

    def _on_rcpt(self, to):
        self.tries.append((MAIL, self.now))
        self._refusal = self.on_send(to)
        return self._refusal if self._refusal in providers.ABOUT_THE_ADDRESS else None

    def _on_data(self, mail):
        if self._refusal is None:
            self.sent.append(replace(mail, at=self.now))
        return self._refusal

    def _has_come(self, instant):
        return instant is not None and instant <= self.now

    def _ids(self):
        return self._all(_IDS)

    def _notices(self):
        return self.ask(lambda tx: [notices.next_try(tx, mail) for mail in tx.exec(_NOTICES).all()])

    def _coming(self):
        with self.database.read() as tx:
            states = [application_state(tx, id) for id in tx.exec(_IDS).all()]
            instants = [provider.probe_at for provider in tx.exec(_FAILING)]
        instants += [mail.due_at for mail in self._notices()]
        for state in states:
            instants += [getattr(state, name) for name in (*TIMERS, "retry_score_at")]
            instants.append(state.mail and state.mail.due_at)
        return [at for at in instants if at and at > self.now]
