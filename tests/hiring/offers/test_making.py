"""A reviewer makes, extends, replaces and withdraws an offer."""

from datetime import timedelta

import pytest

from shortlist.engine.durations import Duration
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.attention import attention
from tests.hiring.interviews.rounds import book, interviewed
from tests.hiring.offers.steps import CONTRACT, MESSAGE, PAY, offer, own_page, statuses
from tests.hiring.team.conftest import Colleague
from tests.support import people


def test_it_goes_once_after_the_undo_window_with_its_terms_and_its_file(desk, rita):
    id = interviewed(desk)
    form = rita.open(f"/app/applications/{id}").follow("Offer")
    terms = {"message": MESSAGE, "pay": PAY, "start_date": "2027-03-01"}
    page = form.press("Send the offer", terms, file=("Contract.pdf", CONTRACT))
    again = form.press("Send the offer", terms, file=("Contract.pdf", CONTRACT))

    assert "The offer goes in 15 minutes." in page.text
    assert again.status == 409
    desk.wait("14m")
    assert desk.mails(id, "offer") == [] and PAY not in own_page(desk, id).text

    desk.wait("1m")
    [mail] = desk.mails(id, "offer")
    assert desk.get(id).stage == "offered"
    assert all(words in mail.text for words in (MESSAGE, PAY, "1 March 2027", "at 17:00"))
    [file] = mail.message.iter_attachments()
    assert (file.get_filename(), file.get_content()) == ("Contract.pdf", CONTRACT)


def test_a_message_and_a_deadline_are_enough(desk, rita):
    id = desk.apply()
    rita.open(f"/app/applications/{id}/offer").press("Send the offer", message=MESSAGE)
    desk.wait("15m")

    assert "Pay" not in desk.mails(id, "offer")[0].text + own_page(desk, id).text


def test_an_undo_sends_nothing_and_the_form_keeps_the_terms(desk, rita):
    id = interviewed(desk)
    offer(desk, id)
    page = rita.open(f"/app/applications/{id}").press("Undo")
    desk.wait("1h")

    assert (desk.get(id).stage, statuses(desk, id)) == ("booked", ["undone"])
    assert desk.mails(id, "offer") == []
    form = page.follow("Offer")
    assert (form.value("message"), form.value("pay")) == (MESSAGE, PAY)
    assert "Choose the file again" in form.press("Send the offer").text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"message": " "}, "Write the offer’s message."),
        ({"answer_by": "2027-01-04T10:10"}, "when it goes"),
        ({"answer_by": "2029-01-04T10:10"}, "Check the year."),
        ({"start_date": "2026-01-04"}, "That day has passed."),
        ({"file": ("Contract.pdf", b"PK a Word file")}, "This is not a PDF."),
        ({"file": ("Contract.pdf", CONTRACT + bytes(5 * 2**20))}, "over 5 MB"),
    ],
)
def test_bad_terms_are_refused_with_the_cause_and_nothing_typed_is_lost(desk, rita, typed, cause):
    id = desk.apply()
    form = rita.open(f"/app/applications/{id}/offer")
    page = form.press("Send the offer", {"message": MESSAGE, "pay": PAY} | typed)

    assert cause in page.text and page.value("pay") == PAY
    assert (desk.get(id).stage, statuses(desk, id)) == ("review", [])


def test_the_api_takes_json_or_a_form_with_a_file(desk):
    sam, ids = Colleague(desk, "Sam", "reviewer", "developer"), [desk.apply(), desk.apply()]
    terms = {"revision": 2, "message": MESSAGE, "answer_by": "2027-01-11T17:00:00+01:00"}
    plain = sam.send("POST", f"/api/v1/applications/{ids[0]}/offer", terms | {"pay": 61750})
    with_file = sam.http.post(
        f"/api/v1/applications/{ids[1]}/offer",
        data=terms | {"start_date": ""},
        files={"file": ("Contract.pdf", CONTRACT)},
        headers={"Authorization": f"Bearer {sam.token}"},
    )

    assert (plain.status_code, plain.json()["offers"][0]["pay"]) == (202, "61750")
    file = with_file.json()["offers"][0]["file"]
    assert sam.send("GET", f"/api/v1/applications/{ids[1]}/files/{file['id']}").content == CONTRACT
    vague = terms | {"answer_by": "2027-01-11T17:00"}
    refused = sam.send("POST", f"/api/v1/applications/{ids[0]}/offer", vague)
    assert (refused.status_code, list(refused.json()["errors"])) == (422, ["answer_by"])
    verdict = {"decision": "offer", "revision": 2}
    assert (
        sam.send("POST", f"/api/v1/applications/{desk.apply()}/verdict", verdict).status_code == 422
    )


