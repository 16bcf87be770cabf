"""Erasing people from the database, and checking that they are gone.

The rows go in the caller's transaction. The erasure's workflow then deletes Temporal's histories
and takes the second look, so neither a crash nor an outage can leave the job half done.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Table
from sqlmodel import SQLModel, col, delete, select

from shortlist.engine import erasures, outbox
from shortlist.engine.erasures import Erasure, Tombstone, workflow_ids
from shortlist.engine.errors import Conflict
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import ModelCall
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key
from shortlist.hiring.applications import feed_events, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.feed_events import EventType
from shortlist.hiring.applications.tables import ApplicationRow, Cv, MailMention
from shortlist.hiring.asking import conversations
from shortlist.hiring.interviews import calendar_updates
from shortlist.hiring.interviews.booking_events import tombstone_key, unmatched_bookings
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.replies_and_cvs import deleting
from shortlist.hiring.replies_and_cvs.deleting import arrivals_of
from shortlist.hiring.replies_and_cvs.tables import Arrival
from shortlist.hiring.reports.records import applications_under
from shortlist.hiring.role_drafts import tried

# Every table is in one of these five, and a test fails for one that is in none.
# Rows of these go by their application_id, children before parents.
ERASED_BY_APPLICATION = (
    "event",
    "conversation_mention",
    "mail_mention",
    "mail",
    "scorecard",
    "booking",
    "verdict",
    "offer",
    "tag",
    "score",
    "scoring_call",
    "recall",
    "passage",
    "submission",
    "reply",
    "attachment",
    "cv_file",
    "cv",
)
# A conversation that mentions the person is deleted whole, with all of its turns.
ERASED_BY_MENTION = ("conversation", "turn")
# These belong to no application yet, and go with their address.
ERASED_BY_ADDRESS = ("arrival", "arrival_file", "errand", "errand_file")
# Only an id, a role and a stage. They go once other programs have had time to learn of the erasure.
ERASED_LATER = ("feed_event",)
HOLDS_NOTHING_OF_APPLICANTS = (
    "installation",
    "reviewer",
    "credential",
    "api_token",
    "stored_setting",
    "mail_grant",
    "check_result",
    "backup_plan",
    "calendar",
    "role",
    "rubric_version",
    "exam",
    "fault",
    "provider",
    "erasure",
    "tombstone",
    "mailbox",
    "taken_message",
    "company",
    "model_call",  # Once `keep_only_cost` has cleared their id.
    "notification",  # Keyed hashes alone, and each goes once its news is no longer true.
)


def erase_application(tx: Tx, application_id: str, *, by: str) -> Erasure:
    return erase(tx, [rows.application(tx, application_id)], by=by)


def erase_address(tx: Tx, email: str, *, by: str) -> Erasure:
    """Every application under an address, and any booking or CV under it that is in none."""
    return erase(tx, applications_under(tx, email), by=by, addresses=[email_key(email)])


def erase(
    tx: Tx, applications: Sequence[ApplicationRow], *, by: str, addresses: Sequence[str] = ()
) -> Erasure:
    rows.lock_bookings(tx)
    roles = {slug: rows.lock_role(tx, slug) for slug in sorted({a.role for a in applications})}
    applications = [rows.lock_application(tx, id) for id in sorted(one.id for one in applications)]
    if held := next((application for application in applications if application.held_at), None):
        raise Conflict("A hold keeps this application. Lift it first.", application_id=held.id)
    ids = [application.id for application in applications]
    erasure = Erasure(by=by, requested_at=tx.now)
    tx.add(erasure)

    for application in applications:
        roles[application.role].erased_count += 1
        calendar_updates.call_off_before_erasure(tx, application)
        feed_events.add(tx, application, EventType.ERASED)
    feed_events.drop_held(tx, ids)

    theirs = [*addresses, *(application.email_key for application in applications)]
    unmatched = unmatched_bookings(tx, theirs)
    bookings = [*unmatched, *tx.exec(select(Booking).where(col(Booking.application_id).in_(ids)))]
    graves = {application.workflow_id for application in applications}
    graves |= {tombstone_key(tx, b.source, b.reference) for b in bookings if not b.source.is_ours}
    # Erasing one application leaves alone a CV that the same person has sent for another role.
    arrivals = arrivals_of(tx, addresses)
    of_applicants = arrivals_of(tx, set(theirs) - set(addresses))
    arrivals += [one for one in of_applicants if one.role in (None, *roles)]
    graves |= deleting.graves(tx, ids, arrivals)
    tx.flush()
    for key in sorted(graves):
        tx.merge(Tombstone(key=key, erasure_id=erasure.id))
    tx.erased += tuple(graves)

    naming = select(MailMention.mail_id).where(col(MailMention.application_id).in_(ids))
    their_files = select(Cv.digest).where(col(Cv.application_id).in_(ids))
    counts = {
        "unmatched_booking": _delete(tx, Booking, col(Booking.id).in_([b.id for b in unmatched])),
        "mail_to_reviewers": _delete(tx, Mail, col(Mail.id).in_(tx.exec(naming).all())),
        "arrival": deleting.delete_arrivals(tx, col(Arrival.id).in_([a.id for a in arrivals])),
        "tried_cv": tried.erase(tx, theirs, tx.exec(their_files).all()),
        "conversation": conversations.erase_about(tx, applications),
    }
    for name in ERASED_BY_APPLICATION:
        counts[name] = _delete(tx, _table(name), _table(name).c.application_id.in_(ids))
    # These include any call that is still out, which has no row of its own yet.
    counts["scoring_call"] = ledger.keep_only_cost(tx, ids)
    counts["thread"] = _delete(tx, ApplicationRow, col(ApplicationRow.id).in_(ids))
    erasure.rows = {name: count for name, count in counts.items() if count}
    outbox.announce(tx, Subject.ERASURE, erasure.id, "erasure_requested")
    return erasure


def sign_off(tx: Tx, erasure_id: str) -> bool:
    """The second look at the database. Only if it finds nothing is the receipt complete."""
    ids = [key.rpartition("/")[2] for key in workflow_ids(tx, erasure_id)]
    columns: list[Any] = [rows.ID, col(ModelCall.subject_id)]
    columns += [_table(name).c.application_id for name in ERASED_BY_APPLICATION]
    if any(tx.exec(select(column).where(column.in_(ids)).limit(1)).first() for column in columns):
        return False
    erasures.lock(tx, erasure_id).checked_at = tx.now
    return True


def _table(name: str) -> Table:
    return SQLModel.metadata.tables[name]


def _delete(tx: Tx, table: Any, condition: Any) -> int:
    return tx.exec(delete(table).where(condition)).rowcount
