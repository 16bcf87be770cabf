"""One mail to a reviewer that belongs to no application, such as a digest or a sign-in link."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.mail import NoticeActivities
    from shortlist.engine.mail.notices import NextMail
    from workflows.engine.base import BaseWorkflow
    from workflows.engine.names import TaskQueue


@workflow.defn(name="notice")
class NoticeWorkflow(BaseWorkflow):
    @workflow.run
    async def run(self, mail_id: str) -> None:
        while True:
            mail = await self.execute(
                NoticeActivities.send_notice, mail_id, "Send the notice", TaskQueue.MAIL
            )
            if isinstance(mail, NextMail):
                await self.sleep_until(mail.due_at, f"Try the {mail.kind} again")
            elif not self.signalled:
                return
