"""What the two workflows that read incoming things share: steps until nothing is left."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from shortlist.hiring.mailbox.polling import ReadSoFar
    from workflows.engine.names import Lane
    from workflows.engine.waking import Step, Woken


class ReadsInSteps(Woken):
    async def read_all(self, step: Step[ReadSoFar], id: str, summary: str) -> None:
        while (await self.take(step, id, summary, Lane.CV)).has_more or self.woken:
            if workflow.info().is_continue_as_new_suggested():
                workflow.continue_as_new(id)
