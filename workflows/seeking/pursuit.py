"""Takes one posting from its draft to one application and the reminder to follow it up.

The documents stay in the database. Each activity takes the pursuit's key, and returns what is
awaited next. An edit, a revival or a changed posting brings the run back to an earlier method.
"""

from typing import assert_never

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.seeking.pursuit import PursuitActivities
    from shortlist.seeking.pursuits.state import Awaits, PursuitState
    from workflows.engine.base import Activity, BaseWorkflow
    from workflows.engine.names import TaskQueue


@workflow.defn(name="pursuit")
class PursuitWorkflow(BaseWorkflow):
    @workflow.init
    def __init__(self, key: str) -> None:
        self._key, self._state = key, PursuitState()
        self.signalled = True

    @workflow.run
    async def run(self, key: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            if self.signalled:
                await self._call(PursuitActivities.load_pursuit, "See what changed")
                continue
            match self._state.awaits:
                case Awaits.QUESTIONS:
                    await self._fetch_questions()
                case Awaits.DRAFT:
                    await self._make_documents()
                case Awaits.APPROVAL:
                    await self._wait_for_approval()
                case Awaits.CHECK:
                    await self._check_that_it_is_open()
                case Awaits.SUBMISSION:
                    await self._submit()
                case Awaits.CONFIRMATION:
                    await self._wait_for_confirmation()
                case Awaits.FOLLOW_UP:
                    await self._remind_to_follow_up()
                case Awaits.NOTHING:
                    return
                case unknown:
                    assert_never(unknown)
        workflow.continue_as_new(key)

    @workflow.signal
    def approval(self, what: str) -> None:
        """A revision was approved or skipped. The row says which, and only the row can send."""
        self.signalled = True

    @workflow.query
    def state(self) -> PursuitState:
        return self._state

    async def _fetch_questions(self) -> None:
        if await self._is_due("Waits to fetch the questions again"):
            await self._call(PursuitActivities.fetch_posting, "Fetch the questions", TaskQueue.WEB)

    async def _make_documents(self) -> None:
        if await self._is_due("Waits to try the model again"):
            make = PursuitActivities.make_documents
            await self._call(make, "Make the documents", TaskQueue.MODEL)

    async def _wait_for_approval(self) -> None:
        """The `approval` signal ends the timer. Silence is never a yes."""
        if await self._is_due("Waits for approval, or expires"):
            await self._call(PursuitActivities.expire_approval, "Expire the proposal")

    async def _check_that_it_is_open(self) -> None:
        if await self._is_due("Waits to check the posting again"):
            await self._call(
                PursuitActivities.fetch_posting, "Check that it is open", TaskQueue.WEB
            )

    async def _submit(self) -> None:
        if await self._is_due("Waits to try submitting again"):
            await self._call(PursuitActivities.submit_application, "Submit", TaskQueue.MAIL)

    async def _wait_for_confirmation(self) -> None:
        """After a form, a doubt or a refusal, only the job seeker can say what happened."""
        await self.sleep_until(None, "Waits for the job seeker to say whether it went")

    async def _remind_to_follow_up(self) -> None:
        if await self._is_due("Waits until it is time to follow up"):
            await self._call(PursuitActivities.remind_to_follow_up, "Remind them to follow up")

    async def _is_due(self, summary: str) -> bool:
        """Sleeps on a durable timer until it is. False if a signal comes first."""
        return self._state.is_due or await self.sleep_until(self._state.until, summary)

    async def _call(
        self, activity: Activity[PursuitState], summary: str, queue: TaskQueue = TaskQueue.MAIN
    ) -> None:
        self._state = await self.execute(activity, self._key, summary, queue)
