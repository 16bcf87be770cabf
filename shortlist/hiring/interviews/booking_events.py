"""Events from booking services, and finding whose they are.

Each is kept as a row whose status only ever moves forward, and the application follows.
So a repeat changes nothing, and the order of arrival does not matter.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import col, or_, select

from shortlist.engine import signing
from shortlist.engine.erasures import Tombstone
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, links, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import availability, bookings, relevance, rounds
from shortlist.hiring.interviews.facts import LIVE, BookingFact, BookingStatus, Source
from shortlist.hiring.interviews.tables import Booking

_OF_AN_EARLIER_ROUND = (
    select(ApplicationRow.id)
    .where(ApplicationRow.id == Booking.application_id, ApplicationRow.round > Booking.round)
    .exists()
)


def record(tx: Tx, fact: BookingFact) -> None:
    """A service's event. One that matches nobody is kept for a person, unless it is foreign."""
    rows.lock_bookings(tx)
    as_sent = fact
    if fact.is_a_seat:
        fact = relevance.as_one_seat(tx, fact)
    signed = links.read_token(tx.settings, "book", fact.token or "")
    if fact.may_be_a_move:
        fact = replace(fact, replaces=_moved_from(tx, fact, signed))
    # Any program may call the generic webhook, and its ids need be unique only to one applicant.
    named = tx.get(ApplicationRow, signed[0]) if signed and fact.source is Source.WEBHOOK else None
    if named is None and _is_about_someone_erased(tx, fact, signed):
        return
    chain = _chain(tx, fact.source, {fact.reference, fact.replaces or fact.reference})
    if named:
        chain = [booking for booking in chain if booking.application_id in (None, named.id)]
    application = _owner(tx, fact, signed, chain)
    # A reviewer may have cancelled one while this waited for the application.
    for booking in chain:
        tx.refresh(booking)
    if application is None:
        # An upgraded database can hold an erased seat's tombstone under the id of its whole slot.
        if fact.is_a_seat and _is_about_someone_erased(tx, as_sent, None):
            return
        is_foreign = not signed and relevance.is_foreign(tx, fact)
        # Only a move or a cancellation can be waiting for an earlier event that has the token.
        if not is_foreign or chain or fact.replaces or fact.status is BookingStatus.CANCELLED:
            _apply(tx, fact, chain)
        if is_foreign:
            _make_foreign(chain)
        return

    before = [(booking.id, booking.status, booking.application_id) for booking in chain]
    was_waiting = application.stage is Stage.INVITED and availability.awaits_host(tx, application)
    round = _apply_to_application(tx, fact, chain, application)
    if before == [(b.id, b.status, b.application_id) for b in chain]:
        return
    if round < application.round:
        rounds.set_deadlines(tx, application)
        by, detail = fact.source, "An earlier round's interview was moved or cancelled."
        events.record(tx, application, "booking_changed", detail, by=by, signal=Signal.BOOKING)
        return
    if fact.status is BookingStatus.REQUESTED:
        events.record(tx, application, "booking_requested", "It awaits the host.", by=fact.source)
    if fact.status is BookingStatus.CANCELLED:
        moves.flag(application, Flag.CANCEL_OUTSIDE_BOOKING, False)
    bookings.follow(tx, application, by=fact.source)
    is_invited = application.stage is Stage.INVITED
    if was_waiting and is_invited and not availability.awaits_host(tx, application):
        rejected = next(booking for booking in chain if booking.reference == fact.reference)
        bookings.ask_for_another_time(tx, application, rejected, by=fact.source)


def match(tx: Tx, booking_id: str, application_id: str, *, by: str) -> None:
    """A reviewer says whose an unmatched booking is."""
    rows.lock_bookings(tx)
    booking = _unmatched(tx, booking_id)
    application = bookings.lock_bookable(tx, application_id)
    for linked in _chain(tx, booking.source, {booking.reference}):
        availability.assign(tx, linked, application, application.round)
    bookings.follow(tx, application, by=by)


def discard(tx: Tx, booking_id: str) -> None:
    rows.lock_bookings(tx)
    booking = _unmatched(tx, booking_id)
    for linked in _chain(tx, booking.source, {booking.reference}):
        tx.delete(linked)


def tombstone_key(tx: Tx, source: Source, reference: str) -> str:
    return f"booking/{signing.keyed_hash(tx.settings, f'{source}/{reference}')}"


def _unmatched(tx: Tx, booking_id: str) -> Booking:
    booking = tx.get(Booking, booking_id)
    if booking is None or booking.application_id:
        raise NotFound("There is no such unmatched booking.")
    return booking


def _is_about_someone_erased(tx: Tx, fact: BookingFact, signed: tuple[str, int] | None) -> bool:
    """Later events carry no token, so each booking of an erased person leaves a tombstone."""
    own = tombstone_key(tx, fact.source, fact.reference)
    known = [own, tombstone_key(tx, fact.source, fact.replaces or "")]
    graves = or_(col(Tombstone.key).in_(known))
    if signed and tx.get(ApplicationRow, signed[0]) is None:
        graves = or_(graves, col(Tombstone.key).endswith(f"/{signed[0]}"))
    found = tx.exec(select(Tombstone).where(graves)).all()
    if found and own not in {grave.key for grave in found}:
        tx.add(Tombstone(key=own, erasure_id=found[0].erasure_id))
    return bool(found)


def _chain(tx: Tx, source: Source, references: set[str]) -> list[Booking]:
    """Every booking that is joined to these by moves, in either direction."""
    while True:
        joined = or_(col(Booking.reference).in_(references), col(Booking.replaces).in_(references))
        chain = list(tx.exec(select(Booking).where(Booking.source == source, joined)))
        found = {r for booking in chain for r in (booking.reference, booking.replaces) if r}
        if found <= references:
            return chain
        references |= found


