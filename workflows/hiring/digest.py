"""One digest. The role's Schedule starts this at each review time."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.roles import RoleActivities
    from workflows.engine.base import options_for


@workflow.defn(name="digest")
class DigestWorkflow:
    @workflow.run
    async def run(self, slug: str) -> int:
        """Returns how many reviewers get one: none, if nothing waits."""
        return await workflow.execute_activity_method(
            RoleActivities.queue_digest,
            slug,
            **options_for(RoleActivities.queue_digest, "Queue the digest"),
        )
