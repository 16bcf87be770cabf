"""Bringing in the rows of a spreadsheet, and finding those that are there already."""

from collections.abc import Callable, Iterable, Sequence

from sqlmodel import func, select

from shortlist.cv.upload import Upload
from shortlist.engine.errors import Conflict
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.intake import amendments, applying
from shortlist.hiring.intake.outcome import Known, Particulars, ignored_in_words
from shortlist.hiring.intake.sheet import OpenFile, Row, no_file
from shortlist.hiring.roles.questions import substance
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads import events, rows
from shortlist.hiring.threads.events import Subject
from shortlist.hiring.threads.tables import Cv, Thread

SHEET_IMPORTED = "sheet_imported"
ROW_DIFFERED = "imported_again"


def open_role(tx: Tx, slug: str) -> RoleFile:
    role = rows.role(tx, slug)
    if role.closed_at:
        raise Conflict("This role is closed. Reopen it before you import.")
    return role.file


def count(tx: Tx, slug: str) -> int:
    """How many applications the role has. A page shows an import's progress by this."""
    return tx.exec(select(func.count()).where(Thread.role == slug)).one()


def already_there(
    tx: Tx, slug: str, read: Iterable[Row], cv_of: Callable[[Row], Upload | None]
) -> list[Known]:
    """The rows that would make no new application, each with how it differs from the first."""
    role, known = rows.role(tx, slug).file, []
    earlier: dict[str, Particulars] = {}
    for row in read:
        day = row.applied_at.astimezone(role.zone).date() if row.applied_at else None
        cv = cv_of(row)
        given = Particulars(row.name, day, row.answers | row.file_ids, cv.digest if cv else None)
        if amendments.was_corrected(tx, slug, row.email):
            known.append(Known(row, ["email"]))
        elif first := _stored(tx, role, row) or earlier.get(row.email.lower()):
            known.append(Known(row, given.differ_from(first)))
        else:
            earlier[row.email.lower()] = given
    return known


def import_row(
    tx: Tx, slug: str, row: Row, cv: Upload | None, *, by: str, open_file: OpenFile = no_file
) -> bool:
    """Whether it is new. It is screened at once, but gets no mail and no clock until release."""
    if any(not known.is_kept_beside for known in already_there(tx, slug, [row], lambda _: cv)):
        return False
    _, is_new = applying.apply(
        tx,
        slug,
        name=row.name,
        email=row.email,
        answers=row.answers_with_files(open_file),
        cv=cv,
        imported_by=by,
        applied_at=min(row.applied_at or tx.now, tx.now),
    )
    return is_new


def record(
    tx: Tx, slug: str, new: int, known: Sequence[Known], ignored: Sequence[str], *, by: str
) -> Event:
    """Writes a finished import into the role's history, and each difference into its timeline."""
    said = [f"Imported {counted(new, 'application')}."]
    said += [f"{counted(len(known), 'was', 'were')} already there."] if known else []
    said += [one.in_words for one in known if one.is_corrected]
    said += [ignored_in_words(ignored)] if ignored else []
    event = Event(
        subject=Subject.ROLE,
        subject_id=slug,
        kind=SHEET_IMPORTED,
        detail=" ".join(said),
        by=by,
        at=tx.now,
    )
    tx.add(event)
    tx.flush()
    for one in known:
        is_news = one.differs and not one.is_corrected
        if is_news and (thread := rows.thread_by_address(tx, slug, one.row.email)):
            events.record(tx, thread, ROW_DIFFERED, one.in_words, by=by)
    return event


def _stored(tx: Tx, role: RoleFile, row: Row) -> Particulars | None:
    if (thread := rows.thread_by_address(tx, role.slug, row.email)) is None:
        return None
    digest = tx.exec(select(Cv.digest).where(Cv.id == thread.cv_id)).one()
    day = thread.applied_at.astimezone(role.zone).date()
    return Particulars(
        thread.name, day, thread.answers | substance(thread.question_answers), digest
    )
