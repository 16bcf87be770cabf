"""What Cal.com and Calendly send beyond one applicant's plain booking, posted as they post it."""

import json
import time
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
from sqlmodel import select

from shortlist.hiring.applications import rows
from shortlist.hiring.interviews import availability, booking_events
from shortlist.hiring.interviews.facts import BookingFact, BookingStatus, Source
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review.attention import attention
from tests.hiring.offers.steps import offer, own_page
from tests.support import people
from tests.support.site import WEBHOOK_SECRET, sign
from tests.support.visitor import Visitor

FIRST, SECOND, THIRD = (datetime(2027, 1, day, 10, tzinfo=UTC) for day in (12, 13, 14))
HALF_AN_HOUR = timedelta(minutes=30)
CUSTOMER = "carla@customer.example"


@pytest.fixture
def desk(make_desk):
    desk = make_desk(webhook_secret=WEBHOOK_SECRET)
    desk.put_role(booking_url="https://cal.com/rita/intro-call?duration=30")
    return desk


def calcom(desk, trigger, uid, start, *addresses, token=None, **more):
    desk.outage("1s")
    payload = {
        "uid": uid,
        "type": "intro-call",
        "organizer": {"username": "rita", "email": "rita@calendar.example"},
        "startTime": start.isoformat(),
        "endTime": (start + HALF_AN_HOUR).isoformat(),
        "attendees": [{"name": "Carla Somebody", "email": address} for address in addresses],
        "metadata": {"ref": token} if token else {},
        "seatsPerTimeSlot": None,
    }
    event = {"triggerEvent": f"BOOKING_{trigger}", "createdAt": desk.now.isoformat()}
    return event | {"payload": payload | more}


def seat(desk, *arguments, **more):
    return calcom(desk, *arguments, seatsPerTimeSlot=3, **more)


def calendly(what, uri, start, address, name="Intro call", host="rita@example.com", **more):
    meeting = {
        "name": name,
        "event_type": "https://api.calendly.com/event_types/T",
        "event_memberships": [{"user_email": host, "user_name": "A Host"}],
        "start_time": start.isoformat(),
        "end_time": (start + HALF_AN_HOUR).isoformat(),
    }
    payload = {"uri": uri, "name": "Carla Somebody", "email": address, "scheduled_event": meeting}
    return {"event": f"invitee.{what}", "payload": payload | more}


def send(desk, *events):
    for event in events:
        body, stamp = json.dumps(event).encode(), int(time.time())
        headers = {
            "X-Cal-Signature-256": sign(body),
            "Calendly-Webhook-Signature": f"t={stamp},v1={sign(b'%d.%s' % (stamp, body))}",
        }
        path = "/webhooks/calcom" if "triggerEvent" in event else "/webhooks/calendly"
        answer = Visitor(desk.database).http.post(path, content=body, headers=headers)
        assert answer.status_code == 202, answer.text
    desk.settle()


def invited(desk):
    id = desk.apply(people.INVITE)
    return id, desk.row(id).email, desk.mails(id, "invite")[0].link("book").rpartition("/")[2]


def booked_at(desk, *ids):
    return [one.booking.start if one.stage == "booked" else one.stage for one in map(desk.get, ids)]


def stored(desk):
    return str(desk.ask(lambda tx: [b.model_dump() for b in tx.exec(select(Booking))])).lower()


def is_free(desk, start):
    return start in desk.ask(
        lambda tx: list(availability.free_slots(tx, rows.role(tx, "developer")))
    )


