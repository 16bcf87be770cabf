"""One posting, from its draft to one application and the reminder to follow it up.

Her documents stay in the database. Each step takes the pursuit's key, and answers with what is
awaited next. An edit, a revival or a changed posting sends the run back to an earlier phase.
"""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.seeking.pursuit import Pursuing
    from shortlist.seeking.pursuits.state import Awaits, PursuitState
    from workflows.engine.names import Lane
    from workflows.engine.waking import Step, Woken


@workflow.defn(name="pursuit")
class PursuitWorkflow(Woken):
    @workflow.init
    def __init__(self, key: str) -> None:
        self._key, self._state = key, PursuitState()

    @workflow.run
    async def run(self, key: str) -> None:
        while True:
            await self._take(Pursuing.load_pursuit, "See where the pursuit stands")
            await self._prepare()
            await self._wait_for_approval()
            await self._check_that_it_is_open()
            await self._submit()
            await self._wait_for_her_to_confirm()
            await self._follow_up()
            if self._state.awaits is Awaits.NOTHING and not self.woken:
                return

    @workflow.signal
    def approval(self, what: str) -> None:
        """She approved or skipped a revision. The row says which, and only the row can send."""
        self.woken = True

    @workflow.query
    def state(self) -> PursuitState:
        return self._state

    async def _prepare(self) -> None:
        await self._phase(Awaits.QUESTIONS, Pursuing.fetch_posting, "Fetch the questions", Lane.WEB)
        await self._phase(Awaits.DRAFT, Pursuing.make_documents, "Make the documents", Lane.MODEL)

    async def _wait_for_approval(self) -> None:
        await self._phase(Awaits.APPROVAL, Pursuing.expire_approval, "Expire, unless she answers")

    async def _check_that_it_is_open(self) -> None:
        await self._phase(Awaits.CHECK, Pursuing.fetch_posting, "Check that it is open", Lane.WEB)

    async def _submit(self) -> None:
        await self._phase(Awaits.SUBMISSION, Pursuing.submit_application, "Submit", Lane.MAIL)

    async def _wait_for_her_to_confirm(self) -> None:
        """After a form, a doubt or a refusal, only she can say what happens next."""
        await self._phase(Awaits.HER_WORD, Pursuing.load_pursuit, "Wait for her word")

    async def _follow_up(self) -> None:
        await self._phase(Awaits.FOLLOW_UP, Pursuing.remind_to_follow_up, "Remind her to follow up")

    async def _phase(
        self, awaited: Awaits, step: Step[PursuitState], summary: str, lane: Lane = Lane.MAIN
    ) -> None:
        """Takes the step at its time, and again at each retry's, unless a signal comes first."""
        while self._state.awaits is awaited:
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(self._key)
            if not self._state.is_due:
                await self.sleep_until(self._state.until, summary)
            if self.woken:
                await self._take(Pursuing.load_pursuit, "See what the signal changed")
            else:
                await self._take(step, summary, lane)

    async def _take(self, step: Step[PursuitState], summary: str, lane: Lane = Lane.MAIN) -> None:
        self._state = await self.take(step, self._key, summary, lane)
