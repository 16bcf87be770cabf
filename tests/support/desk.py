"""The operations on a real database, with a clock that the test moves and no Temporal.

`settle` takes the steps that the applicant workflow chooses, so that days pass in milliseconds.
"""

import itertools
from datetime import UTC, datetime

from sqlmodel import col, select, update

from shortlist.cv.reading import Reading
from shortlist.cv.upload import Upload
from shortlist.engine import outages, reviewers
from shortlist.engine.durations import Duration
from shortlist.engine.faults import MAIL, MODEL, Provider
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import UNSETTLED
from shortlist.engine.outbox import Event
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.intake import applying
from shortlist.hiring.interviews import reminders, rounds
from shortlist.hiring.letters.delivery import POST
from shortlist.hiring.operating.recovery import HiringWork
from shortlist.hiring.review import delays, verdicts
from shortlist.hiring.review.application import application
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring import scoring, screening
from shortlist.hiring.scoring.scorer import Outcome
from shortlist.hiring.threads import rows
from shortlist.hiring.threads.stages import Decision
from shortlist.hiring.threads.state import thread_state
from shortlist.hiring.threads.tables import Thread
from tests.support import databases, people
from tests.support.choosing import next_step
from tests.support.mailbox import Received
from tests.support.model import score_as_the_cv_says

MONDAY = datetime(2027, 1, 4, 10, tzinfo=UTC)
TIMERS = {
    "undo_until": verdicts.end_undo_window,
    "delay_note_at": delays.note_delay,
    "expires_at": delays.expire,
    "remind_at": reminders.remind,
    "lapse_at": reminders.lapse,
    "interview_reminder_at": rounds.remind_of_interview,
    "interview_ends_at": rounds.follow_up_interview,
    "outcome_note_at": rounds.note_late_outcome,
}


_AT_A_DEADLINE = {step.__name__: step for step in TIMERS.values()} | {
    "release_verdict": verdicts.end_undo_window
}
_UNSETTLED_NOTICE = col(Mail.application_id).is_(None) & col(Mail.status).in_(UNSETTLED)
# Building a query costs more than answering it, and these are asked at every step.
_NOTICES = select(Mail.id, Mail.due_at).where(_UNSETTLED_NOTICE)
_FAILING = select(Provider).where(col(Provider.down_since).is_not(None) | col(Provider.owes_waking))
_IDS = select(Thread.id).order_by(Thread.name)


class Desk:
    def __init__(self, folder, **settings):
        self.now = MONDAY
        chosen = {
            "data_dir": folder,
            "smtp_url": "smtp://mail.test",  # Never dialled: `send` stops at the ledger.
            "anthropic_api_key": "unused",
            "secret_key": "k" * 32,
        }
        self.database = Database(Settings(**chosen | settings), clock=lambda: self.now)
        databases.prepare(self.database)
        self.reviewer, _ = self.do(reviewers.add, *people.REVIEWER)
        self.sent = []
        self.asked = []
        # Each is given a recipient's address or a thread's id, and may answer with a `Failure`.
        self.on_send = self.on_score = lambda _: None
        self.tries = []  # The provider and the instant of every call and send.
        self._scores_at = {}
        self._numbers = itertools.count(1)
        self.put_role()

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
        thread, _ = self.do(applying.apply, role, **form)
        if settle:
            self.settle()
        return thread.id

    def get(self, id):
        return self.ask(application, id)

    def thread(self, id):
        return self.ask(rows.thread, id)

    def decide(self, id, decision, **more):
        seen = self.thread(id).revision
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
        to = self.thread(id).email if id else people.REVIEWER[1]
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
                    self.do(outages.tend, provider.name, HiringWork())
                failing = self._all(_FAILING)
            tried = len(self.tries)
            # The item that an outage's workflow has just woken is the last that it has tried.
            self._work(first=[item for one in failing for item in one.tried[-1:]])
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
                raise AssertionError(f"A workflow would spin at {self.ask(thread_state, id)}")
        for mail_id, _ in self._all(_NOTICES):
            self.send(mail_id)

    def step(self, id):
        """Takes one step that is due for this thread. False if there is none."""
        state = self.ask(thread_state, id)
        chosen = next_step(state, self.now).name
        if chosen == "check_application":
            self.check(id)
        elif chosen == "send_mail":
            return self.send(state.mail.id)
        elif chosen == "score_cv":
            return self.score(id)
        elif chosen:
            self.do(_AT_A_DEADLINE[chosen], id)
        return chosen is not None

    def check(self, id):
        unread = self.ask(screening.unread_cv, id)
        read = unread and (unread[0], Reading(tuple(unread[1].decode().splitlines())))
        self.do(screening.check, id, read)

    def score(self, id):
        """False while the step waits, for its next try or for its turn at the provider."""
        if self._scores_at.get(id, self.now) > self.now:
            return False
        if call := self.begin_score(id):
            self.tries.append((MODEL, self.now))
            if (failure := self.on_score(id)) is None:
                self.finish_score(call)
            elif pause := self.do(scoring.finish, call, Outcome(failure=failure)):
                self._scores_at[id] = self.now + pause
                return False
        elif self.ask(outages.is_a_hiccup, MODEL):
            return False
        self.do(screening.route, id)
        return True

    def begin_score(self, id):
        return self.do(scoring.begin, id, self.database.settings.model)

    def finish_score(self, call):
        request = call.request
        self.asked.append([criterion.key for criterion in request.criteria])
        body = {
            "messages": [{"content": request.message}],
            "output_config": {"format": {"schema": request.schema}},
        }
        levels = request.read_reply(score_as_the_cv_says(body).body["content"][1]["text"])
        self.do(scoring.finish, call, Outcome(levels, None, 3700, 250))

    def send(self, mail_id, failure=None):
        """False if it is not this mail's turn at the provider."""
        if (address := self.ask(POST.address_for, mail_id)) is None:
            self.do(POST.settle_unsent, mail_id)
        elif not self.do(outages.take_turn, MAIL):
            return False
        elif held := self.do(POST.claim, mail_id, address):
            self.tries.append((MAIL, self.now))
            failure = failure or self.on_send(address)
            self.do(POST.report, mail_id, held, failure)
            if failure is None:
                self.sent.append(Received(address, held.message, self.now))
        return True

    def _ids(self):
        return self._all(_IDS)

    def _coming(self):
        with self.database.read() as tx:
            states = [thread_state(tx, id) for id in tx.exec(_IDS).all()]
            probes = [provider.probe_at for provider in tx.exec(_FAILING)]
            notices = [due_at for _, due_at in tx.exec(_NOTICES)]
        for state in states:
            yield from next_step(state, self.now).later
        others = [*probes, *self._scores_at.values(), *notices]
        yield from (at for at in others if at and at > self.now)
