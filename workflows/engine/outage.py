"""One provider's outage: a probe at a time, and then a signal for everything that waited."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.outage import OutageActivities
    from workflows.engine.base import BaseWorkflow


@workflow.defn(name="outage")
class OutageWorkflow(BaseWorkflow):
    """The probe is an ordinary score or mail. Its result is stored, and signals this run."""

    @workflow.run
    async def run(self, provider: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            probe = await self.execute(
                OutageActivities.wake_waiting_work, provider, "Wake the work whose turn it is"
            )
            if probe.at:
                await self.sleep_until(probe.at, "Until the next probe")
            elif not self.signalled:
                return
        workflow.continue_as_new(provider)
