"""What an applicant is told on withdrawing, on applying again, and once invited."""

from shortlist.hiring.intake import applying
from shortlist.hiring.review import interventions
from tests.hiring.pages import scene
from tests.support import people


def test_a_withdrawal_is_confirmed_once_with_a_booking_or_without(desk, outsider):
    waiting, booked = desk.apply(), scene.booked(desk)

    for id in (waiting, booked, waiting):
        desk.do(interventions.withdraw, id, by="the applicant")
        desk.settle()

    assert desk.kinds(waiting) == ["receipt", "withdrawal"]
    assert desk.kinds(booked) == ["receipt", "invite", "confirmation", "cancellation"]
    assert all("is withdrawn" in desk.mails(id)[-1].text for id in (waiting, booked))


def test_an_import_that_was_never_contacted_gets_no_confirmation(desk):
    person = {"name": "Ben Roth", "email": "ben@example.org", "answers": {}}
    application, _ = desk.do(applying.apply, "developer", **person, cv=None, imported_by="Rita")

    desk.do(interventions.withdraw, application.id, by="Rita")
    desk.settle()

    assert desk.sent == []


def test_applying_again_after_withdrawing_is_not_told_that_the_first_stands(desk, outsider):
    id = desk.apply(email="ada@example.org")
    desk.do(interventions.withdraw, id, by="the applicant")
    desk.wait("1h")
    form = {"name": "Ada", "email": "ada@example.org", "answers.right_to_work": "Yes"}
    form |= {"answers.years": "5", "answers.salary": "50000"}

    page = outsider.open("/jobs/developer").press("Send", form, cv=("cv.txt", people.cv(9)))
    desk.settle()

    mail = desk.mails(id, "status_link")[0].text
    assert "Thank you for applying" in page.text and "application stands" not in page.text
    assert "Your first one was withdrawn" in mail and "still stands" not in mail
    assert "had another application" in outsider.open(scene.link(desk, "status", id)).text


def test_someone_who_is_invited_at_once_is_told_why_nothing_can_be_corrected(desk, outsider):
    desk.put_role(reply_to="jobs@example.com")

    page = outsider.open(scene.link(desk, "status", desk.apply(people.INVITE)))

    assert "can no longer be changed here. If something is wrong, write to jobs@" in page.text
