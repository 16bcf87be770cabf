"""One try at sending one mail. The ledger decides whether, and when, there is another."""

import asyncio

from temporalio import activity

from activities.engine.base import Activities, to_the_end
from shortlist.engine import outages
from shortlist.engine.failures import Failure
from shortlist.engine.faults import MAIL
from shortlist.engine.mail import notices, smtp
from shortlist.engine.mail.delivery import Post
from shortlist.engine.mail.notices import NextMail
from shortlist.engine.store.database import Database, Tx
from shortlist.engine.subjects import Finding


class Sending(Activities):
    def __init__(self, database: Database, post: Post) -> None:
        super().__init__(database)
        self._post = post

    @activity.defn
    async def send_notice(self, mail_id: str) -> NextMail | Finding | None:
        """Answers with the next try, if there is to be one. Histories of 0.1.0 hold None."""

        def look(tx: Tx) -> Finding:
            state = notices.notice_state(tx, mail_id) or Finding()
            return state.model_copy(update={"found": notices.outcome(tx, mail_id)})

        address = await self._database.ask(self._post.address_for, mail_id)
        await to_the_end(self._send(mail_id, address))
        return await self._database.ask(look)

    async def _send(self, mail_id: str, address: str | None) -> None:
        settings, post, claim = self._database.settings, self._post, None
        if address is None:
            await self._do(post.settle_unsent, mail_id)
            return
        while await self._database.ask(outages.is_down, MAIL):
            if await self._do(outages.take_turn, MAIL):
                break
            if not await self._sat_out_a_hiccup(MAIL):
                return
        try:
            async with smtp.connect(settings) as server:
                await smtp.address(server, settings, address)
                # Set before the claim, so that it lies inside the lease however long that takes.
                deadline = (
                    asyncio.get_running_loop().time() + settings.smtp_timeout.span.total_seconds()
                )
                if claim := await self._do(post.claim, mail_id, address):
                    await smtp.hand_over(server, claim.message, deadline)
                    await self._do(post.report, mail_id, claim, None)
        except Failure as failure:
            await self._do(post.report, mail_id, claim, failure)
