"""One reviewer's conversation, from its first question until it is forgotten.

The words stay in the database: each step takes the conversation's id, and answers with numbers.
No step carries out a proposal. The reviewer's confirmation does, and this run only hears of it.
"""

import asyncio

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.conversation import AskActivities
    from shortlist.engine.conversation.turns import Awaits, ConversationState
    from workflows.engine.base import Activity, BaseWorkflow, options_for
    from workflows.engine.names import TaskQueue


@workflow.defn(name="conversation")
class ConversationWorkflow(BaseWorkflow):
    @workflow.init
    def __init__(self, conversation_id: str) -> None:
        self._id = conversation_id
        self._state = ConversationState(awaits=Awaits.QUESTION)
        self._stopped = False

    @workflow.run
    async def run(self, conversation_id: str) -> None:
        await self._take(AskActivities.load_conversation, "See where the conversation stands")
        while self._state.awaits is not Awaits.NOTHING:
            match self._state.awaits:
                case Awaits.MODEL:
                    # It answers, or asks for tools. After a failure there is a pause first.
                    await self._when_due(AskActivities.ask_model, "Ask the model")
                case Awaits.TOOLS:
                    # They look things up, or leave a proposal, which ends the turn.
                    await self._take(AskActivities.use_tools, "Use the tools that it asked for")
                case Awaits.CONFIRMATION:
                    # Waits for the reviewer. Silence is never a yes.
                    await self._when_due(AskActivities.expire_proposal, "Expire: no confirmation")
                case Awaits.QUESTION:
                    await self._when_due(
                        AskActivities.forget_conversation, "Forget: no more questions"
                    )
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(conversation_id)

    @workflow.signal
    def question(self, what: str) -> None:
        """The reviewer asked something."""
        self.signalled = True

    @workflow.signal
    def confirmation(self, what: str) -> None:
        """The reviewer confirmed the proposal, dismissed it, or came too late."""
        self.signalled = True

    @workflow.signal
    def stop(self, what: str) -> None:
        """The reviewer gave up on the question, so the next one must not wait for its step."""
        self.signalled = self._stopped = True

    @workflow.query
    def state(self) -> ConversationState:
        return self._state

    async def _when_due(self, activity: Activity[ConversationState], summary: str) -> None:
        """Takes the step at its time, unless a signal comes first."""
        if self._state.until:
            await self.sleep_until(self._state.until, summary)
        if self.signalled:
            await self._take(AskActivities.load_conversation, "See what the signal changed")
        else:
            await self._take(activity, summary)

    async def _take(self, activity: Activity[ConversationState], summary: str) -> None:
        self.signalled = self._stopped = False
        running = workflow.start_activity_method(
            activity, self._id, **options_for(activity, summary, TaskQueue.ASK)
        )
        await workflow.wait_condition(lambda: running.done() or self._stopped)
        if running.done():
            self._state = await running
        else:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