def _moved_from(tx: Tx, fact: BookingFact, signed: tuple[str, int] | None) -> str:
    """The booking that a request has ended, or else its own id. A repeat gets the same answer."""
    chain = _chain(tx, fact.source, {fact.reference, fact.replaces or fact.reference})
    if known := [b.replaces for b in chain if b.reference == fact.reference and b.replaces]:
        return known[0]
    if fact.replaces:
        related = col(Booking.id).in_([booking.id for booking in chain])
    elif signed:
        related = col(Booking.application_id).in_([signed[0]])
    elif fact.email and relevance.is_on_a_role_s_page(tx, fact):
        related = col(Booking.email).in_([fact.email.lower()])
    else:
        return fact.reference
    others = select(Booking.reference).where(Booking.source == fact.source, related)
    others = others.where(Booking.reference != fact.reference)
    live = tx.exec(others.where(col(Booking.status).in_(LIVE), ~_OF_AN_EARLIER_ROUND)).all()
    return live[0] if len(live) == 1 else fact.replaces or fact.reference


def _owner(
    tx: Tx, fact: BookingFact, signed: tuple[str, int] | None, chain: Sequence[Booking]
) -> ApplicationRow | None:
    """By an earlier event, else by the token, else by the address of one invited applicant."""
    if known := next((b.application_id for b in chain if b.application_id), None):
        return rows.lock_application(tx, known)
    if signed:
        by_token = select(ApplicationRow).filter_by(id=signed[0], link_round=signed[1])
        return tx.exec(by_token.with_for_update()).first()
    is_invited = rows.at_stage((Stage.INVITING, Stage.INVITED, Stage.LAPSED))
    theirs = select(ApplicationRow).where(ApplicationRow.email_key == fact.email.lower())
    found = tx.exec(theirs.where(is_invited).order_by(rows.ID).with_for_update()).all()
    return found[0] if len(found) == 1 else None


def _apply_to_application(
    tx: Tx, fact: BookingFact, chain: list[Booking], application: ApplicationRow
) -> int:
    """Returns the round that the fact is about. A move keeps its round, unless that is over."""
    live = (b for b in chain if b.application_id and b.status in LIVE)
    earlier = [booking for booking in live if booking.round < application.round]
    over = {b.id: b.status for b in earlier if availability.has_begun(tx, b)}
    round = next((b.round for b in earlier if b.id not in over), application.round)
    _apply(tx, fact, chain)
    for booking in chain:
        # Someone may “move” their last interview to book the next one. It still took place.
        booking.status = over.get(booking.id, booking.status)
        if booking.application_id is None:
            availability.assign(tx, booking, application, round)
    return round


def _apply(tx: Tx, fact: BookingFact, chain: list[Booking]) -> None:
    """Brings the chain up to date, with a new row if the fact needs one."""
    for booking in chain:
        if booking.status is BookingStatus.FOREIGN:
            booking.status = BookingStatus.CONFIRMED
    if _is_news_of_a_seat(fact, chain) if fact.at else _merge(fact, chain):
        if fact.start is None and fact.status is not BookingStatus.CANCELLED:
            raise Invalid({"start": "A booking needs its start time."})
        new = Booking(
            source=fact.source,
            reference=fact.reference,
            replaces=fact.replaces,
            status=fact.status,
            start=fact.start,
            end=fact.end,
            name=fact.name,
            email=fact.email.lower(),
            at=fact.at or tx.now,
        )
        tx.add(new)
        chain.append(new)
    for old in (booking for booking in chain if booking.status in LIVE):
        if fact.at:
            later = (booking for booking in chain if booking.at > old.at)
            is_over = any(old.reference in (b.reference, b.replaces) for b in later)
        else:
            is_over = any(b.replaces == old.reference != b.reference for b in chain)
        if is_over:
            old.status = BookingStatus.REPLACED


def _make_foreign(chain: Sequence[Booking]) -> None:
    for booking in chain:
        booking.name = booking.email = ""
        if booking.status is BookingStatus.CONFIRMED:
            booking.status = BookingStatus.FOREIGN
        elif booking.status is BookingStatus.REQUESTED:
            booking.status = BookingStatus.REPLACED


def _is_news_of_a_seat(fact: BookingFact, chain: Sequence[Booking]) -> bool:
    """Each event of a seat is a row. A move also lists those who were in the slot already."""
    return not any(
        b.at == fact.at or (fact.replaces and b.status in LIVE and b.start == fact.start)
        for b in chain
        if b.reference == fact.reference
    )


def _merge(fact: BookingFact, chain: Sequence[Booking]) -> bool:
    """Applies a fact to the rows that it is about. True if it needs a new one."""
    same = [booking for booking in chain if booking.reference == fact.reference]
    for booking in same:
        booking.replaces = booking.replaces or fact.replaces
    if fact.status is BookingStatus.CANCELLED:
        for booking in same:
            booking.status = BookingStatus.CANCELLED
        return not same
    if any(booking.status is BookingStatus.CANCELLED for booking in same):
        return False
    if seen := next((booking for booking in same if booking.start == fact.start), None):
        if seen.status is BookingStatus.REQUESTED:
            seen.status = fact.status
        return False
    # The same id at a new time is a move. The old row stays, so that its repeats are known.
    for booking in same:
        booking.status = BookingStatus.REPLACED
    return True


def unmatched_bookings(tx: Tx, addresses: Sequence[str]) -> Sequence[Booking]:
    nobodys = select(Booking).where(col(Booking.application_id).is_(None))
    return tx.exec(nobodys.where(col(Booking.email).in_(addresses))).all()
