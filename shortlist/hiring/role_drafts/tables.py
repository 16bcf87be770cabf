"""The tables of draft jobs. Each drafts a rubric, or tries one, for the role editor."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, SQLModel

from shortlist.engine.store.columns import document, random_id, word


class Purpose(StrEnum):
    DRAFT = "draft"
    TRIAL = "trial"


class DraftJob(SQLModel, table=True):
    __tablename__ = "errand"

    id: str = random_id()
    purpose: Purpose = word(Purpose)
    reviewer_id: str
    role: str | None = None  # Whose cap it counts under. A new role takes it over once it is saved.
    digest: str  # Of all that was asked, so that a second tap finds the first.
    editor: dict[str, str] = document(dict[str, str])  # The editor's fields, as they were.
    given: dict[str, Any] = document(dict[str, Any])
    at: datetime
    begun: bool = False
    finished: bool = False
    result: dict[str, Any] = document(dict[str, Any], default_factory=dict)
    problem: str | None = None
    kept_until: datetime | None = None  # Then what it held is forgotten, and this is cleared.


class DraftJobFile(SQLModel, table=True):
    """A CV that waits to be tried."""

    __tablename__ = "errand_file"

    errand_id: str = Field(foreign_key="errand.id", ondelete="CASCADE", primary_key=True)
    position: int = Field(primary_key=True)
    filename: str
    data: bytes