def test_silence_brings_one_reminder_and_then_needs_attention(desk, ada):
    deadline = desk.get(ada).next_deadline
    desk.wait("6d")
    assert desk.ask(attention) == []
    desk.wait("30d")

    assert [mail.at for mail in desk.mails(ada, "offer_reminder")] == [deadline - timedelta(days=1)]
    assert desk.kinds(ada)[-2:] == ["offer", "offer_reminder"]
    assert desk.get(ada).stage == "offered"
    assert [item.application_id for item in desk.ask(attention)] == [ada]


def test_an_extension_ends_the_need_for_attention_and_brings_its_own_reminder(desk, ada):
    desk.wait("8d")
    desk.do(interventions.extend, ada, Duration("3d"), by="Rita Reviewer")

    assert desk.ask(attention) == []
    assert desk.get(ada).next_deadline == desk.now + timedelta(days=3)
    desk.wait("3d")
    assert len(desk.mails(ada, "offer_reminder")) == 2


def test_a_replacement_stops_the_first_offer_at_once(desk, ada):
    first = own_page(desk, ada)
    offer(desk, ada, pay="£64,000 a year")
    meanwhile = first.press("Accept")
    desk.wait("15m")
    afterwards = first.press("Accept")

    assert (meanwhile.status, afterwards.status) == (409, 409)
    assert "£64,000" not in meanwhile.text and "£64,000" in afterwards.text
    assert "replaces" in desk.mails(ada, "offer")[1].text
    afterwards.press("Accept")
    assert statuses(desk, ada) == ["replaced", "accepted"]


def test_a_withdrawn_offer_cannot_be_accepted_and_its_mail_says_so(desk, rita, ada):
    page = own_page(desk, ada)
    rita.open(f"/app/applications/{ada}").press("Withdraw it", why="Our funding fell through.")

    assert page.press("Accept").status == 409
    desk.wait("30d")
    assert desk.kinds(ada)[-2:] == ["offer", "decline"]
    assert "withdraw our offer" in desk.mails(ada, "decline")[0].text
    assert "Our funding fell through." in desk.mails(ada, "decline")[0].text
    assert (desk.get(ada).stage, statuses(desk, ada)) == ("declined", ["withdrawn"])


@pytest.mark.parametrize("change", [offer, lambda desk, id: desk.decide(id, "decline")])
def test_an_undone_replacement_or_withdrawal_leaves_the_offer_as_it_was(desk, ada, change):
    page = own_page(desk, ada)
    change(desk, ada)
    desk.do(verdicts.undo, ada, by=desk.reviewer)
    desk.wait("6d")

    assert desk.kinds(ada)[-2:] == ["offer", "offer_reminder"]
    assert page.press("Accept").status == 200


def test_an_offer_whose_mail_failed_is_not_shown_or_reminded_of_until_it_is_resent(desk, rita):
    id = interviewed(desk)
    offer(desk, id)
    desk.on_send = lambda to: "550 No such user" if to == desk.row(id).email else None
    desk.wait("156h")
    assert PAY not in own_page(desk, id).text and desk.mails(id, "offer_reminder") == []

    desk.on_send = lambda to: None
    rita.open("/app/attention").press("Resend")
    desk.settle()
    assert len(desk.mails(id, "offer")) == 1 and PAY in own_page(desk, id).text


def test_an_interview_that_is_moved_in_the_undo_window_does_not_lose_the_offer(desk):
    id = desk.apply(people.INVITE)
    book(desk, id)
    offer(desk, id)
    start = book(desk, id, days=3)
    desk.wait("15m")

    shown = desk.get(id)
    assert (shown.stage, shown.booking.start, shown.flags) == ("offered", start, [])
    assert (statuses(desk, id), len(desk.mails(id, "offer"))) == (["open"], 1)


def test_filling_the_role_leaves_an_open_offer_alone_unless_it_is_ticked(desk, rita, ada):
    other, owner = desk.apply(), Colleague(desk, "Olga", "owner")
    listed = owner.send("POST", "/api/v1/roles/developer/fill?dry_run=true").json()["items"]
    rita.open("/app/roles/developer/fill").press("Close the role")

    assert [one["id"] for one in listed] == [other]
    assert [desk.get(id).stage for id in (ada, other)] == ["offered", "declining"]
    rita.open("/app/roles/developer/fill").press("Close the role", {f"tick.{ada}": "on"})
    assert statuses(desk, ada) == ["withdrawn"]


def test_whoever_comes_second_with_an_offer_keeps_their_words(desk, rita):
    id = desk.apply()
    form = rita.open(f"/app/applications/{id}/offer")
    offer(desk, id)

    refused = form.press("Send the offer", message="A long letter.")

    assert refused.status == 409 and "A long letter." in refused.html
