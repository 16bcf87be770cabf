"""One mail to a reviewer that belongs to no thread, such as a digest or a sign-in link."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.mail import Mailing
    from workflows.names import Lane
    from workflows.options import step
    from workflows.waking import Woken


@workflow.defn(name="notice")
class NoticeWorkflow(Woken):
    @workflow.run
    async def run(self, mail_id: str) -> None:
        while True:
            self.woken = False
            unsent = await workflow.execute_activity_method(
                Mailing.send_notice, mail_id, **step("Send the notice", Lane.MAIL)
            )
            if unsent:
                await self.sleep_until(unsent.due_at, f"Try the {unsent.kind} again")
            elif not self.woken:
                return
