"""Applicants of different roles, and one host's time."""

from datetime import timedelta

import pytest

from shortlist.engine.errors import Conflict
from shortlist.hiring.self_service import self_service
from tests.hiring.interviews.rounds import PAIRING, SAM, interviewed, slots, to, with_two_rounds
from tests.production.racing import overlap
from tests.support import people

pytestmark = [pytest.mark.long, pytest.mark.postgresql]


@pytest.mark.parametrize("hours_apart", [0, 3], ids=["one slot", "the day's only interview"])
def test_two_applicants_of_different_roles_who_race_for_one_host_get_one_booking(desk, hours_apart):
    with_two_rounds(desk)
    in_round_two = interviewed(desk)
    desk.decide(in_round_two, "advance")
    desk.wait("15m")
    limit = {"most_per_day": 1} if hours_apart else {}
    desk.put_role(slug="designer", interviews={"host": PAIRING["host"]} | limit)
    in_round_one = desk.apply(people.INVITE, role="designer")
    start = slots(desk, in_round_two)[0]
    other = start + timedelta(hours=hours_apart)
    assert other in slots(desk, in_round_one)

    _, lost = overlap(
        desk,
        lambda tx: self_service.book(tx, in_round_two, start),
        lambda tx: self_service.book(tx, in_round_one, other),
    )
    desk.settle()

    assert isinstance(lost, Conflict) and "no longer free" in str(lost)
    assert [desk.get(id).stage for id in (in_round_two, in_round_one)] == ["booked", "invited"]
    assert len(to(desk, SAM, "interview")) == 1
