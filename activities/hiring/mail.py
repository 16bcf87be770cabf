"""Sending one mail about an application."""

from temporalio import activity

from activities.engine.base import a_send, slow, to_the_end
from activities.engine.mail import NoticeActivities
from shortlist.engine.errors import NotFound
from shortlist.engine.mail import notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.applications.state import ApplicationState, numbered_state
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER


class MailActivities(NoticeActivities):
    def __init__(self, database: Database) -> None:
        super().__init__(database, MAIL_SENDER)

    @activity.defn
    @slow(a_send)
    async def send_mail(self, mail_id: str) -> ApplicationState:
        """One try. The state says what came of it, and which mail is next."""

        def result(tx: Tx) -> ApplicationState:
            if (mail := tx.get(Mail, mail_id)) is None or mail.application_id is None:
                raise NotFound("The mail has been erased.")
            state = numbered_state(tx, mail.application_id)
            state.found = notices.outcome(tx, mail_id)
            return state

        return await to_the_end(self._send(mail_id, result))
