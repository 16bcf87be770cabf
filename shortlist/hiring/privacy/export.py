"""Everything stored on one person, to answer a request for access."""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.cv.reading import Problem
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key
from shortlist.hiring.applications import feed_events, rows
from shortlist.hiring.applications.tables import ApplicationRow, Attachment, Cv, CvFile
from shortlist.hiring.asking.transcript import Remark, remarks_on
from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.booking_events import unmatched_bookings
from shortlist.hiring.interviews.facts import BookingStatus, Source
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.replies_and_cvs.deleting import arrivals_of
from shortlist.hiring.replies_and_cvs.tables import ArrivalFile, Note
from shortlist.hiring.reports.records import applications_under
from shortlist.hiring.review.application import describe
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.review.timeline import Timeline, attachment_names, timeline
from shortlist.hiring.role_drafts import tried
from shortlist.hiring.role_drafts.tried import TriedCv


class _Attachment(BaseModel):
    id: str
    filename: str
    path: str


class _File(_Attachment):
    text: list[str]
    hidden: str


class _Booking(BaseModel, from_attributes=True):
    source: Source
    reference: str
    round: int
    status: BookingStatus
    start: datetime | None
    end: datetime | None
    timezone: str | None
    name: str
    email: str


class _Record(Application):
    timeline: Timeline
    bookings: list[_Booking]
    scorecards: list[scorecards.ScorecardSeen]
    files: list[_File]
    attachments: list[_Attachment]
    conversations: list[Remark]
    events: list[feed_events.Event]


class _Arrival(BaseModel, from_attributes=True):
    id: str
    role: str | None
    at: datetime
    filename: str
    name: str | None
    email: str | None
    note: Note | None
    lines: list[str]
    hidden: str


class _Export(BaseModel):
    exported_at: datetime
    applications: list[_Record]
    unmatched_bookings: list[_Booking]
    unconfirmed_cvs: list[_Arrival]
    tried_cvs: list[TriedCv]


def export_application(tx: Tx, application_id: str) -> bytes:
    return _zipped(tx, [rows.application(tx, application_id)], [])


def export_address(tx: Tx, email: str) -> bytes:
    return _zipped(tx, applications_under(tx, email), [email_key(email)])


def _zipped(tx: Tx, applications: Sequence[ApplicationRow], addresses: Sequence[str]) -> bytes:
    """A ZIP of `data.json` and the files that it names.

    It has these applications, and whatever is stored under `addresses` outside any application.
    """
    unmatched, arrivals = unmatched_bookings(tx, addresses), arrivals_of(tx, addresses)
    # A trial of the very file that they applied with is theirs, whatever address the file gives.
    their_files = select(Cv.digest).where(col(Cv.application_id).in_([a.id for a in applications]))
    export = _Export(
        exported_at=tx.now,
        applications=[_record(tx, seen) for seen in describe(tx, applications)],
        unmatched_bookings=[_Booking.model_validate(booking) for booking in unmatched],
        unconfirmed_cvs=[_Arrival.model_validate(one) for one in arrivals],
        tried_cvs=tried.of(tx, addresses, tx.exec(their_files).all()),
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.json", export.model_dump_json(indent=2))
        for file in (file for record in export.applications for file in record.files):
            archive.writestr(file.path, tx.get_one(CvFile, file.id).data)
        for record in export.applications:
            for one in record.attachments:
                archive.writestr(one.path, tx.get_one(Attachment, (record.id, one.id)).data)
        for arrival in arrivals:
            if waiting := tx.get(ArrivalFile, arrival.id):
                archive.writestr(_path(arrival.id[:8], arrival.filename), waiting.data)
    return buffer.getvalue()


def _record(tx: Tx, seen: Application) -> _Record:
    # The same file under another address may be another person's application.
    seen.earlier = [earlier for earlier in seen.earlier if earlier.match == "address"]
    bookings = select(Booking).where(Booking.application_id == seen.id).order_by(col(Booking.at))
    return _Record(
        **dict(seen),
        timeline=timeline(tx, seen.id),
        bookings=[_Booking.model_validate(booking) for booking in tx.exec(bookings)],
        scorecards=scorecards.all_about(tx, seen.id),
        attachments=_attachments(tx, seen.id),
        conversations=remarks_on(tx, seen.id),
        events=feed_events.of(tx, seen.id),
        files=[
            _File(
                id=cv.id,
                filename=cv.filename,
                path=_path(cv.id[:8], cv.filename),
                text=cv.lines,
                hidden=cv.hidden,
            )
            for cv in tx.exec(select(Cv).where(Cv.application_id == seen.id))
            if cv.problem != Problem.MISSING
        ],
    )


def _attachments(tx: Tx, application_id: str) -> list[_Attachment]:
    return [
        _Attachment(id=id, filename=name, path=_path(f"{application_id[:8]}-{id[:8]}", name))
        for id, name in attachment_names(tx, application_id).items()
    ]


def _path(mark: str, filename: str) -> str:
    return f"files/{mark}-" + re.sub(r"[^\w. -]", "_", filename)[-80:]
