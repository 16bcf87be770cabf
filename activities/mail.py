"""One try at sending one mail. The ledger decides whether, and when, there is another."""

import asyncio

from temporalio import activity

from activities.base import Steps, to_the_end
from shortlist.failures import Failure
from shortlist.mail import smtp
from shortlist.operations import delivery
from shortlist.views.state import NextMail, ThreadState, notice_state, thread_state


class Mailing(Steps):
    @activity.defn
    async def send_mail(self, application_id: str) -> ThreadState:
        """Sends the first mail that this thread has waiting."""
        if mail := await self._database.ask(delivery.next_for, application_id):
            await to_the_end(self._send(*mail))
        return await self._database.ask(thread_state, application_id)

    @activity.defn
    async def send_notice(self, mail_id: str) -> NextMail | None:
        address = await self._database.ask(delivery.address_for, mail_id)
        await to_the_end(self._send(mail_id, address))
        return await self._database.ask(notice_state, mail_id)

    async def _send(self, mail_id: str, address: str | None) -> None:
        settings, held = self._database.settings, None
        if address is None:
            await self._do(delivery.settle_unsent, mail_id)
            return
        try:
            async with smtp.connect(settings) as server:
                await smtp.address(server, settings, address)
                # Set before the claim, so that it lies inside the lease however long that takes.
                deadline = (
                    asyncio.get_running_loop().time() + settings.smtp_timeout.span.total_seconds()
                )
                if held := await self._do(delivery.claim, mail_id, address):
                    await smtp.hand_over(server, held.message, deadline)
                    await self._do(delivery.report, mail_id, held, None)
        except Failure as failure:
            await self._do(delivery.report, mail_id, held, failure)
