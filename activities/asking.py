"""A conversation's steps. Each answers with what the conversation then waits for."""

from anthropic import AsyncAnthropic
from temporalio import activity

from activities.base import Steps, to_the_end
from shortlist.asking import model
from shortlist.operations import conversations, proposals, turns
from shortlist.store.database import Database
from shortlist.views.conversation import ConversationState, conversation_state


class Asking(Steps):
    def __init__(self, database: Database, claude: AsyncAnthropic | None) -> None:
        super().__init__(database)
        self._claude = claude

    @activity.defn
    async def load_conversation(self, conversation_id: str) -> ConversationState:
        return await self._database.ask(conversation_state, conversation_id)

    @activity.defn
    async def ask_model(self, conversation_id: str) -> ConversationState:
        """One call. The turn's row counts steps, failures and cost, and ends it at a limit."""
        if call := await self._do(turns.begin_call, conversation_id):
            await to_the_end(self._make(call))
        return await self.load_conversation(conversation_id)

    @activity.defn
    async def use_tools(self, conversation_id: str) -> ConversationState:
        if results := await self._database.ask(turns.use_tools, conversation_id):
            await self._do(turns.keep_results, results)
        return await self.load_conversation(conversation_id)

    @activity.defn
    async def expire_proposal(self, conversation_id: str) -> ConversationState:
        await self._do(proposals.expire, conversation_id)
        return await self.load_conversation(conversation_id)

    @activity.defn
    async def forget_conversation(self, conversation_id: str) -> ConversationState:
        await self._do(conversations.forget, conversation_id)
        return await self.load_conversation(conversation_id)

    async def _make(self, call: turns.Call) -> None:
        reply = await model.reply_to(call.prompt, self._claude, self._database.settings)
        await self._do(turns.finish_call, call, reply)
