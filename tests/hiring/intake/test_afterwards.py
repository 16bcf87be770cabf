"""What becomes of an imported person before anyone releases the batch."""

from shortlist.cv.upload import Upload
from shortlist.hiring.intake import amendments
from shortlist.hiring.intake.importing import import_row
from shortlist.hiring.intake.sheet import Row
from shortlist.hiring.review import listing
from tests.support import people

MARIE = {"name": "Marie Roux", "email": "marie_r@example.org"}
CV = Upload("cv.txt", people.cv(people.INVITE))


def bring_in(desk):
    row = Row(number=2, cv="cv.txt", applied_at=None, answers=people.ANSWERS, **MARIE)
    desk.do(import_row, "developer", row, CV, by="Rita")
    desk.settle()
    (found,) = desk.ask(listing.search, "Roux", 10)
    return found.id


def test_applying_on_the_form_starts_her_promise_and_invites_nobody(desk):
    id = bring_in(desk)

    assert desk.apply(**MARIE, cv=CV) == id
    desk.wait("3d")

    assert (desk.get(id).stage, desk.kinds(id)) == ("review", ["receipt", "delay"])


def test_a_verdict_is_her_first_mail_and_so_links_to_her_status_page(desk):
    id = bring_in(desk)

    desk.decide(id, "decline")
    desk.wait("1h")

    (decline,) = desk.mails(id)
    assert "/status/" in decline.text


def test_the_same_sheet_does_not_bring_back_an_address_that_was_corrected(desk):
    id = bring_in(desk)

    desk.do(amendments.correct_address, id, "marie@example.org", by="Rita")

    assert bring_in(desk) == id
