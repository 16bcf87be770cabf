"""Bringing in the rows of a spreadsheet, and finding those that are there already."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlmodel import col, func, select

from shortlist.cv.upload import Upload
from shortlist.engine.errors import Conflict
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted, name_key
from shortlist.hiring.applications import events, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import UNDECIDED
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.intake import amendments, applying
from shortlist.hiring.intake.outcome import Known, Particulars, ignored_in_words
from shortlist.hiring.intake.sheet import OpenFile, Row, no_file
from shortlist.hiring.replies_and_cvs.deleting import delete_arrivals
from shortlist.hiring.replies_and_cvs.tables import Arrival
from shortlist.hiring.roles.questions import substance
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import in_force

SHEET_IMPORTED = "sheet_imported"
ROW_DIFFERED = "imported_again"


def open_role(tx: Tx, slug: str) -> RoleFile:
    role = rows.role(tx, slug)
    if role.closed_at:
        raise Conflict("This role is closed. Reopen it before you import.")
    return role.file


def count(tx: Tx, slug: str) -> int:
    """How many applications the role has. A page shows an import's progress by this."""
    return tx.exec(select(func.count()).where(ApplicationRow.role == slug)).one()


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
            known.append(Known(row, ["email"], is_corrected=True))
        elif application := _application_of(tx, slug, row, cv):
            known.append(_compared(tx, role, application, row, given))
        elif first := earlier.get(row.email.lower()):
            adds = given.add_to(first)
            known.append(Known(row, [c for c in given.differ_from(first) if c not in adds], adds))
        else:
            earlier[row.email.lower()] = given
    return known


def import_row(
    tx: Tx, slug: str, row: Row, cv: Upload | None, *, by: str, open_file: OpenFile = no_file
) -> bool:
    """Whether it is new. It is screened at once, but gets no mail and no deadline until release.

    A row fills in what an undecided application lacks, and replaces nothing that it has.
    """
    answers, email = row.answers_with_files(open_file), row.email
    applied_at = min(row.applied_at or tx.now, tx.now)
    for known in already_there(tx, slug, [row], lambda _: cv):
        if known.application_id is None:
            return False
        application, _ = rows.lock_application_and_role(tx, known.application_id)
        if known.adds:
            lacking = {key: answers[key] for key in known.adds if key in answers}
            new_cv = cv if "cv" in known.adds else None
            amendments.amend(tx, application.id, answers=lacking, cv=new_cv, by=by)
            if row.applied_at and Flag.NOT_RELEASED in application.flags:
                application.applied_at = min(application.applied_at, applied_at)
        if not known.is_kept_beside:
            return False
        email = application.email
    if cv:
        is_waiting = Arrival.role == slug, Arrival.digest == cv.digest
        delete_arrivals(tx, *is_waiting, col(Arrival.note).is_(None))
    given: dict[str, Any] = {"name": row.name, "email": email, "answers": answers, "cv": cv}
    _, is_new = applying.apply(tx, slug, **given, imported_by=by, applied_at=applied_at)
    return is_new


def record(
    tx: Tx, slug: str, new: int, known: Sequence[Known], ignored: Sequence[str], *, by: str
) -> Event:
    """Writes a finished import into the role's history, and each difference into its timeline."""
    said = [f"Imported {counted(new, 'application')}."]
    said += [f"{counted(len(known), 'was', 'were')} already there."] if known else []
    if completed := sum(bool(one.adds) for one in known):
        said.append(f"Filled in what {counted(completed, 'application')} lacked.")
    said += [one.in_words for one in known if one.is_corrected]
    said += [ignored_in_words(ignored)] if ignored else []
    detail = " ".join(said)
    event = Event(
        subject=Subject.ROLE, subject_id=slug, kind=SHEET_IMPORTED, detail=detail, by=by, at=tx.now
    )
    tx.add(event)
    tx.flush()
    for one in known:
        is_news = one.differs and not one.is_corrected
        if is_news and (
            application := tx.get(ApplicationRow, one.application_id or "")
            or rows.application_by_address(tx, slug, one.row.email)
        ):
            events.record(tx, application, ROW_DIFFERED, one.in_words, by=by)
    return event


def _application_of(tx: Tx, slug: str, row: Row, cv: Upload | None) -> ApplicationRow | None:
    """A CV can give another address than the sheet does, so its name and file count too."""
    if application := rows.application_by_address(tx, slug, row.email):
        return application
    if cv is None:
        return None
    same = select(ApplicationRow).join(Cv, col(Cv.application_id) == rows.ID)
    same = same.where(Cv.digest == cv.digest, Cv.id == ApplicationRow.cv_id)
    same = same.where(ApplicationRow.name_key == name_key(row.name))
    # Given the role, SQLite would read all of its applications for each row of the sheet.
    return next((one for one in tx.exec(same).all() if one.role == slug), None)


def _compared(
    tx: Tx, role: RoleFile, application: ApplicationRow, row: Row, given: Particulars
) -> Known:
    has_cv = select(Cv.digest).where(Cv.id == application.cv_id, Cv.filename != "")
    first = Particulars(
        application.name,
        application.applied_at.astimezone(role.zone).date(),
        in_force(role.rules, application.answers) | substance(application.question_answers),
        tx.exec(has_cv).first(),
    )
    can_change = application.stage in UNDECIDED and amendments.has_room(tx, application)
    adds = given.add_to(first) if can_change else []
    # Someone who was added from a CV alone has only the day on which that was done.
    is_dated = bool(adds) and Flag.NOT_RELEASED in application.flags
    taken = [*adds, "applied_at"] if is_dated else adds
    differs = [column for column in given.differ_from(first) if column not in taken]
    if application.email_key != row.email.lower():
        differs.append("email")
    return Known(row, differs, adds, application.id)
