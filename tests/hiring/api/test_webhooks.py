"""Booking services' events, with their real signatures, repeated and in any order."""

import json
import time
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from shortlist.hiring.interviews import services
from tests.support import people
from tests.support.site import ok, sign, statuses

FIRST, MOVED = "2099-01-07T14:00:00Z", "2099-01-08T10:00:00Z"


class Calcom:
    def __init__(self, site):
        self.site = site

    def event(self, trigger, uid, start, token=None, email="other@example.net", **more):
        payload = {
            "uid": uid,
            "startTime": start,
            "endTime": start.replace(":00:00", ":30:00"),
            "attendees": [{"name": "Ada Test", "email": email, "timeZone": "Europe/London"}],
            **({"metadata": {"ref": token}} if token else {}),
        }
        return {"triggerEvent": f"BOOKING_{trigger}", "payload": payload | more}

    def book_and_move(self, key, token):
        return [
            self.event("CREATED", f"{key}-1", FIRST, token),
            self.event("RESCHEDULED", f"{key}-2", MOVED, rescheduleUid=f"{key}-1"),
        ]

    def cancel(self, key):
        return self.event("CANCELLED", f"{key}-2", "2099-01-08T11:00:00+01:00")

    def send(self, event):
        return self.site.webhook(event, "calcom", "X-Cal-Signature-256")


class Calendly:
    def __init__(self, site):
        self.site = site

    def event(self, what, uri, start, token=None, **more):
        payload = {
            "uri": f"https://api.calendly.com/invitees/{uri}",
            "email": "other@example.net",
            "tracking": {"utm_content": token},
            "scheduled_event": {"start_time": start, "end_time": start.replace(":00:00", ":30:00")},
        }
        return {"event": f"invitee.{what}", "payload": payload | more}

    def book_and_move(self, key, token):
        first = self.event("created", f"{key}-1", FIRST, token)
        return [
            first,
            self.event("canceled", f"{key}-1", FIRST, rescheduled=True),
            self.event("created", f"{key}-2", MOVED, old_invitee=first["payload"]["uri"]),
        ]

    def cancel(self, key):
        return self.event("canceled", f"{key}-2", MOVED)

    def send(self, event, age=0):
        body, stamp = json.dumps(event).encode(), int(time.time()) - age
        header = {"Calendly-Webhook-Signature": f"t={stamp},v1={sign(b'%d.%s' % (stamp, body))}"}
        return self.site.outsider.post("/webhooks/calendly", content=body, headers=header)


def invited(site):
    id = site.apply(people.INVITE)
    site.at(id, "invited")
    return id, site.booking_token(id)


def test_signatures_match_the_known_vectors():
    calcom = "7d14b2628c6debc1a00bf76a48b5d3b56834565b5dc0f62c5715dcf533f4bf19"
    calendly = "t=1800000000,v1=14417ad0ff4ece08dac4d242a89dc6b7ee68631e6231be02d7cd1759cadd9330"
    then, body = datetime.fromtimestamp(1_800_000_000, UTC), b'{"event":"invitee.created"}'

    assert services.is_signed("test-secret", b'{"triggerEvent":"PING"}', calcom)
    assert services.is_signed_by_calendly("test-secret", body, calendly, then, timedelta(0))


def test_an_unsigned_forged_or_old_event_changes_nothing(site):
    id, token = invited(site)
    event = {"token": token, "booking_id": "b", "start": FIRST, "end": MOVED}

    refused = [
        site.outsider.post("/webhooks/booking", json=event),
        site.outsider.post(
            "/webhooks/booking", json=event, headers={"X-Shortlist-Signature": sign(b"")}
        ),
        site.outsider.post(
            "/webhooks/calcom", json={}, headers={"X-Cal-Signature-256": "no-secret-provided"}
        ),
        Calendly(site).send(Calendly(site).book_and_move(id, token)[0], age=3600),
    ]

    assert [response.status_code for response in refused] == [401] * 4
    assert site.webhook(event | {"start": "soon"}).status_code == 422
    assert site.get(id)["stage"] == "invited"


def test_a_repeated_webhook_changes_nothing(site):
    id, _ = invited(site)
    site.book(id)
    before = site.at(id, "booked")

    site.book(id)

    assert site.get(id) == before


@pytest.mark.parametrize("service", [Calcom, Calendly])
@pytest.mark.long
def test_a_move_then_a_cancellation_end_rightly_in_any_order_and_when_repeated(site, service):
    service = service(site)
    for order in permutations(range(len(service.book_and_move("", "")))):
        id, token = invited(site)
        events = [service.book_and_move(id, token)[place] for place in order]
        for event in events * 2:
            ok(service.send(event))
        assert site.at(id, "booked")["booking"]["start"] == MOVED, order

        for event in [service.cancel(id), *events]:
            ok(service.send(event))
        assert site.at(id, "invited")["booking"] is None, order
    assert ok(site.api.get("/attention")) == []


@pytest.mark.parametrize("service", [Calcom, Calendly])
def test_a_cancellation_that_overtakes_its_booking_still_wins(site, service):
    service, (id, token) = service(site), invited(site)

    for event in [service.cancel(id), *reversed(service.book_and_move(id, token))]:
        ok(service.send(event))

    assert site.at(id, "invited")["booking"] is None


def test_a_request_that_awaits_the_host_is_not_confirmed_until_the_host_does(site):
    calcom, (id, token) = Calcom(site), invited(site)

    ok(calcom.send(calcom.event("REQUESTED", "r", FIRST, token, status="PENDING")))
    assert (site.get(id)["stage"], statuses(site.get(id), "confirmation")) == ("invited", [])

    ok(calcom.send(calcom.event("CREATED", "r", FIRST, metadata={"videoCallUrl": "x"})))
    assert site.at(id, "booked")["booking"]["start"] == FIRST


def test_a_booking_that_matches_nobody_is_kept_for_a_person_to_match(site):
    calcom, (id, _) = Calcom(site), invited(site)
    ok(calcom.send({"triggerEvent": "PING", "payload": {"attendees": [{"name": "John Doe"}]}}))
    ok(calcom.send({"triggerEvent": "MEETING_ENDED"}))

    ok(calcom.send(calcom.event("CREATED", "stray", FIRST)))

    (item,) = ok(site.api.get("/attention"))
    assert "other@example.net" in item["name"]
    ok(site.api.post(f"/bookings/{item['booking_id']}/match", json={"application_id": id}))
    ok(calcom.send(calcom.event("RESCHEDULED", "next", MOVED, rescheduleUid="stray")))
    assert site.at(id, "booked")["booking"]["start"] == MOVED


def test_declining_someone_booked_outside_says_that_the_booking_needs_cancelling(site):
    calcom, (id, token) = Calcom(site), invited(site)
    ok(calcom.send(calcom.event("CREATED", "c", FIRST, token)))

    site.decide(id, "decline")

    assert site.at(id, "declined")["flags"] == ["cancel_outside_booking"]
    ok(calcom.send(calcom.event("CANCELLED", "c", FIRST)))
    assert (site.get(id)["stage"], site.get(id)["flags"]) == ("declined", [])


def test_a_reviewer_can_record_a_booking_by_hand(site):
    id, _ = invited(site)

    site.act(id, "booking", start="2099-01-07T15:00:00+01:00")

    assert site.at(id, "booked")["booking"]["start"] == FIRST
