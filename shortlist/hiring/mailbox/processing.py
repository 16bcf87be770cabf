"""Processes one incoming message, once. It never sends mail, so it cannot start a loop."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel
from sqlalchemy.exc import DatabaseError
from sqlmodel import col, select

from shortlist.cv.contact import looks_like_a_cv
from shortlist.cv.reading import MAX_BYTES, Reading
from shortlist.cv.upload import Upload
from shortlist.engine.erasures import Tombstone
from shortlist.engine.errors import NotFound
from shortlist.engine.inbox import incoming
from shortlist.engine.inbox.classifying import MessageKind
from shortlist.engine.inbox.incoming import Incoming
from shortlist.engine.inbox.polling import Take
from shortlist.engine.language.languages import ENGLISH
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store import transaction
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.careers import company
from shortlist.hiring.intake import applying, arrivals, mailed, unpacking
from shortlist.hiring.intake.unpacking import Piece
from shortlist.hiring.mailbox import bounces
from shortlist.hiring.replies_and_cvs import enquiries, replies
from shortlist.hiring.replies_and_cvs.tables import TakenMessage, grave_of
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.tables import Role

log = logging.getLogger(__name__)

_OUR_EVENT = re.compile(r"([0-9a-f]{20})(?:-\d+)?@shortlist")

Read = Callable[[bytes, str], Reading]


class Outcome(StrEnum):
    BOUNCED = "bounced"
    REPLY = "reply"
    CV = "cv"
    IGNORED = "ignored"
    SET_ASIDE = "set_aside"
    ALREADY_TAKEN = "already_taken"


class Taken(BaseModel):
    kind: MessageKind
    outcome: Outcome
    application_id: str | None = None
    role: str | None = None
    problem: str | None = None


@dataclass
class _Opened:
    key: str
    mail: Incoming | None = None
    problem: str | None = None
    cvs: list[tuple[Piece, Reading]] = field(default_factory=list)


def taking_with(read: Read) -> Take:
    return lambda database, raw, at: take(database, raw, read, received_at=at)


def take(
    database: Database,
    raw: bytes,
    read: Read,
    *,
    received_at: datetime | None = None,
    dry_run: bool = False,
) -> Taken:
    """What it changes and the mark that it was taken are one transaction."""
    try:
        mail = unpacking.with_zip_opened(incoming.parse(raw))
        opened = _Opened(mail.key, mail)
    except incoming.Unparsable as error:
        opened = _Opened(incoming.key_of(raw.replace(b"\r\n", b"\n")), problem=str(error))
    with database.read() as tx:
        unread = _possible_cvs(tx, opened.mail) if opened.mail else []
        language = _language(tx, opened.mail) if opened.mail and unread else ENGLISH
    # Reading can take a minute, so it is done outside any transaction.
    opened.cvs = [
        (piece, read(piece.data, language) if piece.data else Reading()) for piece in unread
    ]

    def store(what: _Opened) -> Taken:
        with database.write() as tx, tx.begin_nested() as attempt:
            taken = _take(tx, what, received_at)
            if dry_run:
                attempt.rollback()
        return taken

    try:
        return store(opened)
    except (DatabaseError, NotFound):
        raise  # The database is down, or someone has just been erased. Another try will pass.
    except Exception:
        # Tried for ever, this one message would keep all that follow it unread.
        log.exception("A message could not be stored, and is set aside.")
        return store(_Opened(opened.key, problem="Shortlist could not store it."))


def see_to(tx: Tx, key: str) -> None:
    """A person has looked at a message that was set aside."""
    if taken := tx.get(TakenMessage, key):
        taken.set_aside = None
    enquiries.forget(tx, key)


def _take(tx: Tx, opened: _Opened, received_at: datetime | None) -> Taken:
    mail = opened.mail
    taken = Taken(kind=mail.kind if mail else MessageKind.MESSAGE, outcome=Outcome.IGNORED)
    mark = TakenMessage(key=opened.key, at=received_at or tx.now, set_aside=opened.problem)
    is_erased = tx.get(Tombstone, grave_of(opened.key)) is not None
    if is_erased or not transaction.add_if_new(tx, mark):
        taken.outcome = Outcome.ALREADY_TAKEN
    elif mail is None:
        taken.outcome, taken.problem = Outcome.SET_ASIDE, opened.problem
    elif mail.kind is MessageKind.BOUNCE:
        if bounced := bounces.record(tx, bounces.told_by(mail, received_at)):
            taken.outcome, taken.role = Outcome.BOUNCED, bounced.role
            taken.application_id = bounced.application_id
    elif mail.may_be_a_persons and (application := _answered(tx, mail)):
        _keep_reply(tx, rows.lock_application(tx, application.id), mail)
        taken.outcome, taken.role = Outcome.REPLY, application.role
        taken.application_id = application.id
    elif cvs := _real_cvs(mail, slug := mailed.role_named(mail, _open_roles(tx)), opened.cvs):
        _keep_cvs(tx, mail, slug, cvs, mark.at)
        taken.outcome, taken.role = Outcome.CV, slug
    elif mail.may_be_a_persons and (waiting := arrivals.add_postscript(tx, mail)):
        taken.outcome, taken.role = Outcome.REPLY, waiting.role
    elif mail.may_be_a_persons and _is_an_enquiry(tx, mail):
        _keep_enquiry(tx, mail, slug, mark.at)
        taken.outcome, taken.role, taken.problem = Outcome.SET_ASIDE, slug, enquiries.WHY
    return taken


def _possible_cvs(tx: Tx, mail: Incoming) -> list[Piece]:
    """A job board's robot can send a CV, so an automatic message is looked at too."""
    is_a_reply = mail.may_be_a_persons and _answered(tx, mail) is not None
    is_new = mail.kind in (MessageKind.AUTOMATIC, MessageKind.MESSAGE) and not is_a_reply
    if not is_new or tx.get(TakenMessage, mail.key) is not None:
        return []
    return [replace(unpacking.piece(*one), mail=mail) for one in mailed.possible_cvs(mail)]


