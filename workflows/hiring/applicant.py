"""One applicant's thread, from the application to an ending.

Each step answers with the thread's row as it then stands. The row's stage says which phase the run
is in, so an undo, a cancelled booking or a further round simply brings it back to an earlier phase.
"""

from datetime import datetime
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError, RetryState

with workflow.unsafe.imports_passed_through():
    from activities.hiring.mail import Mailing
    from activities.hiring.screening import Screening
    from activities.hiring.thread import Threads
    from shortlist.hiring.threads.mail_kinds import MailKind
    from shortlist.hiring.threads.stages import (
        AWAITING_VERDICT,
        IN_UNDO_WINDOW,
        OPEN,
        ScreeningStep,
        Stage,
    )
    from shortlist.hiring.threads.state import Start, ThreadState
    from workflows.engine.names import STAGE, Lane
    from workflows.engine.options import activity_options
    from workflows.engine.waking import Deadline, Step, Woken


@workflow.defn(name="applicant")
class ApplicantWorkflow(Woken):
    @workflow.init
    def __init__(self, start: Start) -> None:
        first_step = ScreeningStep.CHECK if start.stage is Stage.SCREENING else None
        self._id = start.application_id
        self._thread = ThreadState(stage=start.stage, step=first_step)
        # These two go on in the background, so that however long they take, no mail is late.
        self._scoring: workflow.ActivityHandle[Any] | None = None
        self._checking: workflow.ActivityHandle[Any] | None = None
        self.woken = True

    @workflow.run
    async def run(self, start: Start) -> Stage:
        await self._screen()
        while self._goes_on():
            await self._wait_for_verdict()
            await self._allow_an_undo()
            await self._invite()
            await self._wait_for_booking()
            await self._remind()
            await self._wait_for_interview()
            await self._wait_for_outcome()
            await self._close()
        return self._thread.stage

    @workflow.signal
    def verdict(self, what: str) -> None:
        """A named reviewer gave a verdict, or took one back."""
        self.woken = True

    @workflow.signal
    def booking(self, what: str) -> None:
        """An interview was booked, moved or cancelled."""
        self.woken = True

    @workflow.query
    def state(self) -> ThreadState:
        return self._thread

    # The story

    async def _screen(self) -> None:
        """Checks the rules, reads the CV, and starts its scoring."""
        while self._thread.step is ScreeningStep.CHECK and not self._checking:
            check = Screening.check_application
            try:
                # The receipt says whether the CV could be read, so it waits for two tries.
                await self._take(check, "Rules, recall and the CV", Lane.CV, tries=2)
            except ActivityError as error:
                if error.retry_state is RetryState.NON_RETRYABLE_FAILURE:
                    raise
                self._checking = self._start(check, "Keep trying the check", Lane.CV)
                self.woken = True
        if self._thread.step is ScreeningStep.SCORE and not self._scoring:
            self._scoring = self._start(Screening.score_cv, "Score against the rubric", Lane.MODEL)

    async def _wait_for_verdict(self) -> None:
        """Silence is never a decline. It brings an honest note, and later the expiry."""
        while self._thread.stage in AWAITING_VERDICT:
            await self._wait(
                "a score" if self._thread.stage is Stage.SCREENING else "a verdict",
                Deadline(self._thread.delay_note_at, Threads.note_delay, "Say that we are late"),
                Deadline(self._thread.expires_at, Threads.expire, "Expire: no verdict"),
            )

    async def _allow_an_undo(self) -> None:
        """The invite or the decline is queued only when the reviewer can no longer take it back."""
        while self._thread.stage in IN_UNDO_WINDOW:
            await self._wait(
                "an undo",
                Deadline(self._thread.undo_until, Threads.release_verdict, "End the undo window"),
            )

    async def _invite(self) -> None:
        """Sends the invite. The applicant's time to book starts only when it has left."""
        while self._thread.stage is Stage.INVITED and self._has_an_invite_to_send():
            await self._wait("the mail server to take the invite")

    async def _wait_for_booking(self) -> None:
        while self._thread.stage is Stage.INVITED and self._thread.remind_at:
            await self._wait(
                "a booking",
                Deadline(self._thread.remind_at, Threads.remind, "Remind: no booking yet"),
                Deadline(self._thread.lapse_at, Threads.lapse, "Lapse: no booking"),
            )

    async def _remind(self) -> None:
        """Sends the one reminder. If no booking follows, the invite lapses."""
        while self._thread.stage is Stage.INVITED and not (
            self._thread.remind_at or self._has_an_invite_to_send()
        ):
            await self._wait(
                "a booking", Deadline(self._thread.lapse_at, Threads.lapse, "Lapse: no booking")
            )

    async def _wait_for_interview(self) -> None:
        """Both sides are reminded of it. Afterwards its host is asked for a scorecard."""
        while self._thread.stage is Stage.BOOKED and self._has_an_interview_ahead():
            await self._wait(f"the interview of round {self._thread.round}")

    async def _wait_for_outcome(self) -> None:
        """An advance starts the next round. Silence brings an honest note here too."""
        while (
            self._thread.stage is Stage.BOOKED
            and not self._has_an_interview_ahead()
            and self._goes_on()
        ):
            note_at = _if_it_knows_rounds(self._thread.outcome_note_at)
            await self._wait(
                "an advance, a hire or a decline",
                Deadline(note_at, Threads.note_late_outcome, "Say that the outcome is late"),
            )

    async def _close(self) -> None:
        """An ending waits only for its last mail. A later fact starts a new run."""
        while self._thread.stage not in OPEN and self._goes_on():
            await self._wait("its last mail to go")

    # How it waits

    async def _wait(self, what: str, *deadlines: Deadline) -> None:
        """Sleeps until a mail's turn, a deadline, a score or a signal, and takes that step."""
        # Someone who is advanced early keeps their interview, so any phase may have these.
        if self._has_an_interview_ahead():
            before, after = self._thread.interview_reminder_at, self._thread.interview_ends_at
            deadlines += (
                Deadline(before, Threads.remind_of_interview, "Remind both of the interview"),
                Deadline(after, Threads.follow_up_interview, "Ask for the scorecard"),
            )
        if mail := self._thread.mail:
            send = Deadline(mail.due_at, Mailing.send_mail, f"Send the {mail.kind}", Lane.MAIL)
            deadlines = (send, *deadlines)
        if self._thread.is_stopped:
            what += ", and for a fault of the installation to end"
        due = await self.first_of(deadlines, what)

        if self._scoring and self._scoring.done():
            await self._scoring
            self._scoring = None
            await self._take(Screening.route, "Total and route")
        elif due:
            await self._take(due.then, due.summary, due.lane)
        else:
            if self._checking and self._checking.done():
                await self._checking
                self._checking = None
            await self._take(Threads.load_thread, "See what changed")

        if workflow.info().is_continue_as_new_suggested() and not (self._scoring or self._checking):
            workflow.continue_as_new(Start(self._id, self._thread.stage))
        # The step may have found a new CV, new answers or a new rubric.
        await self._screen()

    def has_news(self) -> bool:
        return self.woken or any(work and work.done() for work in (self._scoring, self._checking))

    def _has_an_invite_to_send(self) -> bool:
        return self._thread.mail is not None and self._thread.mail.kind == MailKind.INVITE

    def _has_an_interview_ahead(self) -> bool:
        return _if_it_knows_rounds(self._thread.interview_ends_at) is not None

    def _goes_on(self) -> bool:
        # In 0.1.0 a run ended at the booking, and such runs must still replay.
        if self._thread.stage is Stage.BOOKED and not workflow.patched("open-until-the-outcome"):
            return self._thread.has_work or self.woken
        return self._thread.needs_a_run or self.woken

    def _start(self, step: Step[Any], summary: str, lane: Lane) -> workflow.ActivityHandle[Any]:
        return workflow.start_activity_method(step, self._id, **activity_options(summary, lane))

    async def _take(
        self, step: Step[ThreadState], summary: str, lane: Lane = Lane.MAIN, tries: int = 0
    ) -> None:
        self._thread = await self.take(step, self._id, summary, lane, tries)
        # A run has the attribute only where the namespace knows it.
        if workflow.info().typed_search_attributes.get(STAGE) not in (None, self._thread.stage):
            workflow.upsert_search_attributes([STAGE.value_set(self._thread.stage.value)])


def _if_it_knows_rounds(deadline: datetime | None) -> datetime | None:
    # A run that began before interview rounds existed must replay without these deadlines. The
    # patch is asked about only once there is one, so such a run still takes those that come later.
    return deadline if deadline and workflow.patched("interview-rounds") else None
