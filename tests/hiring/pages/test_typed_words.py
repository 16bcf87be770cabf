"""What a reviewer types is not lost, and Enter in a field decides nothing."""

import pytest
from playwright.sync_api import expect

from shortlist.hiring.applications import rows
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.replies_and_cvs.tables import Note
from tests.hiring.intake.test_adding import PAGE, read_all, upload
from tests.support import browser, people
from tests.support.visitor import Visitor


def test_undoing_a_verdict_brings_back_its_paragraph_and_its_total(desk, rita):
    desk.apply()

    page = rita.open("/app").press("Decline", paragraph="Do try again.", total="9").press("Undo")

    assert (page.value("paragraph"), page.value("total")) == ("Do try again.", "9")


def test_the_paragraph_of_an_undone_decline_does_not_go_into_an_invite_unseen(desk, rita):
    id = desk.apply()
    undone = rita.open("/app").press("Decline", paragraph="Not this time.").press("Undo")

    asked = undone.press("Invite")

    assert "Check that it still fits" in asked.text and desk.get(id).stage == "review"
    asked.press("Invite")
    assert desk.get(id).stage == "inviting"
    assert desk.get(id).verdicts[-1].paragraph == "Not this time."


def test_a_paragraph_is_shown_again_when_a_colleague_has_decided_first(desk, rita):
    id = desk.apply()
    page = rita.open("/app")
    desk.decide(id, "decline")
    desk.wait("1h")

    refused = page.press("Invite", paragraph="We liked your talk.", note="Rang her.")

    assert refused.status == 409 and refused.value("note") == "Rang her."
    assert refused.text.count("What you typed was not saved") == 1
    assert "We liked your talk." in refused.text


def test_undoing_an_answer_leaves_unread_only_the_reply_that_it_answered(desk, rita):
    id = desk.apply()

    def reply(text):
        note = Note(key=text, message_id="", sender="ada1@example.org", subject="", text=text)
        desk.do(lambda tx: replies.keep(tx, rows.lock_application(tx, id), note, {}))
        return rita.open(f"/app/applications/{id}")

    reply("Hello.").press("Mark as read")
    reply("Any news?").press("Send the message", message="Soon.").press("Undo the message")

    unread = [one.note.text for one in desk.ask(replies.of, id) if one.read_at is None]
    assert unread == ["Any news?"] and "unread_reply" in desk.get(id).flags


@pytest.mark.long
def test_in_a_browser_a_note_keeps_a_draft_message_and_enter_sends_no_long_form(chromium, served):
    id = served.apply()
    upload(Visitor(served.database).sign_in(served.reviewer), {"cv.txt": people.cv(9)})
    read_all(served)
    tab = browser.new_tab(chromium, served.database.settings.public_url)
    browser.sign_in(tab, served.database, served.reviewer)

    tab.goto(f"/app/applications/{id}")
    tab.get_by_label("Write to them").fill("Could you start in March?")
    tab.get_by_text("Add a note").click()
    tab.get_by_label("Note", exact=True).fill("Rang her.")
    browser.press(tab, "Save the note")
    expect(tab.get_by_label("Write to them")).to_have_value("Could you start in March?")
    browser.press(tab, "Send the message")
    expect(tab.get_by_label("Write to them")).to_have_value("")

    for path, label in (("/app/new-role?like=developer", "Title"), (PAGE, "Name")):
        tab.goto(path)
        tab.evaluate("addEventListener('submit', (e) => e.preventDefault(window.sent = true))")
        tab.get_by_label(label, exact=True).first.press("Enter")
        assert not tab.evaluate("window.sent"), path
    assert tab.complaints == []
