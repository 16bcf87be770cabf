"""Reading one batch of CVs that a reviewer has added."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.inbox import InboxActivities
    from workflows.engine.base import BaseWorkflow
    from workflows.engine.names import TaskQueue


@workflow.defn(name="arrivals")
class ArrivalsWorkflow(BaseWorkflow):
    @workflow.run
    async def run(self, batch: str) -> None:
        while True:
            read = await self.execute(
                InboxActivities.read_arrivals, batch, "Read whose each CV is", TaskQueue.CV
            )
            if not (read.has_more or self.signalled):
                return
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(batch)
