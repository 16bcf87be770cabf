"""A workflow's side task, whose end must always reach the main one."""

from datetime import timedelta

from temporalio import workflow
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from tests.support.temporal import run
from workflows.engine.base import in_background, wait_for_deadline


@workflow.defn
class BothWakeAtOnce:
    """As when a score that a verdict overtook comes back, and the history has grown long."""

    changed = False

    @workflow.run
    async def run(self, is_continued: bool) -> str:
        if is_continued:
            return "continued"
        with in_background(self._side_work()):
            await workflow.sleep(0.001)
            self.changed = True
            tomorrow = workflow.now() + timedelta(days=1)
            await wait_for_deadline(tomorrow, "Undo", unless=lambda: self.changed)
            return "went on without its side task"

    async def _side_work(self) -> None:
        await wait_for_deadline(None, "", unless=lambda: self.changed)
        workflow.continue_as_new(True)


def test_a_timer_that_ends_at_the_same_moment_does_not_hide_the_side_tasks_end(temporal):
    async def result():
        client, queue, runner = temporal.client, "side-task", UnsandboxedWorkflowRunner()
        async with Worker(
            client,
            task_queue=queue,
            build_id=queue,
            workflows=[BothWakeAtOnce],
            workflow_runner=runner,
        ):
            return await client.execute_workflow(
                BothWakeAtOnce.run, False, id=queue, task_queue=queue
            )

    assert run(result()) == "continued"
