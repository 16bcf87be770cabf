"""One job for the role editor: a rubric drafted from an advert, or tried on a few CVs."""

import asyncio

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.draft_job import DraftJobActivities
    from shortlist.hiring.role_drafts.calls import JobCall
    from workflows.engine.base import BaseWorkflow, options_for, wait_for_deadline
    from workflows.engine.names import TaskQueue

# Someone is waiting at the editor, so it must not queue behind a backlog of CVs.
_QUEUE = TaskQueue.ASK


@workflow.defn(name="errand")
class DraftJobWorkflow(BaseWorkflow):
    @workflow.run
    async def run(self, job_id: str) -> None:
        plan = await self.execute(
            DraftJobActivities.begin_draft_job, job_id, "Read any CVs", _QUEUE
        )
        slots = asyncio.Semaphore(plan.at_once)
        await asyncio.gather(*(self._call(JobCall(job_id, n), slots) for n in plan.calls))
        if plan.kept_until:
            await wait_for_deadline(plan.kept_until, "Forget what it held", unless=lambda: False)
        await self.execute(
            DraftJobActivities.forget_draft_job, job_id, "Forget what it held", _QUEUE
        )

    async def _call(self, call: JobCall, slots: asyncio.Semaphore) -> None:
        activity = DraftJobActivities.make_draft_call
        options = options_for(activity, "Call the model", _QUEUE)
        async with slots:
            while retry_at := await workflow.execute_activity_method(activity, call, **options):
                await wait_for_deadline(retry_at, "Try again", unless=lambda: False)
