import pytest

from shortlist.engine.errors import Invalid
from shortlist.hiring.intake import amendments
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.review import interventions
from tests.support import people
from tests.support.providers import (
    NO_SUCH_ADDRESS,
)


def write(desk, id, text):
    return desk.do(messages.write, id, text, by="Rita Reviewer")[0]


def test_a_message_goes_once_after_the_undo_window_under_the_reviewers_name(desk, rita):
    id = desk.apply()
    page = rita.open(f"/app/applications/{id}")
    words = "Could you <b>start</b> in {{ March }}?"
    assert "goes in 15 minutes" in page.press("Send the message", message=words).text
    assert "does not go twice" in page.press("Send the message", message=words).text

    desk.wait("14m")
    assert desk.kinds(id) == ["receipt"]
    desk.wait("2m")

    receipt, message = desk.mails(id)
    assert message.kind == "message" and message.text.startswith(f"{words}\n\nRita Reviewer\n")
    assert "<b>" not in message.html and message.message["Auto-Submitted"] is None
    assert message.message["Subject"] == f"Re: {receipt.message['Subject']}"


def test_an_undone_message_never_goes_and_its_words_return_to_the_box(desk, rita):
    id = desk.apply()
    page = rita.open(f"/app/applications/{id}").press("Send the message", message="Too soon")
    assert page.press("Undo the message").value("message") == "Too soon"
    desk.wait("1h")
    assert desk.kinds(id) == ["receipt"]


def test_a_message_that_has_gone_cannot_be_undone(desk, rita):
    id = desk.apply()
    page = rita.open(f"/app/applications/{id}").press("Send the message", message="Hello")
    desk.wait("1h")
    assert "too late" in page.press("Undo the message").text


def test_a_waiting_message_neither_replaces_another_nor_holds_up_other_mail(desk):
    id = desk.apply()
    desk.decide(id, "invite")
    desk.wait("10m")
    write(desk, id, "One")
    write(desk, id, "Two")
    desk.wait("6m")
    assert desk.kinds(id) == ["receipt", "invite"]
    desk.wait("10m")
    assert [mail.text[:3] for mail in desk.mails(id, "message")] == ["One", "Two"]


def test_a_corrected_address_gets_the_messages_that_failed_or_still_wait(desk):
    id = desk.apply()
    desk.on_send = lambda _: NO_SUCH_ADDRESS
    write(desk, id, "One")
    desk.wait("1h")
    desk.on_send = lambda _: None
    write(desk, id, "Two")
    desk.do(amendments.correct_address, id, "right@example.org", by="Rita Reviewer")
    desk.wait("1h")
    assert [mail.text[:3] for mail in desk.mails(id, "message")] == ["One", "Two"]
    assert desk.mails(id)[0].message["References"] is None


def test_each_mail_to_a_person_names_the_earlier_ones(desk):
    id, other = desk.apply(people.INVITE), desk.apply()
    desk.wait("25h")
    receipt, invite, reminder = (mail.message for mail in desk.mails(id))
    assert reminder["References"].split() == [receipt["Message-ID"], invite["Message-ID"]]
    assert reminder["In-Reply-To"] == invite["Message-ID"]
    assert desk.mails(other)[0].message["References"] is None


@pytest.mark.parametrize("verdict", ["Invite", "Decline"])
def test_a_personal_paragraph_is_mailed_and_a_note_is_not(desk, rita, verdict):
    id = desk.apply()
    rita.open(f"/app/applications/{id}").press(verdict, paragraph="I liked it.", note="Private")
    desk.wait("1h")
    (mail,) = desk.mails(id, verdict.lower())
    assert "\n\nI liked it.\n\n" in mail.text and "Private" not in mail.text


def test_a_paragraph_that_no_mail_would_carry_is_refused(desk):
    with pytest.raises(Invalid, match="No mail goes with a hire"):
        desk.decide(desk.apply(), "hire", paragraph="Welcome")


def test_someone_who_withdrew_can_still_be_written_to(desk):
    id = desk.apply()
    desk.do(interventions.withdraw, id, by="Rita Reviewer")
    write(desk, id, "Sorry to see you go.")
    desk.wait("1h")
    assert desk.kinds(id) == ["receipt", "withdrawal", "message"]
