"""For a workflow whose row is the truth, and whose one signal only says to read it again."""

from contextlib import suppress
from datetime import datetime

from temporalio import workflow


class Woken:
    """Clear `woken` before each read of the row, and return only while it is still clear."""

    woken = False

    @workflow.signal
    def change(self, what: str) -> None:
        self.woken = True

    async def sleep_until(self, instant: datetime, summary: str) -> None:
        """Ends early if a signal comes."""
        if instant > workflow.now():
            with suppress(TimeoutError):
                await workflow.wait_condition(
                    lambda: self.woken, timeout=instant - workflow.now(), timeout_summary=summary
                )
