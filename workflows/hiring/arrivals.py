"""Reading one batch of CVs that a reviewer has added."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.inbox import Inbox
    from workflows.hiring.inbox import ReadsInSteps


@workflow.defn(name="arrivals")
class ArrivalsWorkflow(ReadsInSteps):
    @workflow.run
    async def run(self, batch: str) -> None:
        await self.read_all(Inbox.read_arrivals, batch, "Read whose each CV is")
