"""The last good copy of each host's busy times, which is what the slot picker goes by."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, true
from sqlmodel import col, select

from shortlist.engine.mail.notices import notify
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import SubjectKind
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.calendars.tables import Calendar, Interval

SUBJECT = SubjectKind(Subject.CALENDAR, "calendar", Calendar.reviewer_id, true())


def of(tx: Tx, reviewer_id: str) -> Calendar | None:
    return tx.get(Calendar, reviewer_id)


_BUSY = select(Calendar.busy).where(col(Calendar.reviewer_id).in_(bindparam("hosts")))


def busy_times(tx: Tx, hosts: Sequence[Reviewer], zone: ZoneInfo) -> list[Interval]:
    """`zone` is for the times to which a calendar gave none."""
    return [
        (start.replace(tzinfo=start.tzinfo or zone), end.replace(tzinfo=end.tzinfo or zone))
        for busy in tx.exec(_BUSY, params={"hosts": [host.id for host in hosts]})
        for start, end in busy
    ]


def connect(tx: Tx, calendar: Calendar) -> None:
    # So that two requests at once make one row.
    tx.get(Reviewer, calendar.reviewer_id, with_for_update={"key_share": True})
    tx.merge(calendar)
    SUBJECT.wake(tx, calendar.reviewer_id, "calendar_connected")


def disconnect(tx: Tx, reviewer_id: str) -> None:
    if calendar := tx.get(Calendar, reviewer_id, with_for_update=True):
        tx.delete(calendar)
        SUBJECT.wake(tx, reviewer_id, "calendar_disconnected")


def keep(tx: Tx, was: Calendar, busy: list[Interval], began_at: datetime) -> None:
    if calendar := _unless_overtaken(tx, was, began_at):
        calendar.busy, calendar.read_at, calendar.problem = busy, began_at, None


def keep_problem(tx: Tx, was: Calendar, problem: str, began_at: datetime) -> None:
    """The host is told when readings begin to fail, and no more than once in a day."""
    if (calendar := _unless_overtaken(tx, was, began_at)) is None:
        return
    if calendar.problem is None:
        host, day = tx.get_one(Reviewer, calendar.reviewer_id), str(tx.now.date())
        notify(tx, MailKind.CALENDAR, day, to=host, site=calendar.site, problem=problem)
    calendar.problem = problem


def _unless_overtaken(tx: Tx, was: Calendar, began_at: datetime) -> Calendar | None:
    """A slow reading must not undo a later one, or a change of address."""
    now = tx.get(Calendar, was.reviewer_id, with_for_update=True)
    is_current = now and now.sealed_address == was.sealed_address and now.read_at <= began_at
    return now if is_current else None
