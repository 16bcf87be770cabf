"""One errand for the role editor: a rubric drafted from an advert, or tried on a few CVs."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.errands import Errands
    from workflows.engine.base import BaseWorkflow
    from workflows.engine.names import TaskQueue


@workflow.defn(name="errand")
class ErrandWorkflow(BaseWorkflow):
    @workflow.run
    async def run(self, errand_id: str) -> None:
        # Someone is waiting at the editor, so it must not queue behind a backlog of CVs.
        kept_until = await self.execute(
            Errands.run_errand, errand_id, "Run the errand", TaskQueue.ASK
        )
        while kept_until and kept_until > workflow.now():
            self.signalled = False
            await self.sleep_until(kept_until, "Forget what it held")
        await self.execute(Errands.forget_errand, errand_id, "Forget what it held")
