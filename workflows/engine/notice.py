"""One mail to a reviewer that belongs to no application, such as a digest or a sign-in link."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.mail import Sending
    from shortlist.engine.mail.notices import NextMail
    from workflows.engine.names import Lane
    from workflows.engine.waking import Woken


@workflow.defn(name="notice")
class NoticeWorkflow(Woken):
    @workflow.run
    async def run(self, mail_id: str) -> None:
        while True:
            mail = await self.take(Sending.send_notice, mail_id, "Send the notice", Lane.MAIL)
            if isinstance(mail, NextMail):
                await self.sleep_until(mail.due_at, f"Try the {mail.kind} again")
            elif not self.woken:
                return
