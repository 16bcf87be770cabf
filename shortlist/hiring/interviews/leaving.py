"""Taking someone off the team or off a role, and handing on the interviews that they would give."""

from collections.abc import Collection, Iterator, Sequence

from sqlmodel import col, select

from shortlist.engine import reviewers
from shortlist.engine.language.formats import listed
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Kind, Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.applications import events, ledger, rows
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import bookings, calendar_updates, hosts
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.team import access, members
from shortlist.hiring.team.access import Right


def remove(tx: Tx, email: str) -> tuple[Reviewer, list[str]]:
    """Returns the person, and sentences on what became of their interviews."""
    rows.lock_bookings(tx)
    person = reviewers.remove(tx, email)
    return person, follow_up(tx, person)


def change(
    tx: Tx, email: str, kind: Kind, roles: Collection[str] = ()
) -> tuple[Reviewer, list[str]]:
    """Sets their kind and roles. Returns the same as `remove`."""
    rows.lock_bookings(tx)
    person = members.change(tx, email, kind, roles)
    return person, follow_up(tx, person)


def follow_up(tx: Tx, person: Reviewer) -> list[str]:
    """Hands on the interviews of roles that they no longer see. Lock the bookings first."""
    return [*_hand_over(tx, person), *_still_named(tx, person)]


def coming_interviews(tx: Tx, person: Reviewer) -> Sequence[tuple[Booking, str]]:
    """Those that they are to host, each with its role's slug."""
    is_coming = Booking.status == BookingStatus.CONFIRMED, col(Booking.start) > tx.now
    theirs = select(Booking, ApplicationRow.role).where(*is_coming)
    theirs = theirs.join(ApplicationRow, col(ApplicationRow.id) == Booking.application_id)
    found = tx.exec(theirs.order_by(rows.ID))
    return [(booking, slug) for booking, slug in found if person.id in booking.host_ids]


def _hand_over(tx: Tx, person: Reviewer) -> Iterator[str]:
    coming = coming_interviews(tx, person)
    lost = [one for one, slug in coming if not access.may(person, Right.NOTE, slug)]
    if given := sum(_give_to_another(tx, booking, person) for booking in lost):
        yield (
            f"{counted(given, 'booked interview')} of theirs went to others on the role. "
            "Tell them so, since their own calendar has not been changed."
        )


def _give_to_another(tx: Tx, booking: Booking, was: Reviewer) -> bool:
    """To its other hosts, or else its round's if they are free, or else everyone on the role."""
    application = rows.lock_application(tx, booking.application_id or "")
    tx.refresh(booking)
    if booking.status is not BookingStatus.CONFIRMED:
        return False  # It was called off while this waited for the lock.
    role = rows.role(tx, application.role).file
    staying = [one for one in hosts.of(tx, role.slug, ()) if one.id in booking.host_ids]
    people = staying or hosts.named(tx, role, booking.round)
    if not staying and bookings.is_taken(tx, application, people, booking.start, booking.end):
        people = []
    booking.host_ids = [one.id for one in people]
    details = calendar_updates.about(booking) | {"former_host": was.name}
    if booking.source.is_ours:
        details["sequence"] = application.calendar_sequence
        application.calendar_sequence += 1
    for person in hosts.of(tx, application.role, booking.host_ids):
        ledger.queue(tx, application, MailKind.INTERVIEW, to=person, **details)
    to = listed([one.name for one in people]) if people else "everyone on the role"
    detail = f"{booking.title}: from {was.name} to {to}."
    events.record(tx, application, "host_changed", detail, signal=Signal.CHANGE)
    return True


def _still_named(tx: Tx, person: Reviewer) -> Iterator[str]:
    for role in tx.exec(select(Role).order_by(col(Role.slug))):
        is_named = any(person.email in plan.hosts for plan in role.file.every_round)
        if is_named and not access.may(person, Right.NOTE, role.slug):
            yield (
                f"{role.file.title} still names them as a host. Until you name another, that "
                "round is booked with its other hosts or, with none, everyone on the role."
            )
