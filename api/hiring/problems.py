"""A conflict's problem document also holds the application as it now is."""

from pydantic import Field

from api.engine import problems
from shortlist.engine.errors import Conflict
from shortlist.engine.store.database import Tx
from shortlist.hiring.review.application import Application, application
from shortlist.hiring.threads.stages import Stage


class Problem(problems.Problem):
    stage: Stage | None = None
    revision: int | None = None
    application: Application | None = Field(default=None, description="With a 409: as it is now.")


def with_application(tx: Tx, problem: problems.Problem, error: Conflict) -> Problem:
    now = application(tx, error.application_id or "")
    return Problem(**dict(problem), application=now, stage=now.stage, revision=now.revision)
