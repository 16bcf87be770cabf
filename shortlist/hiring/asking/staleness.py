"""What the reviewer saw of an application, and what has changed since."""

from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.labels import STAGE_LABELS
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.asking.focus import Seen
from shortlist.hiring.review import undo_rule
from shortlist.hiring.roles.tables import Role


def seen_now(application: ApplicationRow, role: Role) -> Seen:
    due_at = application.due_at if application.stage in AWAITING_VERDICT else None
    return Seen(
        id=application.id,
        revision=application.revision,
        stage=application.stage,
        deadline=application.lapse_at if application.stage is Stage.INVITED else due_at,
        rubric_version=role.rubric_version,
        role_closed=role.closed_at is not None,
    )


def changes(tx: Tx, then: Seen, now: Seen) -> list[str]:
    """A new rubric, a closing and an extension leave the revision alone, so each is looked at."""
    found = []
    if now.stage is not then.stage:
        found.append(_how_it_moved(tx, then, now))
    elif now.revision != then.revision:
        found.append("The application was scored again, amended, or decided and then undone.")
    elif now.deadline != then.deadline and then.deadline:
        found.append("Its deadline was moved.")
    if now.rubric_version != then.rubric_version:
        found.append(f"The rubric changed to version {now.rubric_version}.")
    if now.role_closed != then.role_closed:
        found.append(f"The role was {'closed' if now.role_closed else 'reopened'}.")
    return found


def _how_it_moved(tx: Tx, then: Seen, now: Seen) -> str:
    if now.stage is Stage.WITHDRAWN:
        return "The applicant withdrew."
    before, after = STAGE_LABELS[then.stage], STAGE_LABELS[now.stage]
    moved = f"The application moved from “{before}” to “{after}”"
    verdict = undo_rule.latest(tx, rows.application(tx, now.id))
    if verdict and not verdict.undone_at and verdict.stage_before is then.stage:
        return f"{moved}, on the verdict of {verdict.by}."
    return f"{moved}."
