"""CVs that come with no form: keeping them, reading whose they are, and confirming that."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy.orm import defer
from sqlmodel import col, func, select

from shortlist.cv.contact import contact_in, is_made_from
from shortlist.cv.reading import Problem, Reading
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.inbox.incoming import Incoming, Party
from shortlist.engine.language.languages import ENGLISH
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import SubjectKind
from shortlist.engine.text import (
    counted,
    looks_like_a_name,
    mail_address,
    name_key,
    read_person,
)
from shortlist.hiring.applications import events, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import UNDECIDED
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.intake import amendments, applying, mailed
from shortlist.hiring.intake.unpacking import Piece
from shortlist.hiring.replies_and_cvs.deleting import ADDED, delete_arrivals
from shortlist.hiring.replies_and_cvs.tables import NO_CV, Arrival, ArrivalFile, Reply

_LONGEST_NOTE = 500_000
_LINES_WITH_A_NAME = 5
_IS_A_CV = Arrival.batch != NO_CV
SUBJECT = SubjectKind(Subject.ARRIVALS, "arrivals", Arrival.batch, col(Arrival.read).is_(False))


class Added(StrEnum):
    NEW = "new"
    ALREADY_THERE = "already_there"
    KEPT_BESIDE = "kept_beside"  # Their address has an application, with another CV.
    GAVE_A_CV = "gave_a_cv"  # Their address has an application, which had none.


@dataclass(frozen=True)
class Progress:
    read: int
    total: int


def draft(tx: Tx, batch: str, slug: str | None, piece: Piece) -> Arrival:
    """A row that is not stored yet."""
    writer = mailed.author(tx, piece.mail) if piece.mail else None
    return Arrival(
        batch=batch,
        role=slug,
        at=tx.now,
        filename=piece.filename or "cv",
        digest=hashlib.sha256(piece.data or piece.filename.encode()).hexdigest(),
        refusal=piece.refusal,
        read=piece.refusal is not None,
        note=mailed.note_of(piece.mail, [piece.filename]) if piece.mail else None,
        name=writer.name if writer else None,
        email=writer.address if writer else None,
    )


def keep(tx: Tx, arrival: Arrival, data: bytes) -> Arrival:
    """If the same file is waiting already, as it is after a second tap, that one is returned."""
    if arrival.role:
        rows.lock_role(tx, arrival.role)
    same = select(Arrival).where(Arrival.digest == arrival.digest, Arrival.role == arrival.role)
    if first := tx.exec(same).first():
        return first
    tx.add(arrival)
    tx.flush()
    if not arrival.refusal:
        tx.add(ArrivalFile(id=arrival.id, data=data))
    return arrival


def add_postscript(tx: Tx, mail: Incoming) -> Arrival | None:
    """Someone whose CV is not confirmed yet has written. Their words are kept with that CV."""
    writers = mailed.writers(tx, mail)
    theirs = select(Arrival).where(func.lower(Arrival.email).in_(writers), _IS_A_CV)
    arrival = tx.exec(theirs.order_by(col(Arrival.at).desc()).limit(1).with_for_update()).first()
    if arrival is None:
        return None
    note = mailed.note_of(mail, [])
    if first := arrival.note:
        joined = {
            "text": f"{first.text}\n\nIn a later mail from {note.sender}:\n{note.text}".strip(),
            "history": f"{first.history}\n\n{note.history}".strip(),
            "other_files": first.other_files + note.other_files,
        }
        note = first.model_copy(update=joined)
    if len(note.model_dump_json()) > _LONGEST_NOTE:
        return None
    arrival.note = note
    return arrival


def next_unread(tx: Tx, batch: str) -> tuple[str, bytes, str] | None:
    """Its id, its file and its role's language."""
    files = select(ArrivalFile.id, ArrivalFile.data, Arrival.role).join(Arrival)
    unread = files.where(Arrival.batch == batch, col(Arrival.read).is_(False))
    if (found := tx.exec(unread.limit(1)).first()) is None:
        return None
    id, data, slug = found
    return id, data, rows.role(tx, slug).file.language if slug else ENGLISH


def keep_reading(tx: Tx, arrival_id: str, reading: Reading) -> None:
    if (arrival := tx.get(Arrival, arrival_id, with_for_update=True)) and not arrival.read:
        fill_in(arrival, reading)


def fill_in(arrival: Arrival, reading: Reading) -> None:
    arrival.read, arrival.problem, arrival.by_ocr = True, reading.problem, reading.by_ocr
    arrival.lines, arrival.hidden = list(reading.lines), reading.hidden
    arrival.unread_pages = list(reading.unread_pages)
    writer = Party(arrival.name or "", arrival.email) if arrival.email else None
    arrival.name, arrival.email = whose(reading.lines, writer)


