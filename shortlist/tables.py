"""Declares every table. The engine and both sides share one schema."""

from sqlalchemy import Table
from sqlmodel import SQLModel

import shortlist.engine.backup_plan
import shortlist.engine.erasures
import shortlist.engine.faults
import shortlist.engine.inbox.tables
import shortlist.engine.model.exams
import shortlist.engine.notifications.tables
import shortlist.engine.reviewers
import shortlist.engine.setup.tables
import shortlist.hiring.applications.feed_events
import shortlist.hiring.asking.tables
import shortlist.hiring.calendars.tables
import shortlist.hiring.careers.tables
import shortlist.hiring.interviews.tables
import shortlist.hiring.replies_and_cvs.tables
import shortlist.hiring.review.tables
import shortlist.hiring.role_drafts.tables
import shortlist.hiring.roles.tables
import shortlist.hiring.scoring.tables
import shortlist.hiring.search.tables
import shortlist.seeking.asking.tables
import shortlist.seeking.pursuits.tables
import shortlist.seeking.search.tables


def every_table() -> list[Table]:
    """Parents first."""
    return SQLModel.metadata.sorted_tables


def is_modelled(name: str | None, *_: object) -> bool:
    """For Alembic's comparison with the models, which would drop the full-text index."""
    return not (name or "").startswith(shortlist.hiring.search.tables.INDEX)
