"""An application as its applicant may see it: no score, and no verdict that can be undone."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import select

from shortlist import links
from shortlist.booking.facts import BookingStatus
from shortlist.cv.reading import Problem
from shortlist.operations import diary, verdicts
from shortlist.screening.flags import Flag
from shortlist.screening.role_file import RoleFile
from shortlist.screening.rules import Answer
from shortlist.screening.stages import MOVES, UNDECIDED, Move, Stage
from shortlist.store import rows
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Cv, Mail, Thread
from shortlist.views.retention import erase_time


@dataclass(frozen=True)
class Standing:
    role: RoleFile
    name: str
    email: str
    applied_at: datetime
    answers: dict[str, Answer]
    filename: str
    cv_advice: str | None
    person_only: bool
    stage: Stage
    hear_by: datetime | None
    book_by: datetime | None
    booking: Booking | None
    is_past: bool  # The interview has begun.
    awaits_host: bool
    book_token: str
    erase_at: datetime | None
    status_token: str = ""

    @property
    def zone(self) -> ZoneInfo:
        """The one in which they booked, if they have."""
        own = self.booking.timezone if self.booking else None
        return ZoneInfo(own) if own else self.role.zone

    @property
    def can_amend(self) -> bool:
        return self.stage in UNDECIDED

    @property
    def can_withdraw(self) -> bool:
        return self.stage in MOVES[Move.WITHDRAW]

    @property
    def can_cancel(self) -> bool:
        return self.booking is not None and self.booking.source.is_ours and not self.is_past

    @property
    def can_book(self) -> bool:
        return self.can_cancel if self.booking else self.stage in MOVES[Move.BOOK]


def standing(tx: Tx, thread: Thread) -> Standing:
    role = rows.role(tx, thread.role)
    stage, booking = _as_last_told(tx, thread)
    filename, problem = tx.exec(select(Cv.filename, Cv.problem).where(Cv.id == thread.cv_id)).one()

    def ahead(instant: datetime | None) -> datetime | None:
        return instant if instant and instant > tx.now else None

    return Standing(
        role=role.file,
        name=thread.name,
        email=thread.email,
        applied_at=thread.applied_at,
        answers=thread.answers,
        filename=filename,
        cv_advice=Problem(problem).advice if problem else None,
        person_only=Flag.PERSON_ONLY in thread.flags,
        stage=stage,
        hear_by=ahead(thread.due_at),
        book_by=ahead(thread.lapse_at),
        booking=booking,
        is_past=booking is not None and not ahead(booking.start),
        awaits_host=diary.awaits_host(tx, thread),
        book_token=links.token(tx.settings, "book", thread),
        status_token=links.token(tx.settings, "status", thread),
        erase_at=erase_time(role),
    )


def _as_last_told(tx: Tx, thread: Thread) -> tuple[Stage, Booking | None]:
    verdict = verdicts.undoable(tx, thread)
    stage = verdict.stage_before if verdict else thread.stage
    if stage not in MOVES[Move.BOOK]:
        # A missed rule ends screening at once, so the end of screening would give it away.
        return Stage.REVIEW if stage is Stage.SCREENING else stage, None
    confirmed = [b for b in diary.live_bookings(tx, thread) if b.status is BookingStatus.CONFIRMED]
    booking = confirmed[-1] if confirmed else None
    if booking is None and verdict and (unsent := tx.get(Mail, verdict.mail_id or "")):
        booking = tx.get(Booking, unsent.details.get("booking_id", ""))
    if booking:
        return Stage.BOOKED, booking
    return Stage.INVITED if stage is Stage.BOOKED else stage, None
