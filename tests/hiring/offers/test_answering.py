"""An applicant answers an offer, and who may see it."""

import io
import zipfile

import pytest

from shortlist.engine.errors import Stale
from shortlist.hiring.admin.news import news
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.review import interventions, offers
from shortlist.hiring.review.tables import OfferAnswer
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.self_service import self_service
from tests.hiring.offers.steps import CONTRACT, MESSAGE, PAY, making, offer, own_page, statuses
from tests.hiring.team.conftest import Colleague
from tests.production.racing import overlap


def test_opening_the_page_and_the_file_decides_nothing(desk, ada):
    page = own_page(desk, ada)

    assert MESSAGE in page.text and PAY in page.text and "electronic signature" in page.text
    assert page.follow("Download").response.content == CONTRACT
    assert desk.get(ada).stage == "offered"


def test_accepting_hires_them_tells_the_team_once_and_offers_to_fill_the_role(desk, rita, ada):
    Colleague(desk, "Ivy", "interviewer", "developer")
    page = own_page(desk, ada)
    pages = [page.press("Accept"), page.press("Accept")]
    desk.wait("30d")

    assert all("You have accepted" in page.text for page in pages)
    assert (desk.get(ada).stage, desk.kinds(ada)[-1]) == ("hired", "offer")
    assert [mail.to for mail in desk.sent if mail.kind == "offer_answered"] == ["rita@example.com"]
    assert page.press("Decline").status == 409
    rita = rita.sign_in(desk.reviewer)
    assert "The role is filled" in rita.open(f"/app/applications/{ada}").follow("Fill the").text


def test_declining_ends_as_withdrawn_with_their_reason(desk, rita, ada):
    own_page(desk, ada).press("Decline", reason="The commute is too long.")
    desk.settle()

    assert (desk.get(ada).stage, desk.kinds(ada)[-1]) == ("withdrawn", "withdrawal")
    assert "The commute is too long." in rita.open(f"/app/applications/{ada}").text
    assert any(one.topic.one.startswith("An offer is declined") for one in desk.ask(news))


def test_an_answer_by_phone_names_the_offer_and_reopening_takes_it_back(desk, rita, ada):
    old = rita.open(f"/app/applications/{ada}")
    offer(desk, ada, pay="£64,000 a year")
    desk.wait("15m")
    refused = old.press("They accepted")
    assert (refused.status, desk.get(ada).stage) == (409, "offered")

    refused.press("They accepted")
    assert (desk.get(ada).stage, desk.get(ada).offer.answered_by) == ("hired", "Rita Reviewer")
    desk.do(interventions.reopen, ada, by="Rita Reviewer")
    assert (desk.get(ada).stage, statuses(desk, ada)) == ("offered", ["replaced", "open"])


def test_an_interviewer_sees_none_of_the_terms(desk, ada):
    file = Attached("Bonus.txt", b"A bonus")
    desk.do(messages.write, ada, "We could go to £63,000.", file, by="Rita Reviewer")
    desk.wait("15m")
    own_page(desk, ada).press("Decline", reason="I wanted £70,000.")
    desk.settle()
    ivy, card = Colleague(desk, "Ivy", "interviewer", "developer"), f"/applications/{ada}"
    paths = f"/app{card}", f"/api/v1{card}", f"/api/v1{card}/timeline", "/app/mail"
    paths += "/app/roles/developer", "/app/roles/developer/applications.csv"

    for path in paths:
        answer = ivy.send("GET", path)
        secrets = MESSAGE, "61,750", "63,000", "70,000", "Contract.pdf", "Bonus.txt"
        assert answer.status_code == 200
        assert [secret for secret in secrets if secret in answer.text] == [], path
    for id in desk.get(ada).offer.file.id, file.digest:
        assert ivy.send("GET", f"/app{card}/files/{id}").status_code == 404
    assert ivy.send("GET", f"/app{card}/offer").status_code == 403


@pytest.mark.both_engines
def test_it_is_exported_and_erased_with_the_rest(desk, ada):
    with zipfile.ZipFile(io.BytesIO(desk.ask(export.export_application, ada))) as archive:
        assert PAY in archive.read("data.json").decode()
        assert CONTRACT in [archive.read(name) for name in archive.namelist()]

    receipt = desk.do(erasure.erase_application, ada, by="Rita Reviewer")
    assert (receipt.rows["offer"], receipt.rows["attachment"]) == (1, 1)


def test_a_message_carries_a_file(desk, rita):
    id = desk.apply()
    page = rita.open(f"/app/applications/{id}")
    for name in "Task.zip", "Task.zip", "Task, corrected.zip":
        page.press("Send the message", message="Here is a task.", file=(name, name.encode()))
    desk.wait("15m")

    files = [next(mail.message.iter_attachments()) for mail in desk.mails(id, "message")]
    assert [file.get_content() for file in files] == [b"Task.zip", b"Task, corrected.zip"]
    assert rita.open(page.path).follow("Download Task.zip").response.content == b"Task.zip"


@pytest.mark.postgresql
@pytest.mark.parametrize("is_replaced", [True, False])
@pytest.mark.parametrize("accepts_first", [True, False])
def test_an_acceptance_that_meets_a_withdrawal_or_a_replacement_has_one_winner(
    desk, ada, is_replaced, accepts_first
):
    seen = desk.get(ada)

    def accept(tx):
        self_service.answer_offer(tx, ada, seen.offer.id, OfferAnswer.ACCEPTED)

    def withdraw(tx):
        offers.withdraw(tx, ada, by=desk.reviewer, revision=seen.revision)

    both = [accept, making(desk, ada) if is_replaced else withdraw]
    _, refusal = overlap(desk, *(both if accepts_first else reversed(both)))

    assert isinstance(refusal, Stale)
    lost = ["replaced", "open"] if is_replaced else ["withdrawn"]
    assert statuses(desk, ada) == (["accepted"] if accepts_first else lost)
