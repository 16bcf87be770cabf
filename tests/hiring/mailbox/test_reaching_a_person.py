"""Only mail that is known to be automatic, or no concern of hiring, is ignored."""

import io
import zipfile
from urllib.parse import quote

import pytest

from shortlist.engine.reviewers import Kind
from shortlist.hiring.admin import news
from shortlist.hiring.privacy import export
from shortlist.hiring.review.attention import attention
from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.team import members
from tests.hiring.mailbox import formats
from tests.hiring.mailbox.formats import calendar_reply, file, mail, text
from tests.hiring.mailbox.mails import JOBS, actions, answer, cv, take, written
from tests.hiring.mailbox.test_mailed_cvs import waiting
from tests.hiring.mailbox.test_replies import everything_stored
from tests.support import people
from tests.support.visitor import Visitor

ADA, GRACE = "ada@example.org", "grace@example.net"
LINK = "https://files.example.net/Eq7"
GENERATED = {"Auto_Submitted": "auto-generated"}
FORWARD = f"As asked.\n\n---------- Forwarded message ---------\nFrom: {GRACE}\n\nGood luck."


def test_whatever_an_applicant_sends_waits_as_her_reply(desk):
    id, _ = desk.apply(email=ADA), desk.apply(email=GRACE)
    hers = [
        written(ADA, **GENERATED, X_MS_Exchange_Inbox_Rules_Loop=JOBS),
        written(JOBS, f"From: {ADA}\n\nHi", "FW: Hi", X_MS_Exchange_Inbox_Rules_Loop=JOBS),
        written(ADA, Precedence="bulk"),
        written(ADA, X_Apple_Action="MOVE_TO_FOLDER/INBOX"),
        written(ADA, subject="Out of office"),
        written("no-reply@files.example", "Ada shared a file", **GENERATED, Reply_To=ADA),
        written(ADA, FORWARD, "Fwd: Reference", files={"reference.txt": b"She is good."}),
    ]
    assert [take(desk, raw).application_id for raw in hers] == [id] * len(hers)
    assert actions(desk) == ["read_reply"]


def test_her_out_of_office_answer_is_ignored_in_any_language(desk):
    desk.apply(email=ADA)
    passed_on = {"Resent_From": JOBS, "X_MS_Exchange_Inbox_Rules_Loop": JOBS}
    away = [
        written(ADA, subject="Automaattinen vastaus", X_MS_Exchange_Inbox_Rules_Loop=ADA),
        written(ADA, subject="Poissa", Auto_Submitted="auto-replied", **passed_on),
        written(ADA, subject="Automatic reply: Developer", **GENERATED, **passed_on),
        written(ADA, subject="Out of office: Developer", **GENERATED),
        written(ADA, subject="Fuori sede", X_Apple_Action="VACATION"),
    ]
    assert {take(desk, raw).outcome for raw in away} == {"ignored"}


def test_answers_in_the_history_can_be_unfolded_but_her_private_link_cannot(desk, rita):
    id = desk.apply(people.INVITE)
    invite = desk.mails(id, "invite")[0]
    link = invite.link("book")
    history = f"From: {JOBS}\nSent: Monday\nSubject: Hi\n\nNotice? Six weeks.\n{link}\n"
    take(desk, answer(invite, f"See below.\n\n{history}https://scan.example/?u={quote(link, '')}"))

    (reply,) = desk.ask(timeline, id).replies
    assert reply.text == "See below." and reply.history.startswith(history)
    assert "Six weeks." in rita.open(f"/app/applications/{id}").html.partition("Quoted history")[2]
    ivy, _ = desk.do(members.add, "Ivy Guest", "ivy@example.com", Kind.INTERVIEWER, ["developer"])
    page = Visitor(desk.database).sign_in(ivy).open(f"/app/applications/{id}")
    assert "Six weeks." in page.html and link.rpartition(".")[2] not in page.html


