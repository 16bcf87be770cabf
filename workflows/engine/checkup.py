"""The run by which `doctor` proves that work gets done. It uses a timer and a step, as all do."""

from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.checkup import answer_checkup
    from workflows.engine.base import options_for


@workflow.defn(name="checkup")
class CheckupWorkflow:
    @workflow.run
    async def run(self) -> None:
        await workflow.sleep(timedelta(milliseconds=1), summary="Try a timer")
        await workflow.execute_activity(answer_checkup, **options_for(answer_checkup, "Try a step"))
