"""One application, from the form to an accepted offer, a decline or an invite that nobody took up.

The application's row is the truth. Each activity returns the row's state, and a signal says that
the row has changed. `run` acts on whichever stage the state is at, so an undo, a cancelled booking
or a further round of interviews simply brings it back to an earlier method.
"""

import asyncio
from datetime import datetime
from typing import NamedTuple

from temporalio import workflow
from temporalio.exceptions import ActivityError, RetryState

with workflow.unsafe.imports_passed_through():
    from activities.hiring.application import ApplicationActivities
    from activities.hiring.mail import MailActivities
    from activities.hiring.screening import ScreeningActivities
    from shortlist.hiring.applications.mail_kinds import MailKind
    from shortlist.hiring.applications.stages import (
        AWAITING_VERDICT,
        IN_UNDO_WINDOW,
        ScreeningStep,
        Stage,
    )
    from shortlist.hiring.applications.state import ApplicationState, Start
    from workflows.engine.base import (
        Activity,
        BaseWorkflow,
        describe,
        in_background,
        options_for,
        wait_for_deadline,
    )
    from workflows.engine.names import STAGE, TaskQueue

# The mail that `run` sends itself, at each stage. Any other is side work.
_MAIL_OF_THE_STAGE = {
    Stage.INVITED: (MailKind.INVITE, MailKind.REMINDER),
    Stage.LAPSED: (MailKind.LAPSE,),
    Stage.OFFERED: (MailKind.OFFER, MailKind.OFFER_REMINDER),
    Stage.DECLINED: (MailKind.DECLINE,),
}


class _SideJob(NamedTuple):
    at: datetime | None
    activity: Activity[ApplicationState]
    summary: str
    queue: TaskQueue = TaskQueue.MAIN
    id: str | None = None  # Of the row that it acts on, if that is not the application.


