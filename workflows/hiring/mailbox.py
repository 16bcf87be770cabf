"""One reading of the mailbox. Its Schedule starts this, and so does a probe while it is down."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.inbox import Inbox
    from workflows.hiring.inbox import ReadsInSteps


@workflow.defn(name="mailbox")
class MailboxWorkflow(ReadsInSteps):
    @workflow.run
    async def run(self, id: str) -> None:
        await self.read_all(Inbox.read_mailbox, id, "Read the mailbox")