@pytest.mark.parametrize(
    ("of_calcom", "of_calendly"),
    [
        ({"type": "sales-demo"}, {"name": "Sales demo"}),
        ({"organizer": {"username": "sam", "email": "sam@x.example"}}, {"host": "sam@x.example"}),
    ],
    ids=["another event type", "a colleague's of the same name"],
)
def test_a_foreign_meeting_keeps_no_name_is_not_listed_and_takes_no_slot(
    desk, of_calcom, of_calendly
):
    for event in [
        calcom(desk, "CREATED", "a", FIRST, CUSTOMER, **of_calcom),
        calcom(desk, "RESCHEDULED", "b", SECOND, CUSTOMER, rescheduleUid="a", **of_calcom),
        calcom(desk, "REQUESTED", "c", FIRST, CUSTOMER, iCalSequence=2, **of_calcom),
        calcom(desk, "REJECTED", "c", FIRST, CUSTOMER, **of_calcom),
        seat(desk, "CREATED", "d", FIRST, CUSTOMER, **of_calcom),
        seat(desk, "RESCHEDULED", "e", SECOND, CUSTOMER, rescheduleUid="d", **of_calcom),
        calendly("created", "i1", FIRST, CUSTOMER, **of_calendly),
        calendly("created", "i2", SECOND, CUSTOMER, old_invitee="i1", **of_calendly),
        calendly("canceled", "i2", SECOND, CUSTOMER, **of_calendly),
    ]:
        send(desk, event)

        assert "carla" not in stored(desk)
        assert desk.ask(attention) == []
        assert is_free(desk, FIRST) and is_free(desk, SECOND)


def test_a_stranger_s_booking_of_a_role_s_event_type_waits_to_be_matched(desk):
    send(desk, calcom(desk, "CREATED", "a", FIRST, CUSTOMER))
    send(desk, calendly("created", "i", SECOND, CUSTOMER))

    assert [item.name for item in desk.ask(attention)] == [f"Carla Somebody {CUSTOMER}"] * 2
    assert not is_free(desk, FIRST) and not is_free(desk, SECOND)


def test_a_team_s_event_type_is_the_role_s_whoever_hosts_it(desk):
    desk.put_role(booking_url="https://cal.com/team/hiring-team/intro-call")

    send(desk, calcom(desk, "CREATED", "a", FIRST, CUSTOMER, team={"name": "Hiring Team"}))

    assert [item.action for item in desk.ask(attention)] == ["match_booking"]


def test_an_applicant_s_booking_is_kept_whatever_its_event_type(desk):
    (by_token, _, token), (by_address, address, _) = invited(desk), invited(desk)
    undecided = desk.row(desk.apply()).email

    send(
        desk,
        calcom(desk, "CREATED", "a", FIRST, CUSTOMER, token=token, type="other"),
        calendly("created", "i1", SECOND, address.upper(), name="Other"),
        calendly("created", "i2", THIRD, undecided, name="Other"),
    )

    assert booked_at(desk, by_token, by_address) == [FIRST, SECOND]
    assert [item.name for item in desk.ask(attention)] == [f"Carla Somebody {undecided}"]


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_what_seems_foreign_counts_once_the_event_with_the_token_arrives(desk, is_cancelled):
    for order in permutations(range(2 + is_cancelled)):
        id, _, token = invited(desk)
        old, new, own = f"{id}/1", f"{id}/2", {"address": CUSTOMER, "name": "30 Minute Meeting"}
        events = [
            calendly("created", old, FIRST, tracking={"utm_content": token}, **own),
            calendly("created", new, SECOND, old_invitee=old, **own),
            calendly("canceled", new, SECOND, **own),
        ]

        send(desk, *(events[place] for place in order * 2))

        assert booked_at(desk, id) == ["invited" if is_cancelled else SECOND], order


def test_a_foreign_meeting_that_was_stored_whole_loses_its_name_at_its_next_event(desk):
    times, person = (FIRST, FIRST + HALF_AN_HOUR), {"name": "Carla", "email": CUSTOMER}
    old = BookingFact(Source.CALENDLY, "i1", BookingStatus.CONFIRMED, *times, **person)
    desk.do(booking_events.record, old)

    send(desk, calendly("created", "i2", SECOND, CUSTOMER, "Sales demo", old_invitee="i1"))

    assert ("carla" in stored(desk), desk.ask(attention), is_free(desk, FIRST)) == (False, [], True)


@pytest.mark.parametrize("clue", ["calendar id", "token", "address"])
@pytest.mark.parametrize("answer", ["REJECTED", "CREATED"])
def test_a_move_that_awaits_the_host_ends_the_old_booking_at_once(desk, clue, answer):
    id, address, token = invited(desk)
    send(desk, calcom(desk, "CREATED", "a", THIRD, address, token=token))
    send(desk, calcom(desk, "RESCHEDULED", "b", FIRST, address, rescheduleUid="a"))
    clues = {"calendar id": {"iCalUID": "a@Cal.com", "iCalSequence": 2}, "token": {"token": token}}
    typed = address if clue == "address" else CUSTOMER
    request = calcom(desk, "REQUESTED", "c", SECOND, typed, **clues.get(clue, {}))

    send(desk, request)
    assert (booked_at(desk, id), is_free(desk, FIRST)) == (["invited"], True)
    assert desk.mails(id, "cancellation") == []
    send(desk, *[calcom(desk, answer, "c", SECOND, typed), request] * 2)

    assert booked_at(desk, id) == ["invited" if answer == "REJECTED" else SECOND]
    assert len(desk.mails(id, "cancellation")) == (answer == "REJECTED")
    assert (desk.get(id).flags, desk.ask(attention)) == ([], [])


