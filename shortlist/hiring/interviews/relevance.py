"""Picks out our interviews from all the meetings that a booking service reports."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from sqlmodel import col, select

from shortlist.engine import reviewers, signing
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import links, rows
from shortlist.hiring.applications.stages import OWED_AN_ANSWER
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews.facts import BookingFact
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.tables import Role


def is_foreign(tx: Tx, fact: BookingFact) -> bool:
    """It is not on a role's booking page, nor under the address of anyone who is owed an answer."""
    is_theirs = ApplicationRow.email_key == fact.email.lower()
    theirs = select(rows.ID).where(is_theirs, rows.at_stage(OWED_AN_ANSWER))
    return not is_on_a_role_s_page(tx, fact) and tx.exec(theirs).first() is None


def is_on_a_role_s_page(tx: Tx, fact: BookingFact) -> bool:
    """A link ends in its event type. A colleague may have one of that name, so the host counts."""
    if not fact.event_type:
        return True
    hosts = {_as_in_a_link(host) for host in fact.hosts}
    ours = {_as_in_a_link(reviewer.email) for reviewer in reviewers.present(tx)}
    for role in tx.exec(select(Role)):
        path = urlsplit(role.file.booking_url or "").path.strip("/")
        *owners, last = map(_as_in_a_link, path.split("/"))
        if last == _as_in_a_link(fact.event_type) and (not hosts or hosts & {*owners, *ours}):
            return True
    return False


def as_one_seat(tx: Tx, fact: BookingFact) -> BookingFact:
    """Everyone in a slot shares its id, so a seat is known by that id and its holder's address."""
    address = fact.email.lower()
    booked = select(Booking.id).where(Booking.source == fact.source)

    def seat_in(slot: str) -> str:
        # An upgraded database can hold a slot's first seat under the bare id.
        if tx.exec(booked.where(Booking.reference == slot, Booking.email == address)).first():
            return slot
        return f"{slot}/{signing.keyed_hash(tx.settings, f'{slot}/{address}')}"

    seat, token = seat_in(fact.reference), fact.token
    # Cal.com gives the first seat's token to a later seat that brings none.
    if signed := links.read_token(tx.settings, "book", token or ""):
        at_this_address = tx.exec(select(rows.ID).where(ApplicationRow.email_key == address)).all()
        another_seat = booked.where(
            Booking.application_id == signed[0],
            col(Booking.reference).startswith(fact.reference, autoescape=True),
            Booking.reference != seat,
        )
        if signed[0] not in at_this_address and (at_this_address or tx.exec(another_seat).first()):
            token = None
    left = fact.replaces and seat_in(fact.replaces)
    return replace(fact, reference=seat, replaces=left, token=token)


def _as_in_a_link(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))
