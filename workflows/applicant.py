"""One applicant's thread, from the application to an ending.

The row in the database is the truth. A signal only wakes the run, and every step answers with the
row as it then stands, so neither the order of signals nor their repeats matter.
"""

import asyncio

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.mail import Mailing
    from activities.screening import Screening
    from activities.thread import Threads
    from shortlist.screening.stages import Stage, Step
    from shortlist.views.state import ThreadState
    from workflows.names import STAGE, Lane
    from workflows.options import step
    from workflows.thread_types import Deadline, Start, ThreadStep


@workflow.defn(name="applicant")
class ApplicantWorkflow:
    @workflow.init
    def __init__(self, start: Start) -> None:
        is_new = start.stage is Stage.SCREENING
        self._id = start.application_id
        self._thread = ThreadState(stage=start.stage, step=Step.CHECK if is_new else None)
        self._scoring: workflow.ActivityHandle[None] | None = None
        self._woken = True

    @workflow.run
    async def run(self, start: Start) -> Stage:
        while self._thread.needs_a_run or self._woken:
            await self._screen()
            thread = self._thread
            match thread.stage:
                case Stage.SCREENING | Stage.REVIEW:
                    # Waits for the score, then for a verdict. Silence is never a decline.
                    await self._wait(
                        Deadline(thread.delay_note_at, Threads.note_delay, "Say that we are late"),
                        Deadline(thread.expires_at, Threads.expire, "Expire: no verdict"),
                    )
                case Stage.INVITING | Stage.DECLINING:
                    # Waits for an undo. Only then does the invite or the decline go.
                    await self._wait(
                        Deadline(thread.undo_until, Threads.release_verdict, "End the undo window"),
                    )
                case Stage.INVITED:
                    # Waits for a booking.
                    await self._wait(
                        Deadline(thread.remind_at, Threads.remind, "Remind: no booking yet"),
                        Deadline(thread.lapse_at, Threads.lapse, "Lapse: no booking"),
                    )
                case _ if thread.needs_a_run or self._woken:
                    # An ending, once its last mail has gone. A later fact starts a new run.
                    await self._wait()
            if workflow.info().is_continue_as_new_suggested() and not self._scoring:
                workflow.continue_as_new(Start(self._id, self._thread.stage))
        return self._thread.stage

    @workflow.signal
    def verdict(self, what: str) -> None:
        """A named reviewer gave a verdict, or took one back."""
        self._woken = True

    @workflow.signal
    def booking(self, what: str) -> None:
        """An interview was booked, moved or cancelled."""
        self._woken = True

    @workflow.signal
    def change(self, what: str) -> None:
        """Any other fact: the application, a new rubric, an extension, a withdrawal."""
        self._woken = True

    @workflow.query
    def state(self) -> ThreadState:
        return self._thread

    async def _screen(self) -> None:
        """Scoring goes on in the background, so that however long it takes, no mail is late."""
        while self._thread.step is Step.CHECK:
            await self._take(Screening.check_application, "Rules, recall and the CV", Lane.CV)
        if self._thread.step is Step.SCORE and not self._scoring:
            self._scoring = workflow.start_activity_method(
                Screening.score_cv, self._id, **step("Score against the rubric", Lane.MODEL)
            )

    async def _wait(self, *deadlines: Deadline) -> None:
        """Waits for a score, a signal, a mail's turn or a deadline, and takes the next step."""
        if mail := self._thread.mail:
            send = Deadline(mail.due_at, Mailing.send_mail, f"Send the {mail.kind}", Lane.MAIL)
            deadlines = (send, *deadlines)
        due = await self._first_of(deadlines)
        if self._scoring and self._scoring.done():
            await self._scoring
            self._scoring = None
            await self._take(Screening.route, "Total and route")
        elif due:
            await self._take(due.then, due.summary, due.lane)
        else:
            await self._take(Threads.load_thread, "See what the signal changed")

    async def _first_of(self, deadlines: tuple[Deadline, ...]) -> Deadline | None:
        """The deadline that has come, or None if a score or a signal came first."""
        left = {d: d.at - workflow.now() for d in deadlines if d.at}
        if overdue := [deadline for deadline, time in left.items() if time.total_seconds() <= 0]:
            return overdue[0]
        if self._has_news():
            return None
        timers = {
            deadline: asyncio.create_task(workflow.sleep(time, summary=deadline.summary))
            for deadline, time in left.items()
        }
        await workflow.wait_condition(
            lambda: self._has_news() or any(timer.done() for timer in timers.values())
        )
        fired = [deadline for deadline, timer in timers.items() if timer.done()]
        for timer in timers.values():
            timer.cancel()
        return fired[0] if fired else None

    def _has_news(self) -> bool:
        return self._woken or (self._scoring is not None and self._scoring.done())

    async def _take(self, activity: ThreadStep, summary: str, lane: Lane = Lane.MAIN) -> None:
        # Cleared before the row is read: a fact stored after the read sets it again, so a run
        # that is closing cannot swallow that fact.
        self._woken = False
        self._thread = await workflow.execute_activity_method(
            activity, self._id, **step(summary, lane)
        )
        # A run has the attribute only where the namespace knows it.
        if workflow.info().typed_search_attributes.get(STAGE) not in (None, self._thread.stage):
            workflow.upsert_search_attributes([STAGE.value_set(self._thread.stage.value)])