@workflow.defn(name="applicant")
class ApplicantWorkflow(BaseWorkflow):
    @workflow.init
    def __init__(self, start: Start) -> None:
        self._id = start.application_id
        self._state = ApplicationState(stage=start.stage)
        self._screening: asyncio.Task[None] | None = None
        self._activities_running = 0

    @workflow.run
    async def run(self, start: Start) -> Stage:
        await self._begin()
        with in_background(self._send_receipt_and_do_side_work()):
            while not self._is_over():
                state = self._state
                if state.step is ScreeningStep.CHECK:
                    await self._check_rules()
                elif state.step is ScreeningStep.SCORE:
                    await self._score_cv(state)
                elif _mail_of_the_stage(state) == MailKind.INVITE:
                    await self._send_invite(state)
                elif state.stage in AWAITING_VERDICT:
                    await self._wait_for_verdict(state)
                elif state.stage in IN_UNDO_WINDOW:
                    await self._wait_for_undo(state)
                elif state.stage is Stage.INVITED:
                    await self._wait_for_booking(state)
                elif state.stage is Stage.BOOKED:
                    await self._wait_for_outcome(state)
                elif _mail_of_the_stage(state) == MailKind.OFFER:
                    await self._send_offer(state)
                elif state.stage is Stage.OFFERED:
                    await self._wait_for_answer(state)
                else:
                    await self._send_last_mail(state)
        return self._state.stage

    @workflow.signal
    def verdict(self, what: str) -> None:
        """A named reviewer gave a verdict, or took one back."""
        self.signalled = True

    @workflow.signal
    def booking(self, what: str) -> None:
        """An interview was booked, moved or cancelled."""
        self.signalled = True

    @workflow.signal
    def answer(self, what: str) -> None:
        """An offer was accepted or declined."""
        self.signalled = True

    @workflow.query
    def state(self) -> ApplicationState:
        return self._state

    # The story

    async def _check_rules(self) -> None:
        """Also reads the CV. Someone who misses a rule goes to a reviewer with no score."""
        check = ScreeningActivities.check_application
        await self._unless_decided(check, "Check the rules", TaskQueue.CV)

    async def _score_cv(self, state: ApplicationState) -> None:
        """One call to the model. A strong score is invited, and any other goes to a reviewer."""
        describe("Waits for a score", retry_at := state.retry_score_at)
        if retry_at is None or await self._timer(state, retry_at, "Try the model again"):
            score = ScreeningActivities.score_cv
            await self._unless_decided(score, "Score the CV", TaskQueue.MODEL)

    async def _send_invite(self, state: ApplicationState) -> None:
        """Their time to book starts only when it has left."""
        await self._send_when_due(state, "Send the invite")

    async def _wait_for_verdict(self, state: ApplicationState) -> None:
        """The `verdict` signal has the side task read the row, which brings a new stage.

        Silence is never a decline: see `_side_jobs`.
        """
        describe("Waits for a fault to end" if state.is_paused else "Waits for a verdict")
        await workflow.wait_condition(
            lambda: self._state.stage not in AWAITING_VERDICT or self._state.step is not None
        )

    async def _wait_for_undo(self, state: ApplicationState) -> None:
        """A verdict's mail is queued only when the reviewer can no longer take it back."""
        describe("Waits for an undo", state.undo_until)
        if await self._timer(state, state.undo_until, "End the undo window"):
            await self._call(ApplicationActivities.end_undo_window, "End the undo window")

    async def _wait_for_booking(self, state: ApplicationState) -> None:
        """The `booking` signal brings a new stage, and so ends both timers."""
        describe("Waits for a booking", state.remind_at or state.lapse_at)
        await asyncio.gather(self._remind(state), self._close(state))

    async def _remind(self, state: ApplicationState) -> None:
        """One reminder, by default 24 hours after the invite."""
        if _mail_of_the_stage(state) == MailKind.REMINDER:
            await self._send_when_due(state, "Send the reminder")
        elif await self._timer(state, state.remind_at, "Remind: no booking yet"):
            await self._call(ApplicationActivities.remind, "Queue the reminder")

    async def _close(self, state: ApplicationState) -> None:
        """The invite lapses, by default 48 hours after it left."""
        if await self._timer(state, state.lapse_at, "Lapse: no booking"):
            await self._call(ApplicationActivities.lapse, "Close the invite")

    async def _wait_for_outcome(self, state: ApplicationState) -> None:
        """After the interview a reviewer advances, offers or declines. Silence brings a note."""
        describe(f"Waits for the interview of round {state.round}, and its outcome")
        if await self._timer(state, state.outcome_note_at, "Say that the outcome is late"):
            await self._call(ApplicationActivities.note_late_outcome, "Say that we are late")

    async def _send_offer(self, state: ApplicationState) -> None:
        """Their own page shows it only when it has left."""
        await self._send_when_due(state, "Send the offer")

    async def _wait_for_answer(self, state: ApplicationState) -> None:
        """The `answer` signal brings a new stage. Silence brings one reminder, and no more."""
        describe("Waits for an answer to the offer", state.offer_remind_at)
        if _mail_of_the_stage(state) == MailKind.OFFER_REMINDER:
            await self._send_when_due(state, "Send the reminder")
        elif await self._timer(state, state.offer_remind_at, "Remind: no answer yet"):
            await self._call(ApplicationActivities.remind_of_offer, "Queue the reminder")

    async def _send_last_mail(self, state: ApplicationState) -> None:
        """The run then ends, once side work is done. A later fact starts a new run."""
        if kind := _mail_of_the_stage(state):
            await self._send_when_due(state, f"Send the {kind}")
        else:
            describe("Waits for its other mail to go")
            await workflow.wait_condition(lambda: self._state is not state or self._is_over())

    # Side work, in one task beside the story, so that a slow model makes no mail late

    async def _send_receipt_and_do_side_work(self) -> None:
        """The receipt is its first job. It also reads the row again after each signal."""
        while True:
            if workflow.info().is_continue_as_new_suggested() and not self._activities_running:
                workflow.continue_as_new(Start(self._id, self._state.stage))
            job = await self._next_side_job()
            if job is None and self.signalled:
                job = _SideJob(None, ApplicationActivities.load_state, "See what changed")
            if job:
                self.signalled = False
                await self._call(job.activity, job.summary, job.queue, id=job.id)

    async def _next_side_job(self) -> _SideJob | None:
        """Waits until one is due. None if a signal or a new state comes first."""
        seen, jobs = self._state, self._side_jobs()
        job = min((one for one in jobs if one.at), key=lambda one: one.at or 0, default=None)
        is_due = await wait_for_deadline(
            job.at if job else None,
            job.summary if job else "",
            unless=lambda: self.signalled or self._state is not seen,
        )
        return job if is_due else None

    def _side_jobs(self) -> list[_SideJob]:
        """These hold at several stages: someone who is advanced early keeps their interview."""
        state, timers = self._state, ApplicationActivities
        jobs = [
            _SideJob(state.delay_note_at, timers.note_delay, "Say that we are late"),
            _SideJob(state.expires_at, timers.expire, "Say that no verdict came"),
            _SideJob(state.interview_reminder_at, timers.remind_of_interview, "Remind both sides"),
            _SideJob(state.interview_ends_at, timers.follow_up_interview, "Ask for the scorecard"),
        ]
        if (mail := state.mail) and not _mail_of_the_stage(state):
            send = MailActivities.send_mail
            jobs.append(
                _SideJob(mail.due_at, send, f"Send the {mail.kind}", TaskQueue.MAIL, mail.id)
            )
        return jobs

    # Plumbing

    async def _begin(self) -> None:
        """The receipt says whether the CV could be read, so it waits for two tries at the check."""
        self.signalled = False
        if self._state.stage is Stage.SCREENING:
            try:
                check = ScreeningActivities.check_application
                await self._call(check, "Check the rules", TaskQueue.CV, attempts=2)
                return
            except ActivityError as error:
                if error.retry_state is RetryState.NON_RETRYABLE_FAILURE:
                    raise
        await self._call(ApplicationActivities.load_state, "See where it stands")

    async def _call(
        self,
        activity: Activity[ApplicationState],
        summary: str,
        queue: TaskQueue = TaskQueue.MAIN,
        *,
        id: str | None = None,
        attempts: int = 0,
    ) -> None:
        """Runs an activity, and keeps the state that it returns."""
        before, options = self._state, options_for(activity, summary, queue, attempts)
        self._activities_running += 1
        try:
            state = await workflow.execute_activity_method(activity, id or self._id, **options)
        finally:
            self._activities_running -= 1
        # The other task's activity may have read the row later than this one, and returned sooner.
        if self._state is before or state.number > self._state.number:
            self._state = state
        # A run has the attribute only where the namespace knows it.
        if workflow.info().typed_search_attributes.get(STAGE) not in (None, self._state.stage):
            workflow.upsert_search_attributes([STAGE.value_set(self._state.stage.value)])

    async def _unless_decided(
        self, activity: Activity[ApplicationState], summary: str, queue: TaskQueue
    ) -> None:
        """A verdict does not wait for screening, and an undo does not start it a second time."""
        if self._screening is None or self._screening.done():
            self._screening = asyncio.create_task(self._call(activity, summary, queue))
        screening = self._screening
        await workflow.wait_condition(lambda: screening.done() or self._state.step is None)
        if screening.done():
            await screening

    async def _send_when_due(self, state: ApplicationState, summary: str) -> None:
        """One try. If the server puts it off, the next state says when to try again."""
        describe(summary)
        if state.mail and await self._timer(state, state.mail.due_at, summary):
            await self._call(MailActivities.send_mail, summary, TaskQueue.MAIL, id=state.mail.id)

    async def _timer(self, state: ApplicationState, instant: datetime | None, summary: str) -> bool:
        """A durable timer. False if `state` is replaced first, as it is after a signal."""
        return await wait_for_deadline(instant, summary, unless=lambda: self._state is not state)

    def _is_over(self) -> bool:
        return not (self._state.needs_a_run or self.signalled or self._activities_running)


def _mail_of_the_stage(state: ApplicationState) -> str | None:
    """The kind of the mail that is next in line, if it is the story's to send."""
    kind = state.mail.kind if state.mail else None
    return kind if kind in _MAIL_OF_THE_STAGE.get(state.stage, ()) else None
