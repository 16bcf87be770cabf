"""The state that the applicant's workflow is given: only ids, stages, numbers and instants."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, or_, select

from shortlist.engine import outages
from shortlist.engine.faults import MODEL
from shortlist.engine.idempotent import UNSETTLED
from shortlist.engine.mail.notices import NextMail, next_try
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import ActivityResult
from shortlist.hiring.applications import deadlines, faults, ledger, rows
from shortlist.hiring.applications.deadlines import Deadline
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import INTERVIEWING, OPEN, ScreeningStep, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.roles.rubric import Route


@dataclass(frozen=True)
class Start:
    application_id: str
    stage: Stage


class ApplicationState(ActivityResult):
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
    offer_remind_at: datetime | None = None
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


# The property above, for the watchdog to ask of every application at once.
NEEDS_A_RUN = or_(
    rows.at_stage(OPEN),
    col(ApplicationRow.step).is_not(None),
    rows.at_stage(INTERVIEWING) & col(ApplicationRow.interview_ends_at).is_not(None),
    rows.ID.in_(select(Mail.application_id).where(col(Mail.status).in_(UNSETTLED))),
)


def application_state(tx: Tx, application_id: str) -> ApplicationState:
    application = rows.application(tx, application_id)
    state = ApplicationState(stage=application.stage, round=application.round)
    due = deadlines.running(application)
    if application.step is ScreeningStep.SCORE and faults.scoring_must_wait(tx, application):
        state.is_paused = True
    elif application.step:
        state.step = application.step
    if state.step is ScreeningStep.SCORE:
        times = application.retry_score_at, outages.next_try(tx, MODEL)
        state.retry_score_at = max(filter(None, times), default=None)
    unsettled = ledger.unsettled(tx, application)
    if first := ledger.next_mail(tx, unsettled):
        if (mail := next_try(tx, first)).due_at:
            state.mail = mail
        else:
            state.is_paused = True
    if ledger.owes_the_applicant(unsettled):
        # Nobody is reminded of a mail that has not left, or lapses while one is waiting to.
        due.pop(Deadline.REMINDER, None)
        due.pop(Deadline.OFFER_REMINDER, None)
        due.pop(Deadline.LAPSE, None)
    if Flag.UNREAD_REPLY in application.flags:
        due.pop(Deadline.LAPSE, None)
    if {Deadline.DELAY_NOTE, Deadline.EXPIRY} <= due.keys():
        # One timer is enough. A note that would come after the expiry never goes.
        is_ahead = due[Deadline.DELAY_NOTE] < due[Deadline.EXPIRY]
        del due[Deadline.EXPIRY if is_ahead else Deadline.DELAY_NOTE]
    return state.model_copy(update={deadline.value: at for deadline, at in due.items()})


def numbered_state(tx: Tx, application_id: str) -> ApplicationState:
    """For the workflow, whose two tasks can get their results in either order."""
    application = rows.lock_application(tx, application_id)
    application.states_read += 1  # First, so that one statement writes it with the step's changes.
    state = application_state(tx, application_id)
    state.number = application.states_read
    return state


def after_screening(tx: Tx, application: ApplicationRow) -> ApplicationState:
    """The state, with what screening has found so far."""
    state = numbered_state(tx, application.id)
    if application.step is ScreeningStep.SCORE:
        state.found = "The rules are met, and a score is still to come."
    elif application.step or application.route is None:
        state.found = "The application changed meanwhile."
    else:
        state.route, state.total = application.route, application.total
        state.rubric_version = application.rubric_version
        missed = [rule.key for rule in application.rules if not rule.passed]
        why = f"Missed the rule {', '.join(missed)}." if missed else application.problem
        state.found = " ".join(filter(None, [why, f"Route: {application.route}."]))
    return state


def after_a_timer(before: ApplicationState, after: ApplicationState) -> ApplicationState:
    """`after`, with what the timer's step did."""
    if after == before.model_copy(update={"number": after.number}):
        after.found = "It had moved on, so there was nothing to do."
    elif after.mail and after.mail != before.mail:
        after.found = f"The {after.mail.kind} is queued."
    else:
        after.found = "No mail can go yet." if after.has_work else "The deadlines start again."
    return after