def _language(tx: Tx, mail: Incoming) -> str:
    """That of the role which the message names, or else the company's."""
    slug = mailed.role_named(mail, _open_roles(tx))
    return rows.role(tx, slug).file.language if slug else company.language(tx)


def _real_cvs(
    mail: Incoming, slug: str | None, files: list[tuple[Piece, Reading]]
) -> list[tuple[Piece, Reading]]:
    """An invoice or a brochure is none of our business, and is not stored."""
    sure = [
        (piece, reading)
        for piece, reading in files
        if looks_like_a_cv(reading.lines) or mailed.is_named_as_a_cv(piece.filename)
    ]
    is_applying = mail.kind is MessageKind.MESSAGE and (slug or mailed.speaks_of_applying(mail))
    return sure or (files[:1] if is_applying else [])


def _answered(tx: Tx, mail: Incoming) -> ApplicationRow | None:
    """The application that a message is about: by what it answers, or by who wrote it."""
    event = _OUR_EVENT.fullmatch(mail.event_uid)
    if event and (application := tx.get(ApplicationRow, event[1])):
        return application
    for id in bounces.our_ids(" ".join(mail.references)):
        if (ours := tx.get(Mail, id)) and ours.application_id and ours.reviewer_id is None:
            return tx.get(ApplicationRow, ours.application_id)
    addresses = mailed.writers(tx, mail)
    by_them = select(ApplicationRow).where(col(ApplicationRow.email_key).in_(addresses))
    latest_first = tx.exec(by_them.order_by(col(ApplicationRow.applied_at).desc())).all()
    likeliest = min((one.email_key for one in latest_first), key=addresses.index, default="")
    applications = [one for one in latest_first if one.email_key == likeliest]
    roles = [role.file for role in tx.exec(select(Role))]
    slug = mailed.role_named(mail, roles)
    if named := next((one for one in applications if one.role == slug), None):
        return named
    is_for_another_role = slug and mailed.possible_cvs(mail) and not rows.role(tx, slug).closed_at
    return applications[0] if applications and not is_for_another_role else None


def _is_an_enquiry(tx: Tx, mail: Incoming) -> bool:
    roles = [role.file for role in tx.exec(select(Role))]
    has_written = enquiries.has_written(tx, mailed.writers(tx, mail))
    return has_written or mailed.concerns_hiring(mail, roles)


def _keep_enquiry(tx: Tx, mail: Incoming, slug: str | None, at: datetime) -> None:
    writer = mailed.author(tx, mail)
    enquiries.keep(tx, mailed.note_of(mail, []), slug, writer.address if writer else None, at)


def _keep_cvs(
    tx: Tx, mail: Incoming, slug: str | None, cvs: list[tuple[Piece, Reading]], at: datetime
) -> None:
    is_any_new = False
    for piece, reading in cvs:
        arrival = arrivals.draft(tx, new_id(), slug, piece)
        arrivals.fill_in(arrival, reading)
        is_any_new |= arrivals.keep(tx, arrival, piece.data) is arrival
    # A file that is waiting already is not kept twice, but the words that came with it are new.
    if not is_any_new and mail.may_be_a_persons and not arrivals.add_postscript(tx, mail):
        _keep_enquiry(tx, mail, slug, at)


def _keep_reply(tx: Tx, application: ApplicationRow, mail: Incoming) -> None:
    """A CV in it is kept beside the one in force, and replaces nothing."""
    files = {
        applying.store_cv_once(tx, application, Upload(*one)): one.filename
        for one in mailed.possible_cvs(mail)
        if 0 < len(one.data) <= MAX_BYTES
    }
    replies.keep(tx, application, mailed.note_of(mail, files.values()), files)


def _open_roles(tx: Tx) -> list[RoleFile]:
    return [role.file for role in tx.exec(select(Role).where(col(Role.closed_at).is_(None)))]
