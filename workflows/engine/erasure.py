"""The rest of an erasure, once the rows have gone: every other copy, then the second look."""

from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.engine.erasure import Sweeping
    from workflows.engine.options import activity_options
    from workflows.engine.waking import Woken

_LONGEST_PAUSE = timedelta(seconds=10)


@workflow.defn(name="erasure")
class ErasureWorkflow(Woken):
    """A late signal can start a new run for something erased. That run has this one sweep again."""

    @workflow.run
    async def run(self, erasure_id: str) -> None:
        while True:
            self.woken = False
            await workflow.execute_activity_method(
                Sweeping.empty_journal, **activity_options("Empty the journal")
            )
            # Temporal deletes in its own time, so sweep until a sweep finds nothing.
            pause = timedelta(seconds=1)
            while await workflow.execute_activity_method(
                Sweeping.delete_histories, erasure_id, **activity_options("Delete every run")
            ):
                await workflow.sleep(pause, summary="Until the deletions take effect")
                pause = min(pause * 2, _LONGEST_PAUSE)
                if workflow.info().is_continue_as_new_suggested():
                    workflow.continue_as_new(erasure_id)
            await workflow.execute_activity_method(
                Sweeping.sign_receipt,
                erasure_id,
                **activity_options("Look again, and sign the receipt"),
            )
            if not self.woken:
                return
