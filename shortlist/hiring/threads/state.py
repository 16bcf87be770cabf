"""What a thread's workflow is told about its row: ids, stages, numbers and instants only."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, or_, select

from shortlist.engine import outages
from shortlist.engine.faults import MODEL
from shortlist.engine.mail.notices import NextMail, next_try
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import UNSETTLED
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import Finding
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.threads import clocks, faults, ledger, rows
from shortlist.hiring.threads.clocks import Clock
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import INTERVIEWING, OPEN, ScreeningStep, Stage
from shortlist.hiring.threads.tables import Thread


@dataclass(frozen=True)
class Start:
    application_id: str
    stage: Stage


class ThreadState(Finding):
    stage: Stage
    number: int = 0  # Higher for a state that was read later.
    step: ScreeningStep | None = None
    retry_score_at: datetime | None = None
    mail: NextMail | None = None
    # A fault keeps a score or a mail waiting, which is then left out above. Its end is signalled.
    is_paused: bool = False
    delay_note_at: datetime | None = None
    expires_at: datetime | None = None
    undo_until: datetime | None = None
    remind_at: datetime | None = None
    lapse_at: datetime | None = None
    round: int = 1
    interview_reminder_at: datetime | None = None
    interview_ends_at: datetime | None = None
    outcome_note_at: datetime | None = None
    # Only the steps of screening give these.
    route: Route | None = None
    total: int | None = None
    rubric_version: int | None = None

    @property
    def has_work(self) -> bool:
        return self.step is not None or self.mail is not None or self.is_paused

    @property
    def needs_a_run(self) -> bool:
        return self.stage in OPEN or self.has_work or self.interview_ends_at is not None


# The property above, for the watchdog to ask of every thread at once.
NEEDS_A_RUN = or_(
    col(Thread.stage).in_(OPEN),
    col(Thread.step).is_not(None),
    col(Thread.stage).in_(INTERVIEWING) & col(Thread.interview_ends_at).is_not(None),
    col(Thread.id).in_(select(Mail.application_id).where(col(Mail.status).in_(UNSETTLED))),
)


def thread_state(tx: Tx, application_id: str) -> ThreadState:
    thread = rows.thread(tx, application_id)
    state, deadlines = ThreadState(stage=thread.stage, round=thread.round), clocks.running(thread)
    if thread.step is ScreeningStep.SCORE and faults.scoring_must_wait(tx, thread):
        state.is_paused = True
    elif thread.step:
        state.step = thread.step
    if state.step is ScreeningStep.SCORE:
        times = thread.retry_score_at, outages.next_try(tx, MODEL)
        state.retry_score_at = max(filter(None, times), default=None)
    unsettled = ledger.unsettled(tx, thread)
    if first := ledger.next_mail(tx, unsettled):
        if (mail := next_try(tx, first)).due_at:
            state.mail = mail
        else:
            state.is_paused = True
    if ledger.owes_the_applicant(unsettled):
        # Nobody is reminded of a mail that has not left, or lapses while one is waiting to.
        deadlines.pop(Clock.REMINDER, None)
        deadlines.pop(Clock.LAPSE, None)
    if Flag.UNREAD_REPLY in thread.flags:
        deadlines.pop(Clock.LAPSE, None)
    if {Clock.DELAY_NOTE, Clock.EXPIRY} <= deadlines.keys():
        # One timer is enough. A note that would come after the expiry never goes.
        is_ahead = deadlines[Clock.DELAY_NOTE] < deadlines[Clock.EXPIRY]
        del deadlines[Clock.EXPIRY if is_ahead else Clock.DELAY_NOTE]
    return state.model_copy(update={clock.value: at for clock, at in deadlines.items()})


def numbered_state(tx: Tx, application_id: str) -> ThreadState:
    """For the workflow, whose two tasks can get their results in either order."""
    thread = rows.lock_thread(tx, application_id)
    state = thread_state(tx, application_id)
    state.number = thread.states_read = thread.states_read + 1
    return state


def after_screening(tx: Tx, thread: Thread) -> ThreadState:
    """The state, with what screening has found so far."""
    state = numbered_state(tx, thread.id)
    if thread.step is ScreeningStep.SCORE:
        state.found = "The rules are met, and a score is still to come."
    elif thread.step or thread.route is None:
        state.found = "The application changed meanwhile."
    else:
        state.route, state.total = thread.route, thread.total
        state.rubric_version = thread.rubric_version
        missed = [rule.key for rule in thread.rules if not rule.passed]
        why = f"Missed the rule {', '.join(missed)}." if missed else thread.problem
        state.found = " ".join(filter(None, [why, f"Route: {thread.route}."]))
    return state


def after_a_timer(before: ThreadState, after: ThreadState) -> ThreadState:
    """`after`, with what the timer's step did."""
    if after == before.model_copy(update={"number": after.number}):
        after.found = "It had moved on, so there was nothing to do."
    elif after.mail and after.mail != before.mail:
        after.found = f"The {after.mail.kind} is queued."
    else:
        after.found = "No mail can go yet." if after.has_work else "The deadlines start again."
    return after
