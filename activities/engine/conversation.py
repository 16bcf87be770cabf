"""A conversation's steps. Each answers with what the conversation then waits for."""

from typing import Any

from temporalio import activity

from activities.engine.base import Activities, a_model_call, minutes, slow, to_the_end
from shortlist.engine.conversation.assistant import Assistant, PendingReply
from shortlist.engine.conversation.turns import NEEDS_A_KEY, ConversationState
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.interface import Model, Reply
from shortlist.engine.store.database import Database


class AskActivities(Activities):
    def __init__(
        self, database: Database, model: Model | None, assistant: Assistant[Any, Any]
    ) -> None:
        super().__init__(database)
        self._model, self._assistant = model, assistant

    @activity.defn
    async def load_conversation(self, conversation_id: str) -> ConversationState:
        return await self._database.ask(self._assistant.state, conversation_id)

    @activity.defn
    @slow(a_model_call)
    async def ask_model(self, conversation_id: str) -> ConversationState:
        """One call. The turn's row counts steps, failures and cost, and ends it at a limit."""
        if call := await self._do(self._assistant.begin_call, conversation_id):
            await to_the_end(self._make(call))
        return await self.load_conversation(conversation_id)

    @activity.defn
    @slow(minutes(2))
    async def use_tools(self, conversation_id: str) -> ConversationState:
        if results := await self._database.ask(self._assistant.use_tools, conversation_id):
            await self._do(self._assistant.keep_results, results)
        return await self.load_conversation(conversation_id)

    @activity.defn
    async def expire_proposal(self, conversation_id: str) -> ConversationState:
        await self._do(self._assistant.expire_proposal, conversation_id)
        return await self.load_conversation(conversation_id)

    @activity.defn
    async def forget_conversation(self, conversation_id: str) -> ConversationState:
        await self._do(self._assistant.forget, conversation_id)
        return await self.load_conversation(conversation_id)

    async def _make(self, call: PendingReply) -> None:
        no_key = Reply(failure=Failure(Kind.FAULT, NEEDS_A_KEY))
        reply = await self._model.call(call.prompt) if self._model else no_key
        await self._record(self._assistant.finish_call, call, reply)
