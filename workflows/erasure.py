"""The rest of an erasure, once the rows have gone: every other copy, then the second look."""

from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.erasure import Erasing
    from workflows.options import step
    from workflows.waking import Woken

_LONGEST_PAUSE = timedelta(seconds=10)


@workflow.defn(name="erasure")
class ErasureWorkflow(Woken):
    """A signal already under way can start a run for someone erased. That run signals this one."""

    @workflow.run
    async def run(self, erasure_id: str) -> None:
        while True:
            self.woken = False
            await workflow.execute_activity_method(
                Erasing.empty_journal, **step("Empty the journal")
            )
            # Temporal deletes in its own time, so sweep until a sweep finds nothing.
            pause = timedelta(seconds=1)
            while await workflow.execute_activity_method(
                Erasing.delete_histories, erasure_id, **step("Delete every run")
            ):
                await workflow.sleep(pause, summary="Until the deletions take effect")
                pause = min(pause * 2, _LONGEST_PAUSE)
                if workflow.info().is_continue_as_new_suggested():
                    workflow.continue_as_new(erasure_id)
            await workflow.execute_activity_method(
                Erasing.sign_receipt, erasure_id, **step("Look again, and sign the receipt")
            )
            if not self.woken:
                return
