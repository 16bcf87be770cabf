"""Reading one batch of CVs that a reviewer has added."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.inbox import Inbox
    from workflows.engine.names import Lane
    from workflows.engine.waking import Woken


@workflow.defn(name="arrivals")
class ArrivalsWorkflow(Woken):
    @workflow.run
    async def run(self, batch: str) -> None:
        while True:
            read = await self.take(Inbox.read_arrivals, batch, "Read whose each CV is", Lane.CV)
            if not (read.has_more or self.woken):
                return
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(batch)
