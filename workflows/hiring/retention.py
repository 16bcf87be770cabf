"""A closed role's wait until its people are erased."""

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.hiring.roles import RoleActivities
    from workflows.engine.base import BaseWorkflow


@workflow.defn(name="retention")
class RetentionWorkflow(BaseWorkflow):
    """Reopening the role, changing `keep_for` or lifting a hold signals it to look again."""

    @workflow.run
    async def run(self, slug: str) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            role = await self.execute(RoleActivities.load_retention, slug, "Read the date")
            if role.erase_at is None or not role.to_erase:
                if not self.signalled:
                    return
            elif role.warn_at and role.warn_at > workflow.now():
                await self.sleep_until(role.warn_at, "Until a week before erasure")
            elif role.warn_at and role.erase_at > workflow.now():
                await self.execute(RoleActivities.warn_of_erasure, slug, "Warn the reviewers")
            elif role.erase_at > workflow.now():
                await self.sleep_until(role.erase_at, "Until the retention period ends")
            else:
                await self.execute(RoleActivities.erase_applications, slug, "Erase a batch")
        workflow.continue_as_new(slug)
