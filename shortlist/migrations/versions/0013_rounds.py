"""Adds rounds and scorecards. Every interview so far is of round one."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    for table in ("thread", "booking"):
        op.add_column(table, sa.Column("round", sa.Integer(), nullable=False, server_default="1"))
    for name in ("interview_reminder_at", "interview_ends_at", "outcome_by", "outcome_note_at"):
        op.add_column("thread", sa.Column(name, _INSTANT))
    title = sa.Column("title", sa.String(), nullable=False, server_default="First interview")
    op.add_column("booking", title)
    op.add_column("booking", sa.Column("host_id", sa.String()))
    for name in ("reminded", "followed_up"):
        op.add_column(
            "booking", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    thread = sa.ForeignKey("thread.id", ondelete="CASCADE")
    booking = sa.ForeignKey("booking.id", ondelete="CASCADE")
    op.create_table(
        "scorecard",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("application_id", sa.String(), thread, nullable=False, index=True),
        sa.Column("booking_id", sa.String(), booking, nullable=False),
        sa.Column("reviewer_id", sa.String(), sa.ForeignKey("reviewer.id"), nullable=False),
        sa.Column("by", sa.String(), nullable=False),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("levels", sa.JSON(), nullable=False),
        sa.Column("recommendation", sa.String(32)),
        sa.Column("notes", sa.String(), nullable=False),
        sa.UniqueConstraint("booking_id", "reviewer_id"),
    )
    _start_clocks()


def _start_clocks() -> None:
    """Only for interviews that are still to come, so that an upgrade mails nobody by itself."""
    stored, now = sa.MetaData(), datetime.now(UTC)
    thread, booking, event = (
        sa.Table(name, stored, autoload_with=op.get_bind())
        for name in ("thread", "booking", "event")
    )
    op.execute(booking.update().where(booking.c.start <= now).values(followed_up=True))
    soon = booking.c.start <= now + timedelta(days=1)
    op.execute(booking.update().where(soon).values(reminded=True))
    coming = sa.select(thread.c.id, booking.c.start, booking.c.end, booking.c.reminded).where(
        thread.c.booking_id == booking.c.id, thread.c.stage == "booked", booking.c.start > now
    )
    for id, start, end, reminded in op.get_bind().execute(coming).all():
        clocks = {
            "interview_reminder_at": None if reminded else start - timedelta(days=1),
            "interview_ends_at": end or start,
        }
        op.execute(thread.update().where(thread.c.id == id).values(clocks))
        whose = {"subject": "thread", "subject_id": id, "application_id": id}
        what = {"kind": "upgraded", "detail": "The interview is now followed by a scorecard."}
        op.execute(event.insert().values(**whose, **what, at=now, signal="change", deliver_at=now))