def test_whoever_is_rejected_has_their_whole_time_to_choose_again(desk):
    id, address, token = invited(desk)
    send(desk, request := calcom(desk, "REQUESTED", "a", FIRST, address, token=token))
    deadline = desk.row(id).lapse_at
    desk.wait("1d")

    send(desk, calcom(desk, "REJECTED", "a", FIRST, address))

    assert desk.row(id).lapse_at >= deadline + timedelta(days=1)
    assert "choose another time" in desk.mails(id, "cancellation")[0].text
    send(desk, calcom(desk, "CREATED", "b", SECOND, address, token=token), request)
    assert booked_at(desk, id) == [SECOND]


def test_a_rejection_that_overtakes_its_request_still_ends_the_old_booking(desk):
    id, address, token = invited(desk)
    send(desk, calcom(desk, "CREATED", "a", FIRST, address, token=token))
    request = calcom(desk, "REQUESTED", "b", SECOND, address, iCalUID="a@Cal.com", iCalSequence=1)

    send(desk, calcom(desk, "REJECTED", "b", SECOND, address), request)

    assert (booked_at(desk, id), len(desk.mails(id, "cancellation"))) == (["invited"], 1)


@pytest.mark.parametrize(
    "other",
    [{"iCalUID": "b@Cal.com", "iCalSequence": 0}, {"type": "sales-demo", "iCalSequence": 1}],
    ids=["a second request", "a move of another meeting"],
)
def test_a_rejected_request_that_did_not_move_the_interview_leaves_it(desk, other):
    id, address, token = invited(desk)
    send(desk, calcom(desk, "CREATED", "a", FIRST, address, token=token))

    send(desk, calcom(desk, "REQUESTED", "b", SECOND, address, **other))
    send(desk, calcom(desk, "REJECTED", "b", SECOND, address))

    assert (booked_at(desk, id), desk.mails(id, "cancellation")) == ([FIRST], [])


@pytest.fixture
def seated(desk):
    """Two applicants in one slot: their ids, their addresses and their tokens."""
    ids, addresses, tokens = zip(invited(desk), invited(desk), strict=True)
    events = [
        seat(desk, "CREATED", "u", FIRST, *addresses[: n + 1], token=tokens[n]) for n in (0, 1)
    ]
    send(desk, *events * 2)
    assert booked_at(desk, *ids) == [FIRST, FIRST]
    return ids, addresses, tokens


def test_a_seat_is_cancelled_alone_and_can_be_taken_again(desk, seated):
    ids, (_, bo), (_, token) = seated

    send(desk, cancellation := seat(desk, "CANCELLED", "u", FIRST, bo))
    assert booked_at(desk, *ids) == [FIRST, "invited"]
    send(desk, seat(desk, "CREATED", "u", FIRST, bo, token=token), cancellation)

    assert booked_at(desk, *ids) == [FIRST, FIRST]
    assert [len(desk.mails(id, "confirmation")) for id in ids] == [1, 2]


def test_a_seat_moves_alone_and_can_move_back(desk, seated):
    ids, (ada, bo), (adas, _) = seated
    own = {"attendeeSeatId": "s2"}

    send(desk, away := seat(desk, "RESCHEDULED", "v", SECOND, bo, rescheduleUid="u", **own))
    assert booked_at(desk, *ids) == [FIRST, SECOND]
    back = seat(desk, "RESCHEDULED", "u", FIRST, bo, ada, rescheduleUid="v", token=adas, **own)
    send(desk, back, away, back)

    assert booked_at(desk, *ids) == [FIRST, FIRST]
    assert [len(desk.mails(id, "confirmation")) for id in ids] == [1, 3]
    assert desk.ask(attention) == []


