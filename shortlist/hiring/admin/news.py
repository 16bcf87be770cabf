"""Builds the team's chat notifications, which name a role and never a person."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy.orm import aliased
from sqlmodel import col, select

from shortlist.engine import faults, installation
from shortlist.engine.notifications.ledger import News, Topic
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.faults import cap_of
from shortlist.hiring.applications.stages import OPEN
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.review.attention import attention
from shortlist.hiring.review.tables import Offer
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring.tables import Score

IS_NEWS_FOR = timedelta(days=1)
# A fault's own reason is left out, since it can name a server or an account.
_PAUSED = {
    faults.MAIL: "Mail is down, so nobody is being written to.",
    faults.MODEL: "The model's service is down, so CVs are not being scored.",
    faults.MAILBOX: "The mailbox cannot be read, so replies go unseen.",
    faults.BACKUP: "The latest backup failed.",
    faults.EVENTS: "The receiver of events is down, so they wait to be posted.",
    faults.RESTORE: "Mail is paused after a restore.",
}
_NO_TEMPORAL = Topic("Temporal cannot be reached, so all work waits.", "attention")


def news(tx: Tx) -> list[News]:
    """The most urgent comes first."""
    titles = {role.slug: role.file.title for role in tx.exec(select(Role))}
    kinds = _outages, _answered_offers, _bookings, _strong_applicants, _needing_attention
    return [one for kind in kinds for one in kind(tx, titles)]


def _outages(tx: Tx, titles: dict[str, str]) -> Iterator[News]:
    if installation.has_lost_temporal(tx):
        yield News("temporal", _NO_TEMPORAL)
    paused = _PAUSED | {
        cap_of(slug): f"Scoring for {title} has stopped at its spending cap."
        for slug, title in titles.items()
    }
    for fault in faults.current(tx):
        topic = Topic(paused.get(fault.scope, "Work is paused."), "attention", "faults pause work.")
        yield News(f"fault/{fault.scope}/{fault.since.isoformat()}", topic)


def _answered_offers(tx: Tx, titles: dict[str, str]) -> Iterator[News]:
    answered = select(Offer.id, Offer.answer, ApplicationRow.id, ApplicationRow.role)
    answered = answered.join(ApplicationRow).where(col(Offer.answered_at) > tx.now - IS_NEWS_FOR)
    for offer, answer, id, slug in tx.exec(answered):
        what = f"{answer} for {titles[slug]}."
        topic = Topic(f"An offer is {what}", f"roles/{slug}", f"offers are {what}")
        yield News(f"offer/{offer}/{answer}", topic, f"applications/{id}")


def _bookings(tx: Tx, titles: dict[str, str]) -> Iterator[News]:
    made = select(Booking.id, Booking.start, ApplicationRow.id, ApplicationRow.role).where(
        Booking.application_id == ApplicationRow.id,
        Booking.status == BookingStatus.CONFIRMED,
        Booking.at > tx.now - IS_NEWS_FOR,
        col(Booking.start) > tx.now,
    )
    for booking, start, id, slug in tx.exec(made):
        what = f"booked for {titles[slug]}."
        topic = Topic(f"An interview is {what}", f"roles/{slug}", f"interviews are {what}")
        yield News(f"booking/{booking}/{start}", topic, f"applications/{id}")


def _strong_applicants(tx: Tx, titles: dict[str, str]) -> Iterator[News]:
    """Those whose score has just reached the route `invite`. A new rubric repeats none."""
    since, older = tx.now - IS_NEWS_FOR, aliased(Score)
    was_strong = select(older.id).where(
        older.application_id == ApplicationRow.id, older.route == Route.INVITE, older.at <= since
    )
    is_strong = rows.at_stage(OPEN), ApplicationRow.route == Route.INVITE
    strong = select(rows.ID, ApplicationRow.role).where(*is_strong, ~was_strong.exists())
    for id, slug in tx.exec(strong.join(Role).where(col(Role.filled_at).is_(None))):
        what = f"for {titles[slug]}."
        topic = Topic(f"A strong applicant {what}", f"roles/{slug}", f"strong applicants {what}")
        yield News(f"strong/{id}", topic, f"applications/{id}")


def _needing_attention(tx: Tx, titles: dict[str, str]) -> Iterator[News]:
    for item in attention(tx):
        what = f"attention for {titles[item.role]}." if item.role in titles else "attention."
        topic = Topic(f"Something needs {what}", "attention", f"things need {what}")
        yield News(item.model_dump_json(exclude={"name", "why", "message"}), topic)
