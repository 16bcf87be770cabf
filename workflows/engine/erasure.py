"""The rest of an erasure, once the rows have gone: every other copy, then the second look."""

from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.erasure import ErasureActivities
    from workflows.engine.base import Activity, BaseWorkflow, T, options_for

_LONGEST_PAUSE = timedelta(seconds=10)


@workflow.defn(name="erasure")
class ErasureWorkflow(BaseWorkflow):
    """A late signal can start a new run for something erased. That run has this one sweep again."""

    @workflow.run
    async def run(self, erasure_id: str) -> None:
        while True:
            await self.execute(ErasureActivities.empty_journal, erasure_id, "Empty the journal")
            # Temporal deletes in its own time, so sweep until a sweep finds nothing.
            pause, delete = timedelta(seconds=1), ErasureActivities.delete_histories
            while await self._call(delete, erasure_id, "Delete every run"):
                await workflow.sleep(pause, summary="Until the deletions take effect")
                pause = min(pause * 2, _LONGEST_PAUSE)
                if workflow.info().is_continue_as_new_suggested():
                    workflow.continue_as_new(erasure_id)
            sign = ErasureActivities.sign_receipt
            await self._call(sign, erasure_id, "Look again, and sign the receipt")
            if not self.signalled:
                return

    async def _call(self, activity: Activity[T], id: str, summary: str) -> T:
        """Leaves `signalled` as it is, since a signal calls for all three steps again."""
        options = options_for(activity, summary)
        return await workflow.execute_activity_method(activity, id, **options)