def whose(lines: Sequence[str], writer: Party | None) -> tuple[str | None, str | None]:
    """Whoever mailed a CV is its owner, unless the CV names someone else with their own address."""
    name, email = contact_in(lines)
    if writer is None:
        return name, email
    is_theirs = name and (_share_a_word(name, writer.name) or is_made_from(writer.address, name))
    if name and not is_theirs and (email or writer.name):
        return name, email
    # With the name in doubt, another address is the only sign that the CV was passed on.
    if not name and email and email.lower() != writer.address.lower():
        top = " ".join(lines[:_LINES_WITH_A_NAME])
        if not (_share_a_word(top, writer.name) or is_made_from(email, writer.name)):
            return None, email
    with suppress(ValueError):
        email = mail_address(writer.address)
    return name or (writer.name if looks_like_a_name(writer.name) else None), email


def doubt(arrival: Arrival) -> str | None:
    """Why it cannot be read, or else what it lacks to be added as it stands."""
    if arrival.refusal:
        return arrival.refusal
    if arrival.problem:
        return Problem(arrival.problem).message
    found = {"name": arrival.name, "mail address": arrival.email}
    lacking = " or ".join(what for what in found if not found[what])
    return f"No {lacking} was found in it." if lacking else None


def progress(tx: Tx, slug: str | None) -> Progress:
    counts = select(Arrival.read, func.count()).where(Arrival.role == slug, _IS_A_CV)
    by_state = dict(tx.exec(counts.group_by(col(Arrival.read))).all())
    return Progress(by_state.get(True, 0), sum(by_state.values()))


def waiting(tx: Tx, slug: str | None, limit: int) -> Sequence[Arrival]:
    """For a role, or with no slug those that name none."""
    theirs = select(Arrival).where(Arrival.role == slug, col(Arrival.read), _IS_A_CV)
    # Those that may wait for long come last, so that they never keep the others off the page.
    is_doubtful = col(Arrival.name).is_(None) | col(Arrival.email).is_(None)
    in_order = theirs.order_by(is_doubtful, col(Arrival.filename), col(Arrival.id))
    return tx.exec(in_order.options(defer(Arrival.lines)).limit(limit)).all()  # type: ignore[arg-type]


def file_of(tx: Tx, arrival_id: str) -> Upload:
    arrival, file = tx.get(Arrival, arrival_id), tx.get(ArrivalFile, arrival_id)
    if arrival is None or file is None:
        raise NotFound("This file is no longer waiting.")
    return Upload(arrival.filename.rpartition("/")[2], file.data)


def discard(tx: Tx, arrival_id: str) -> bool:
    return bool(delete_arrivals(tx, Arrival.id == arrival_id))


def confirm(tx: Tx, arrival_id: str, slug: str, *, name: str, email: str, by: str) -> Added:
    """Makes it an application, which gets no mail and no deadline until it is released."""
    rows.lock_role(tx, slug)
    arrival = tx.get(Arrival, arrival_id, with_for_update=True)
    cv = file_of(tx, arrival_id)
    assert arrival is not None
    added = add(tx, arrival, cv, slug, name=name, email=email, by=by)
    discard(tx, arrival_id)
    return added


def add(
    tx: Tx, arrival: Arrival, cv: Upload, slug: str, *, name: str, email: str, by: str
) -> Added:
    person = read_person(name, email)
    if has_file(tx, slug, cv.digest):
        return Added.ALREADY_THERE
    first = rows.application_by_address(tx, slug, person.email)
    if first and not _share_a_word(first.name, person.name):
        # This person would be filed as a repeat of the first, and never hear.
        raise Invalid({"email": f"{first.name} has applied with this address."})
    if first and Flag.NO_CV in first.flags and first.stage in UNDECIDED:
        application, added = amendments.amend(tx, first.id, cv=cv, by=by), Added.GAVE_A_CV
    else:
        application, is_new = applying.apply(
            tx, slug, **dict(person), answers={}, cv=cv, imported_by=by, applied_at=arrival.at
        )
        added = Added.NEW if is_new else Added.KEPT_BESIDE
    if added is not Added.KEPT_BESIDE and arrival.read:
        # Reading it again could take another round of OCR.
        stored = tx.get_one(Cv, application.cv_id)
        for column in ("read", "lines", "hidden", "problem", "by_ocr", "unread_pages"):
            setattr(stored, column, getattr(arrival, column))
    if note := arrival.note:
        id = application.id
        tx.add(Reply(application_id=id, at=arrival.at, note=note, read_at=tx.now, read_by=by))
    events.record(tx, application, ADDED, by=by)
    return added


def has_file(tx: Tx, slug: str, digest: str) -> bool:
    same = select(Cv.id).join(ApplicationRow).where(Cv.digest == digest)
    return tx.exec(same.where(ApplicationRow.role == slug)).first() is not None


def _share_a_word(one: str, other: str) -> bool:
    return bool(set(name_key(one).split()) & set(name_key(other).split()))


def in_words(counts: Mapping[str, int]) -> list[str]:
    said = {
        Added.NEW: ("Added {}.", "applicant"),
        Added.GAVE_A_CV: ("Gave a CV to {} that had none.", "application"),
        Added.KEPT_BESIDE: ("Kept {} beside an earlier one from the same address.", "CV"),
        Added.ALREADY_THERE: ("Left out {} that had been added before.", "file"),
    }
    return [
        words.format(counted(counts[added], thing))
        for added, (words, thing) in said.items()
        if counts.get(added)
    ]
