"""What happens and when. Deterministic, with no I/O; one workflow a file."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from shortlist import moved as moved
