"""Sending the mail that a thread has waiting."""

from temporalio import activity

from activities.engine.base import to_the_end
from activities.engine.mail import Sending
from shortlist.engine.mail import notices
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.letters.delivery import POST
from shortlist.hiring.threads.state import ThreadState, thread_state


class Mailing(Sending):
    def __init__(self, database: Database) -> None:
        super().__init__(database, POST)

    @activity.defn
    async def send_mail(self, application_id: str) -> ThreadState:
        """Tries the first mail that this thread has waiting, and says what came of it."""

        def look(tx: Tx) -> ThreadState:
            state = thread_state(tx, application_id)
            state.found = notices.outcome(tx, mail[0]) if mail else "No mail was waiting."
            return state

        if mail := await self._database.ask(POST.next_for, application_id):
            await to_the_end(self._send(*mail))
        return await self._database.ask(look)
