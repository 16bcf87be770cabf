"""Notes, the next date, employers' replies, and the page for an interview."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest
from sqlmodel import select

from shortlist.engine import outages
from shortlist.engine.faults import MAILBOX
from shortlist.engine.mail.tables import Mail
from shortlist.seeking.pursuits import deciding, notes, replies, restoring, sheet, tracking, views
from shortlist.seeking.pursuits.reply_reading import suggestion
from shortlist.seeking.pursuits.tracking import OutsideApplication
from tests.hiring.mailbox.dovecot import Dovecot
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import by_mail
from tests.support.waiting import until

INVITE = (
    "Hello Ada,\n\nThank you for your application. We would like to invite you to\nan interview."
)
RECEIPT = "Thank you for applying. If you are not selected, we will not contact you."


def mail(sender, subject, text, **headers):
    message = EmailMessage()
    for name, value in {"From": sender, "To": "ada@example.org", "Subject": subject}.items():
        message[name] = value
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(text)
    return bytes(message)


def applied(ada, company="Harbour Tools Ltd", title="Python Developer"):
    return ada.do(tracking.record, OutsideApplication(company=company, title=title))[0]


def arrives(ada, *parts, **headers):
    replies.take(ada.database, mail(*parts, **headers), datetime.now(UTC))


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        (INVITE, "interview"),
        ("Are you free for a short call on Tuesday, if that suits?", "interview"),
        (RECEIPT, "confirmed"),
        (
            "We have received your application. We will arrange an interview if your CV suits.",
            "confirmed",
        ),
        (
            "Thanks for your interview. We won’t be moving forward with your application.",
            "rejected",
        ),
        ("We have decided to move forward with other candidates.", "rejected"),
        ("We are unable to offer you an interview.", "rejected"),
        ("We are delighted to offer you the position of Developer.", "offer"),
        ("We are pleased to offer you an interview for the role.", "interview"),
        ("Could you send us your references?", None),
    ],
)
def test_a_replys_words_suggest_a_stage(text, stage):
    assert suggestion(text)[0] == stage


def test_only_mail_from_the_employers_side_about_the_job_is_kept(ada):
    ada.start()
    id = applied(ada)
    for other in [
        ("Mum <mum@example.net>", "Harbour Tools", "How was your interview for Python Developer?"),
        ("jobs@alerts.example", "Python Developer at Harbour Tools", "See your application."),
        ("shop@harbourtools.example", "Your order", "Your spanners are on their way."),
        ("cards@harbourtools.example", "Your application", "Your application for credit passed."),
        ("cards@harbourtools.example", "Your card", "We have received your application."),
        ("loans@harbourtools.example", "Your loan", "We regret to inform you that we cannot lend."),
        ("news@harbourtools.example", "Our webinar", "Book a call with sales."),
        ("pay@myworkday.com", "Your payslip", "Staff get a tenth off at Harbour Tools."),
        ("jobs@harbourtools.example", "New jobs for you", "Python Developer, and more."),
        ("harbourtools@example.net", "Python Developer", INVITE),
        ("no-reply@us.greenhouse-mail.io", "Your application to Quay", RECEIPT),
        ("Ada <ada@example.org>", "Harbour Tools: Python Developer", INVITE),
    ]:
        arrives(ada, *other)
        assert ada.card(id).pursuit.replies == [], other
    replies.take(ada.database, b"\0 no mail", datetime.now(UTC))

    for _ in range(2):
        arrives(ada, "no-reply@us.greenhouse-mail.io", "Applying to Harbour Tools", RECEIPT)
    arrives(
        ada, "sam@harbour-tools.example", "Python Developer", INVITE, Message_ID="<1@a.example>"
    )
    arrives(ada, "kim@agency.example", "Parking", "Use gate 2.", In_Reply_To="<1@a.example>")

    card = ada.card(id)
    assert [one.suggests for one in card.pursuit.replies] == [None, "interview", "confirmed"]
    assert card.stage == "submitted" and not ada.model.requests


def test_mail_whose_subject_is_an_adverts_is_no_reply(ada):
    ada.start()
    id, known = applied(ada), "jobs@harbourtools.example"
    ada.do(notes.keep, id, {"contact": known})
    for advert in [
        (known, "We're hiring!", "We need a Python Developer. Tell your friends."),
        (known, "June's newsletter", "Meet Kim, a Python Developer."),
        (known, "New jobs for you", "Because you applied for Python Developer."),
    ]:
        arrives(ada, *advert)
        assert ada.card(id).pursuit.replies == [], advert


@pytest.mark.parametrize(
    ("footer", "headers"),
    [
        ("", {}),
        ("\n\nView in your browser | Unsubscribe", {}),
        ("", {"List_Unsubscribe": "<https://a.example/u>", "Precedence": "bulk"}),
        ("", {"Auto_Submitted": "auto-generated"}),
    ],
)
def test_a_reply_is_kept_though_it_is_marked_as_bulk_or_has_an_adverts_words(ada, footer, headers):
    ada.start()
    id, known = applied(ada), "kim@agency.example"
    ada.do(notes.keep, id, {"contact": known})
    sam, system = "sam@harbourtools.example", "no-reply@us.greenhouse-mail.io"
    real = [
        (sam, "Python Developer", RECEIPT),
        (sam, "Next steps", "Are you free for a call on Tuesday?"),
        (sam, "Good news", "We are delighted to offer you the position."),
        (sam, "Python Developer: a task", "You have a week."),
        (sam, "Python Developer, an update", "We chose someone else. Look out for new jobs."),
        (sam, "Tips for your interview", "Bring a laptop."),
        (sam, "We're hiring fast", INVITE),
        (system, "An update from Harbour Tools", "We will move forward with other candidates."),
        (system, "Harbour Tools", "Please complete this exercise by Friday."),
        (known, "Tuesday", "Can you do ten?"),
        (known, "Automatic reply", "I am away until Monday."),
        (known, "Your application: Newsletter Editor", "Could you ring me?"),
        (known, "Re: Newsletter Editor", "Could you ring me?\n\nWe are hiring!"),
    ]
    for sender, subject, text in real:
        arrives(ada, sender, subject, text + footer, **headers)
    assert [one.subject for one in ada.card(id).pursuit.replies] == [one[1] for one in real[::-1]]


def test_a_word_of_the_jobs_title_does_not_make_a_reply_an_advert(ada):
    ada.start()
    id = applied(ada, title="Newsletter Editor")

    arrives(ada, "sam@harbourtools.example", "Newsletter Editor", "Please send some samples.")

    assert [one.subject for one in ada.card(id).pursuit.replies] == ["Newsletter Editor"]


def test_a_pasted_reply_is_shown_again_if_its_card_no_longer_takes_one(ada):
    [id] = ada.begin(Job(1))
    ada.send(id)
    page = ada.visitor().open(f"/app/postings/{id}")
    ada.do(deciding.skip, id, ada.card(id).revision)

    refused = page.press("Add the reply", reply="Come at ten.")

    assert "What you typed was not saved Come at ten." in refused.text


def test_of_two_applications_to_one_employer_the_title_decides_or_the_reply_says_it_is_unsure(ada):
    ada.start()
    senior, plain = applied(ada, title="Senior Python Developer"), applied(ada)
    arrives(ada, "sam@harbourtools.example", "Senior Python Developer", INVITE)
    arrives(ada, "sam@harbourtools.example", "Next steps", INVITE)
    doubts = [[one.is_unsure for one in ada.card(id).pursuit.replies] for id in (senior, plain)]
    assert doubts == [[False], [True]]


@pytest.mark.both_engines
def test_a_pasted_reply_waits_for_the_user_and_leads_to_the_interview_page(ada):
    [id] = ada.begin(by_mail(1, asks=("Docker", "Rust")), propose=0)
    page = ada.visitor().open(f"/app/postings/{id}")
    page.press("Prepare it"), ada.work(), ada.send(id)
    page = page.visitor.open(page.path)
    quoted = "\n\nOn Monday, Sam <sam@example.org> wrote:\n> We regret to inform you."

    assert (
        "have this reply already"
        in [page.press("Add the reply", reply=INVITE + quoted) for _ in "12"][1].text
    )
    assert (ada.card(id).stage, ada.ask(views.need_attention)) == ("submitted", 1)
    offered = page.visitor.open(page.path)
    offered.press("Record it as Interview")
    interview = offered.press("Record it as Interview").follow("Prepare for the interview")

    assert (ada.card(id).stage, ada.ask(views.need_attention)) == ("interview", 0)
    assert "Gaps Not met:Rust" in interview.text and "Shipped them with Docker" in interview.text
    assert "What went" in interview.text and "I built services" in interview.text
    late = page.press("Add the reply", reply=mail("jobs@example.org", "Thanks", RECEIPT).decode())
    assert late.all("button", "I have read it") and not late.all("button", "Record it as Rec")
    late.press("Remove this reply")
    assert len(ada.card(id).pursuit.replies) == 1


@pytest.mark.both_engines
def test_a_next_date_reminds_once_and_an_old_page_overwrites_no_notes(ada):
    ada.start()
    id, soon = applied(ada), (datetime.now(UTC) + timedelta(days=3)).date()
    page = ada.visitor().open(f"/app/postings/{id}")
    typed = {
        "notes": "=Ask about Rust",
        "contact": "Sam <sam@agency.example>",
        "next_step": "Ring Sam",
    }
    assert page.press("Save the notes", typed, next_on="2020-01-01").status == 422
    assert [page.press("Save the notes", typed, next_on=str(soon)).status for _ in "12"] == [
        200
    ] * 2
    stale = page.press("Save the notes", notes="From another tab")
    assert stale.status == 409 and "Ask about Rust" in stale.text and "From another" in stale.text
    assert f'"{soon}","Ring Sam","\'=Ask about Rust"' in ada.ask(sheet.spreadsheet).decode()

    ada.work(days=2)
    assert ada.ask(views.need_attention) == 0
    ada.work(days=2)
    assert "Due" in ada.visitor().open("/app/applications").text
    ada.visitor().open(page.path).press("Done")
    assert ada.ask(views.need_attention) == 0 and ada.card(id).pursuit.notes == typed["notes"]
    ada.work(days=4)
    said = [one.details["what"][:11] for one in ada.ask(lambda tx: tx.exec(select(Mail)).all())]
    assert sorted(said) == [f"Due on {soon.year}", "You applied"]

    arrives(ada, "sam@agency.example", "Hello", "Any news?")
    assert len(ada.card(id).pursuit.replies) == 1


@pytest.mark.long
@pytest.mark.sqlite
def test_a_reply_comes_from_the_mailbox_after_an_outage_and_other_mail_is_stored_nowhere(
    make_pursuer, temporal
):
    with closing(Dovecot()) as server:
        ada = make_pursuer(temporal, imap_url=server.url("ada"), imap_every="1s")
        ada.start()
        id = applied(ada)
        server.deliver(
            "ada",
            mail("doctor@example.net", "Results", "Your zygomatic bone is fine."),
            mail("sam@harbourtools.example", "Your application", INVITE),
        )
        server.stop()
        ada.start_worker()
        until(lambda: ada.ask(outages.is_down, MAILBOX))
        server.start()
        until(lambda: ada.card(id).pursuit.replies)
        ada.stop_worker()
        assert server.unseen("ada")
    stored = b"".join(path.read_bytes() for path in (ada.folder / "data").glob("*.db*"))
    assert b"invite you" in stored and b"zygomatic" not in stored and not ada.model.requests


def test_notes_and_replies_outlive_the_restore_of_an_older_backup(ada):
    ada.start()
    id = applied(ada)
    ada.do(notes.keep, id, {"notes": "Ask about Rust", "next_on": "2099-01-02"})
    ada.do(replies.paste, id, INVITE)
    before = ada.card(id).pursuit
    ada.do(restoring.carry_over, ada.ask(restoring.to_keep), datetime.now(UTC))
    after = ada.card(id).pursuit
    assert (after.replies, after.notes_edition) == (before.replies, before.notes_edition)
