"""A posting that no source will ever close still has an end, and is not called closed."""

from datetime import timedelta

import pytest

from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.search import keeping, sweeps
from tests.seeking.boards import Job, jobs

pytestmark = pytest.mark.long


def with_text_on_day(seeker, day):
    seeker.ahead = timedelta(days=day)
    seeker.wake_after(), seeker.do(sweeps.tidy_up)
    return {one.title for one in seeker.postings() if one.text}


@pytest.mark.both_engines
def test_text_is_dropped_30_days_after_any_source_last_listed_it(seeker):
    stays, leaves, returns = (Job(n, t) for n, t in enumerate(("Stays", "Leaves", "Returns"), 1))
    feed = seeker.source("feed", [stays, leaves, returns], "remoteok")
    seeker.start(feed, seeker.source("acme", [Job(4, "Removed")]))
    pasted = from_text(f"Pasted\n{Job(1).text}")
    id, _ = seeker.do(keeping.add_by_hand, pasted)
    seeker.start(seeker.source("feed", [stays], "remoteok")), seeker.sweep()
    assert len(with_text_on_day(seeker, 0)) == len(with_text_on_day(seeker, 29)) == 5
    seeker.source("feed", [stays, returns], "remoteok"), seeker.sweep()

    assert with_text_on_day(seeker, 31) == {"Stays", "Returns"}

    assert seeker.stages() == {"scored": 2, "passed_over": 3}
    for one in seeker.postings("passed_over"):
        assert "has listed it for 30 days" in one.reason and not one.requirements
    assert "It was dropped" in seeker.visitor().open(f"/app/postings/{id}").text
    seeker.do(keeping.add_by_hand, pasted), seeker.rest()
    seeker.source("feed", [stays, returns, leaves], "remoteok"), seeker.sweep()
    assert with_text_on_day(seeker, 32) == {"Stays", "Returns", "Leaves", "Pasted"}
    assert seeker.stages() == {"scored": 4, "passed_over": 1}


def test_a_posting_added_by_hand_keeps_its_text_while_a_source_lists_it(seeker):
    seeker.boards.publish("greenhouse", "acme", jobs(1))
    seeker.start()
    seeker.visitor().open("/app/add").press("Fetch", address="boards.greenhouse.io/acme/jobs/1")
    with_text_on_day(seeker, 0)

    seeker.start({"url": "boards.greenhouse.io/acme"})

    assert with_text_on_day(seeker, 31) == {"Python Developer"}
