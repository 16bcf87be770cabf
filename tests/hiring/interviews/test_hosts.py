"""What becomes of booked interviews when their host changes or leaves."""

import pytest

from shortlist.engine import reviewers
from shortlist.engine.errors import Invalid
from shortlist.hiring.interviews import leaving
from tests.hiring.interviews.rounds import (
    PAIRING,
    RITA,
    SAM,
    book,
    event_of,
    hold_the_interview,
    to,
    with_two_rounds,
)
from tests.support import people
from tests.support.visitor import Visitor


def test_a_move_after_a_change_of_host_takes_the_event_from_the_old_one(desk):
    with_two_rounds(desk)
    id = desk.apply(people.INVITE)
    book(desk, id)
    desk.put_role(interviews={"host": "Sam@Example.com"})

    book(desk, id, days=3)

    assert [event_of(mail)["status"] for mail in to(desk, RITA)] == ["CONFIRMED", "CANCELLED"]
    assert [event_of(mail)["status"] for mail in to(desk, SAM)] == ["CONFIRMED"]


def test_a_host_must_be_on_the_team_and_one_who_leaves_hands_over_to_the_rest(desk):
    with pytest.raises(Invalid) as refusal:
        desk.put_role(rounds=[PAIRING])
    assert refusal.value.fields == {
        "rounds[1].host": "No reviewer has the address sam@example.com. Add them first."
    }
    with_two_rounds(desk, host=SAM)
    id = desk.apply(people.INVITE)
    book(desk, id)

    rita = Visitor(desk.database).sign_in(desk.reviewer)
    assert "“Pairing”, with Sam Second." in rita.open(f"/app/applications/{id}").text

    asked = rita.open("/app/reviewers").follow("Remove")
    assert "They are to host" in asked.text
    page = asked.press("Remove them")
    desk.put_role(interviews={"host": SAM}, rounds=[PAIRING], title="Engineer")
    hold_the_interview(desk, id)

    assert "1 booked interview of theirs went to others" in page.text
    assert "Developer still names them as a host" in page.text
    assert [mail.kind for mail in to(desk, RITA)] == ["interview", "host_reminder", "scorecard"]
    assert "Sam Second was to host it" in to(desk, RITA)[0].text
    assert event_of(to(desk, RITA)[0])["dtstart"].dt == desk.get(id).booking.start
    assert desk.kinds(id).count("confirmation") == 1
    card = rita.open(f"/app/applications/{id}").text
    assert (
        "from Sam Second to everyone on the role" in card and "invites them to “Pairing”." in card
    )


@pytest.mark.both_engines
def test_a_host_who_loses_a_role_hands_its_interviews_to_the_new_host_if_free(desk):
    with_two_rounds(desk, host=SAM)
    desk.do(reviewers.add, "Kim Third", "kim@example.com")
    desk.put_role(slug="designer", interviews={"host": SAM})
    free, clashing, kims = (desk.apply(people.INVITE) for _ in range(3))
    kept = desk.apply(people.INVITE, role="designer")
    for id in (clashing, free, kept):
        book(desk, id)
    desk.put_role(interviews={"host": "kim@example.com"})
    assert book(desk, kims) == desk.get(clashing).booking.start

    _, said = desk.do(leaving.change, SAM, reviewers.Kind.INTERVIEWER, ["designer"])
    desk.settle()

    assert len(said) == 1 and said[0].startswith("2 booked interviews")
    now_with = [desk.get(id).interviews[0].host for id in (free, clashing, kept)]
    assert now_with == ["Kim Third", None, "Sam Second"]
    assert [len(to(desk, one, "interview")) for one in ("kim@example.com", RITA)] == [3, 1]