def test_the_host_moves_joins_or_cancels_every_seat(desk, seated):
    ids, addresses, (token, _) = seated
    third, address, _ = invited(desk)
    send(desk, seat(desk, "CREATED", "v", THIRD, address))

    send(desk, seat(desk, "RESCHEDULED", "u", SECOND, *addresses, rescheduleUid="u", token=token))
    assert booked_at(desk, *ids) == [SECOND, SECOND]
    send(desk, seat(desk, "RESCHEDULED", "v", THIRD, address, *addresses, rescheduleUid="u"))
    assert booked_at(desk, *ids, third) == [THIRD] * 3
    assert len(desk.mails(third, "confirmation")) == 1
    send(desk, seat(desk, "CANCELLED", "v", THIRD, address, *addresses))

    assert (booked_at(desk, *ids, third), desk.ask(attention)) == (["invited"] * 3, [])


def test_a_seat_s_events_end_rightly_in_any_order(desk):
    for order in permutations(range(3)):
        id, _, token = invited(desk)
        old, new = f"{id}-1", f"{id}-2"
        events = [
            seat(desk, "CREATED", old, FIRST, CUSTOMER, token=token),
            seat(desk, "RESCHEDULED", new, SECOND, CUSTOMER, rescheduleUid=old),
            seat(desk, "CANCELLED", new, SECOND, CUSTOMER),
        ]

        send(desk, *(events[place] for place in order * 2))

        assert (booked_at(desk, id), desk.ask(attention)) == (["invited"], []), order


def test_the_first_seat_s_token_does_not_claim_a_seat_that_came_without_one(desk, seated):
    ids, _, (token, _) = seated

    send(desk, seat(desk, "CREATED", "u", FIRST, CUSTOMER, token=token))
    assert [item.action for item in desk.ask(attention)] == ["match_booking"]
    send(desk, seat(desk, "CANCELLED", "u", FIRST, CUSTOMER))

    assert (booked_at(desk, *ids), desk.ask(attention)) == ([FIRST, FIRST], [])


def test_erasing_one_seat_s_applicant_leaves_the_others_and_nothing_brings_them_back(desk, seated):
    (gone, stays), addresses, (token, _) = seated
    late, address, _ = invited(desk)
    desk.do(erasure.erase_application, gone, by="Rita")

    send(desk, seat(desk, "CREATED", "u", FIRST, address, token=token))
    send(desk, seat(desk, "RESCHEDULED", "u", SECOND, *addresses, address, rescheduleUid="u"))

    assert booked_at(desk, stays, late) == [SECOND, SECOND]
    assert addresses[0] not in stored(desk)


def test_a_seat_that_was_stored_under_the_shared_id_stays_its_applicant_s(desk):
    (first, ada, adas), (second, bo, bos) = invited(desk), invited(desk)
    send(desk, calcom(desk, "CREATED", "u", FIRST, ada, token=adas))

    send(desk, seat(desk, "CREATED", "u", FIRST, bo, token=bos))
    send(desk, seat(desk, "CANCELLED", "u", FIRST, ada))

    assert booked_at(desk, first, second) == ["invited", FIRST]


def test_an_erased_seat_that_was_stored_under_the_shared_id_does_not_come_back(desk):
    (gone, ada, adas), (stays, bo, bos) = invited(desk), invited(desk)
    send(desk, calcom(desk, "CREATED", "u", FIRST, ada, token=adas))
    desk.do(erasure.erase_application, gone, by="Rita")

    send(desk, seat(desk, "CREATED", "u", FIRST, bo, token=bos))
    send(desk, seat(desk, "RESCHEDULED", "u", SECOND, ada, bo, rescheduleUid="u"))

    assert (booked_at(desk, stays), ada in stored(desk)) == ([SECOND], False)


def test_a_booking_that_is_to_be_cancelled_is_not_confirmed_beside_an_offer(desk):
    id, address, token = invited(desk)
    offer(desk, id)
    desk.wait("15m")

    send(desk, calcom(desk, "CREATED", "late", desk.now + timedelta(days=2), address, token=token))

    assert "cancel_outside_booking" in desk.row(id).flags
    page = own_page(desk, id)
    assert "Accept the offer" in page.text and "Your interview is on" not in page.text
