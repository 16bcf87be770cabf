"""The tables of scores, of the calls that gave them, and of recall."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from shortlist.engine.store.columns import document, random_id, word
from shortlist.hiring.applications.tables import of_application
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.scoring.request import CriterionScore, Level


class Recall(SQLModel, table=True):
    """Finds a person's other applications, and through them their outcomes and overrides."""

    application_id: str = Field(foreign_key="thread.id", ondelete="CASCADE", primary_key=True)
    address_key: str = Field(index=True)
    cv_key: str = Field(index=True)


class ScoringCall(SQLModel, table=True):
    """What one call to a scorer gave. Its cost is in the ledger, under the same id."""

    __tablename__ = "scoring_call"

    id: str = random_id()
    application_id: str = of_application()
    at: datetime
    cv_id: str
    scorer: str
    paid_by_version: int | None = None
    cut_off: bool = False
    levels: dict[str, Level] = document(dict[str, Level], default_factory=dict)  # By fingerprint.


class Score(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_application()
    cv_id: str
    rubric_version: int
    scorer: str
    criteria: list[CriterionScore] = document(list[CriterionScore])
    total: int
    out_of: int
    route: Route = word(Route)
    at: datetime
