import base64
import io
import json
import zipfile

import pytest
from sqlmodel import delete

from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.replies_and_cvs.tables import TakenMessage
from shortlist.hiring.review.timeline import timeline
from shortlist.tables import every_table
from tests.hiring.mailbox.mails import actions, answer, cv, take, written
from tests.support import people


def everything_stored(desk):
    return desk.ask(
        lambda tx: repr([tx.connection().execute(t.select()).all() for t in every_table()])
    )


@pytest.mark.both_engines
def test_a_reply_waits_for_a_person_and_is_answered_in_the_same_conversation(desk, rita):
    id = desk.apply(people.INVITE)
    invite = desk.mails(id, "invite")[0]
    quoted = "".join(f"> {line}\n" for line in invite.text.splitlines())
    raw = answer(invite, f"I withdraw. <b>Or</b> is Friday free?\n\nAt 10:00 you wrote:\n{quoted}")

    assert [take(desk, raw).outcome for _ in range(2)] == ["reply", "already_taken"]
    desk.wait("10d")

    (reply,) = desk.ask(timeline, id).replies
    assert (reply.text, desk.get(id).stage) == ("I withdraw. <b>Or</b> is Friday free?", "invited")
    page = rita.open("/app/attention").follow("Read the reply")
    assert "<b>Or</b>" in page.text and "<b>Or" not in page.html
    page.press("Send the message", message="Friday is free.")
    desk.wait("20h")
    assert actions(desk) == [] and desk.get(id).stage == "invited"
    assert desk.mails(id, "message")[0].message["References"].count("@mail.example.org>") == 1
    desk.wait("2d")
    assert desk.get(id).stage == "lapsed"


def test_marking_as_read_leaves_a_reply_that_the_page_did_not_show(desk, rita):
    id = desk.apply()
    take(desk, answer(desk.mails(id)[0], "One"))
    page = rita.open(f"/app/applications/{id}")
    take(desk, answer(desk.mails(id)[0], "Two"))

    assert "changed since you looked" in page.press("Decline").text
    page.press("Mark as read")
    read = {reply.text: reply.read_by for reply in desk.ask(timeline, id).replies}
    assert read == {"One": "Rita Reviewer", "Two": None} and actions(desk) == ["read_reply"]


def test_a_reply_is_found_by_the_mail_that_it_answers_or_else_by_its_sender(desk, rita):
    id, other = desk.apply(), desk.apply()
    assert take(desk, written(desk.row(other).email.upper())).application_id == other
    assert take(desk, answer(desk.mails(id)[0], sender="work@example.net")).application_id == id
    assert "Not their address" in rita.open(f"/app/applications/{id}").text


def test_a_cv_in_a_reply_is_kept_beside_the_first_and_replaces_nothing(desk, rita):
    id = desk.apply()
    first = desk.row(id).cv_id
    take(desk, answer(desk.mails(id)[0], files={"new cv.txt": cv(), "code.zip": b"PK"}))
    page = rita.open(f"/app/applications/{id}")
    assert page.follow("Download new cv.txt").response.content == cv()
    assert "only in the mailbox: code.zip" in page.text and desk.row(id).cv_id == first


def test_no_incoming_message_is_ever_answered(desk):
    id = desk.apply()
    receipt = desk.mails(id)[0]
    robots = [answer(receipt, "Away", Auto_Submitted="auto-replied"), receipt.content]
    assert [take(desk, raw).outcome for raw in robots] == ["ignored", "ignored"]
    for number in range(3):
        take(desk, answer(receipt, f"A robot that does not say so, ticket {number}"))
        take(desk, written("robot@example.net", files={"cv.txt": cv(total=number)}))
    desk.wait("1d")
    assert desk.sent == [receipt]


def test_mail_that_does_not_concern_hiring_is_not_stored(desk):
    files = {"march.txt": b"Zebra Ltd\nbilling@zebra.example\nTotal 40"}
    taken = take(desk, written("billing@zebra.example", "Zebra invoice", "Zebra", files=files))
    assert taken.outcome == "ignored" and "zebra" not in everything_stored(desk).lower()


def test_a_message_that_cannot_be_parsed_shows_until_it_is_seen_to(desk, rita):
    assert take(desk, b"\0\1\2").outcome == "set_aside"
    page = rita.open("/app/attention")
    assert "A message that could not be read" in page.text
    page.press("Seen to")
    assert take(desk, b"\0\1\2").outcome == "already_taken" and actions(desk) == []


@pytest.mark.both_engines
def test_messages_both_ways_are_exported_and_erased_and_never_taken_again(desk, rita):
    id = desk.apply(email="grace@example.net")
    desk.put_role(slug="designer", title="Designer")
    reply = answer(desk.mails(id)[0], "Zebra question")
    mailed = written("grace@example.net", "Zebra letter", "Designer", files={"cv.txt": cv()})
    assert [take(desk, raw).outcome for raw in (reply, mailed)] == ["reply", "cv"]
    rita.open(f"/app/applications/{id}").press("Send the message", message="Zebra answer")

    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export.export_address, "grace@example.net")))
    said = json.dumps(json.loads(archive.read("data.json")))
    assert all(f"Zebra {what}" in said for what in ("question", "letter", "answer"))
    assert cv() in map(archive.read, archive.namelist())

    desk.do(erasure.erase_address, "grace@example.net", by="Rita Reviewer")
    # A restored backup would not know that they were taken.
    desk.do(lambda tx: tx.exec(delete(TakenMessage)))
    assert take(desk, mailed).outcome == "already_taken"
    assert "grace@" not in everything_stored(desk) and "Zebra" not in everything_stored(desk)


def test_a_strangers_subject_cannot_add_a_header_to_our_answer(desk, rita):
    id = desk.apply()
    inner = base64.b64encode(b"=?utf-8?q?Hi=0D=0ABcc:_spy@example.net?=").decode()
    take(desk, f"From: {desk.row(id).email}\nSubject: =?utf-8?b?{inner}?=\n\nHello".encode())
    rita.open(f"/app/applications/{id}").press("Send the message", message="Hello")
    desk.wait("1h")
    message = desk.mails(id, "message")[0].message
    assert message["Subject"] == "Re: =?utf-8?q?Hi=0D=0ABcc:_spy@example.net?="
    assert message["Bcc"] is None


def test_a_message_that_cannot_be_stored_is_set_aside_whole(desk, monkeypatch):
    id = desk.apply()
    monkeypatch.setattr("shortlist.hiring.applications.events.record", None)
    assert take(desk, answer(desk.mails(id)[0])).outcome == "set_aside"
    assert actions(desk) == ["read_in_mailbox"] and desk.get(id).flags == []