def test_a_calendars_answer_waits_unless_it_only_accepts(desk):
    id = desk.apply(people.INVITE, email=ADA)
    accepted = mail(ADA, text("Ada has accepted."), calendar_reply("ACCEPTED", "COMMENT:\\n"))
    assert take(desk, accepted).outcome == "ignored"
    for part in (
        calendar_reply("DECLINED"),
        calendar_reply("ACCEPTED", "COMMENT:Is there a lift?"),
        calendar_reply("TENTATIVE", method="COUNTER"),
    ):
        take(desk, mail(ADA, part, **GENERATED))
    take(desk, mail("host@example.com", calendar_reply("TENTATIVE", uid=f"{id}-2@shortlist")))

    assert {reply.text for reply in desk.ask(timeline, id).replies} == {
        "[Their calendar declined the invitation.]",
        "[Their calendar accepted the invitation.]\nIs there a lift?",
        "[Their calendar proposes another time: Thursday 7 January 2027 at 14:00 UTC.]",
        "[Their calendar answered maybe to the invitation.]",
    }
    assert (actions(desk), desk.get(id).stage) == (["read_reply"], "invited")


def test_a_cv_waits_to_be_confirmed_however_it_is_packed(desk):
    def applying(number, part):
        return mail(f"{number}@example.net", text("I am applying for the job."), part)

    mails = [
        applying(1, formats.winmail({"cv.txt": cv(total=1)})),
        applying(2, file(cv(total=9), "Grace CV", "text/plain")),
        applying(3, file(written(GRACE, files={"cv.txt": cv(total=20)}), "saved.eml")),
        applying(4, file(b"A photo", "IMG_1.png", "image/png", cid="1@a")),
    ]
    assert [take(desk, raw).outcome for raw in mails] == ["cv"] * 4
    assert actions(desk) == ["confirm_cvs"] and len(waiting(desk)) == 4


def test_the_words_that_come_with_a_second_copy_of_a_cv_are_kept(desk):
    for words in ("Here it is.", "Again, and I can start now."):
        take(desk, written(GRACE, words, files={"cv.txt": cv()}))
    (one,) = waiting(desk)
    assert "Here it is." in one.note.text and "I can start now." in one.note.text


def test_a_strangers_mail_is_pointed_out_if_it_may_be_about_hiring(desk):
    newsletter = {"List_Unsubscribe": "<https://news.example>"}
    outcomes = {
        written("1@example.net", f"My CV: {LINK}"): "set_aside",
        written("2@example.net", "Do you still want a developer?"): "set_aside",
        written("3@example.net", "Ich möchte mich bewerben."): "set_aside",
        written("4@example.net", to="jobs+developer@example.com"): "set_aside",
        mail("5@example.net", file(b"0", "smime.p7m", "application/pkcs7-mime")): "set_aside",
        written(
            "no-reply@board.example", LINK, "Application for Developer", **GENERATED
        ): "set_aside",
        written("1@example.net", "And my number is 0123."): "set_aside",
        written("news@example.net", "Ten tips for a job interview", **newsletter): "ignored",
        written("shop@example.net", "Your parcel is on its way."): "ignored",
    }
    assert [take(desk, raw).outcome for raw in outcomes] == list(outcomes.values())
    assert actions(desk) == ["read_in_mailbox"] * 7


@pytest.mark.both_engines
def test_an_application_with_a_link_for_a_cv_is_shown_until_it_is_seen_to(desk, rita):
    take(desk, written(GRACE, f"My CV: {LINK}", "Developer"))
    (item,) = desk.ask(attention, "developer")
    assert GRACE not in item.name + item.why + repr(
        desk.ask(lambda tx: list(news._needing_attention(tx, {})))
    )
    assert LINK not in rita.open("/app/roles/developer/add").html

    page = rita.open("/app/attention")
    assert GRACE in page.text and LINK in page.text
    page.press("Seen to")
    assert actions(desk) == [] and GRACE not in everything_stored(desk)


def test_a_mail_that_waits_is_exported_and_erased_with_its_senders_data(desk, rita):
    take(desk, written(GRACE, f"My CV: {LINK}", "Developer"))
    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export.export_address, GRACE)))
    assert LINK in archive.read("data.json").decode()
    found = rita.open("/app/privacy").press("Find", email=GRACE)
    assert "1 message waiting" in found.text
    found.press("Erase it all")
    assert actions(desk) == [] and LINK not in everything_stored(desk)
