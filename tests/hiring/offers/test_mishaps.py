"""An offer meets an undo, mail that fails, a corrected address or a change of plan."""

import pytest

from cli.reviewing import _show
from shortlist.engine.errors import Conflict
from shortlist.hiring.admin import restoring
from shortlist.hiring.applications import faults
from shortlist.hiring.intake import amendments
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.review import interventions, verdicts
from shortlist.hiring.review.attention import attention
from shortlist.hiring.self_service import self_service
from tests.hiring.interviews.rounds import book, interviewed
from tests.hiring.offers.steps import PAY, offer, own_page
from tests.hiring.team.conftest import Colleague
from tests.support import people
from tests.support.providers import NO_SUCH_ADDRESS, TRY_LATER
from tests.support.visitor import Visitor

BY, MORE = "Rita Reviewer", "£64,000 a year"


def replace(desk, id):
    offer(desk, id, pay=MORE)


def withdraw(desk, id):
    desk.decide(id, "decline")


def undo(desk, id):
    desk.do(verdicts.undo, id, by=desk.reviewer)


def refuse_mail(desk, id, reply):
    address = desk.row(id).email
    desk.on_send = lambda to: reply if to == address else None


@pytest.mark.parametrize("change", [replace, withdraw])
def test_reopening_takes_back_the_acceptance_whatever_was_undone_before_it(desk, ada, change):
    change(desk, ada)
    undo(desk, ada)
    own_page(desk, ada).press("Accept")
    desk.do(interventions.reopen, ada, by=BY)

    assert (desk.get(ada).stage, desk.get(ada).offer.status) == ("offered", "open")
    assert "You have accepted" in own_page(desk, ada).press("Accept").text


def test_a_corrected_address_gets_the_offer_that_stands_and_not_one_that_was_undone(desk, ada):
    refuse_mail(desk, ada, NO_SUCH_ADDRESS)
    replace(desk, ada)
    desk.wait("15m")
    undo(desk, ada)
    desk.do(amendments.correct_address, ada, "right@example.org", by=BY)
    desk.settle()

    [mail] = desk.mails(ada)
    assert PAY in mail.text and MORE not in mail.text


def test_an_address_that_is_corrected_in_the_undo_window_gets_a_link_that_works(desk):
    id = interviewed(desk)
    offer(desk, id)
    desk.do(amendments.correct_address, id, "right@example.org", by=BY)
    undo(desk, id)
    desk.settle()

    assert Visitor(desk.database).open(desk.mails(id)[0].link("status")).status == 200


def test_an_offer_that_waits_for_the_mail_server_goes_when_its_replacement_is_undone(desk):
    id = interviewed(desk)
    refuse_mail(desk, id, TRY_LATER)
    for change in offer, replace:
        change(desk, id)
        desk.wait("15m")
    undo(desk, id)
    refuse_mail(desk, id, None)
    desk.wait("1d")

    [mail] = desk.mails(id, "offer")
    assert PAY in mail.text


def test_a_replacement_that_is_undone_while_it_waits_for_the_mail_server_never_goes(desk, ada):
    refuse_mail(desk, ada, TRY_LATER)
    replace(desk, ada)
    desk.wait("15m")
    undo(desk, ada)
    refuse_mail(desk, ada, None)
    desk.wait("6d")

    assert [PAY in mail.text for mail in desk.mails(ada, "offer")] == [True]
    assert desk.kinds(ada)[-1] == "offer_reminder"


def test_the_reminder_of_a_replaced_offer_cannot_be_resent(desk, ada):
    refuse_mail(desk, ada, NO_SUCH_ADDRESS)
    desk.wait("6d")
    assert [item.action for item in desk.ask(attention)] == ["resend"]

    refuse_mail(desk, ada, None)
    replace(desk, ada)
    desk.wait("15m")
    assert desk.ask(attention) == []


def test_a_hire_while_an_offer_is_being_withdrawn_is_refused_with_the_way_forward(desk, ada):
    withdraw(desk, ada)
    with pytest.raises(Conflict, match="record their answer"):
        desk.decide(ada, "hire")

    assert desk.get(ada).stage == "declining"


@pytest.mark.parametrize("for_the_role", [True, False])
def test_someone_with_an_offer_is_told_that_their_interview_has_another_place(
    desk, rita, for_the_role
):
    id = desk.apply(people.INVITE)
    book(desk, id, days=3)
    offer(desk, id)
    desk.wait("15m")
    if for_the_role:
        desk.put_role(interviews={"place": "The annexe"})
    else:
        rita.open(f"/app/applications/{id}").press("Change it", place="The annexe")
    desk.settle()

    assert "The annexe" in desk.mails(id, "confirmation")[-1].text
    desk.wait("3d")
    for kind in "confirmation", "interview_reminder":
        assert "Move or cancel it" not in desk.mails(id, kind)[-1].text


def test_an_interviewer_does_not_read_the_paragraph_that_withdraws_an_offer(desk, rita, ada):
    rita.open(f"/app/applications/{ada}").press("Withdraw it", why="We cannot pay £61,750.")
    desk.wait("15m")
    ivy = Colleague(desk, "Ivy", "interviewer", "developer")

    assert desk.get(ada).verdicts[-1].paragraph == "We cannot pay £61,750."
    for path in f"/app/applications/{ada}", f"/api/v1/applications/{ada}":
        answer = ivy.send("GET", path)
        assert answer.status_code == 200 and "61,750" not in answer.text


@pytest.mark.parametrize("change", [replace, withdraw])
def test_their_page_does_not_give_away_an_offer_that_never_reached_them(desk, change):
    id = interviewed(desk)
    refuse_mail(desk, id, NO_SUCH_ADDRESS)
    offer(desk, id)
    desk.wait("15m")
    change(desk, id)

    page = own_page(desk, id)
    assert "We will be in touch" in page.text and "offer" not in page.text


def test_an_offer_that_was_captured_in_a_trial_is_sent_once_there_is_a_mail_server(desk):
    real = desk.database.settings
    desk.close()
    desk.connect(real.model_copy(update={"smtp_url": None}))
    id = desk.apply()
    for change in offer, replace:
        change(desk, id)
        desk.wait("15m")
    desk.close()
    desk.connect(real)
    desk.do(resending.send_captured, "developer", by=BY)
    desk.wait("7d")

    assert desk.kinds(id) == ["offer", "offer_reminder"]
    assert MORE in desk.mails(id, "offer")[0].text


def test_the_command_says_that_its_decline_withdraws_an_offer(desk, ada, capsys):
    withdraw(desk, ada)
    _show(desk.get(ada), as_json=False)

    assert "Their offer is withdrawn." in capsys.readouterr().out


def test_an_offer_that_may_have_gone_since_a_backup_is_left_to_a_person(desk):
    id, taken_at = desk.apply(), desk.now
    offer(desk, id)
    desk.outage("1d")
    desk.do(restoring.doubt_mail, taken_at, restoring.Later("The same installation"))
    desk.do(faults.resume, by=BY)
    desk.settle()

    assert desk.mails(id, "offer") == []
    assert [item.action for item in desk.ask(attention)] == ["resend"]
    assert "You have accepted" in own_page(desk, id).press("Accept").text


@pytest.mark.parametrize(("accepts", "said"), [(False, "no longer be accepted"), (True, "hired")])
def test_those_who_decide_hear_of_an_erased_offer_but_not_whose_it_was(desk, ada, accepts, said):
    Colleague(desk, "Ian", "interviewer", "developer")
    person = desk.get(ada)
    if accepts:
        own_page(desk, ada).press("Accept the offer")

    for id in (ada, desk.apply()):
        desk.do(self_service.erase, id)
    desk.settle()

    (mail,) = [mail for mail in desk.sent if mail.kind == "offer_off"]
    assert mail.to == people.REVIEWER[1] and said in mail.text
    assert not [word for word in (person.name, person.email, ada) if word in mail.text]


@pytest.mark.parametrize(
    ("button", "field"),
    [("Withdraw it", "why"), ("They declined", "their_reason")],
)
def test_words_for_an_offer_that_is_accepted_meanwhile_are_shown_again(
    desk, rita, ada, button, field
):
    page = rita.open(f"/app/applications/{ada}")
    own_page(desk, ada).press("Accept")

    refused = page.press(button, {field: "It fell through."})

    assert refused.status == 409 and "What you typed was not saved" in refused.text
    assert refused.html.count("It fell through.") == 1
