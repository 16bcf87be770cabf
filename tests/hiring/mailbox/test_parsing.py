import os
from pathlib import Path

import pytest

from shortlist.engine.inbox.incoming import Unparsable, parse
from shortlist.engine.inbox.wording import without_history
from tests.hiring.mailbox.mails import written

ADA, DAEMON = "ada@example.org", "MAILER-DAEMON@example.org"
SAMPLES = (
    sorted(Path(os.environ["SAMPLE_MAIL"]).glob("*.eml")) if "SAMPLE_MAIL" in os.environ else []
)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_real_mail_is_sorted_as_its_name_says_and_a_bounce_gives_its_address(path):
    kinds = {"gmail-06": "delay", "gsuite-06": "delay", "rfc3834": "automatic", "is-not": "message"}
    mail = parse(path.read_bytes())
    assert mail.kind == next((kinds[mark] for mark in kinds if mark in path.name), "bounce")
    assert bool(mail.failed) == (mail.kind == "bounce")


@pytest.mark.parametrize(
    ("raw", "kind"),
    [
        (written(DAEMON, f"We could not deliver to:\n<{ADA}>", "Failure Notice"), "bounce"),
        (written(DAEMON, "It will be retried.", "Delivery Status Notification (Delay)"), "delay"),
        (written(DAEMON, "No such user", "Undeliverable: Sorry for the delay"), "bounce"),
        (written(ADA, subject="Automatic reply: Your application"), "automatic"),
        (written(ADA, subject="Away", Auto_Submitted="auto-replied"), "automatic"),
        (written(ADA, X_Shortlist_Kind="message"), "automatic"),
        (written(ADA, Auto_Submitted="no"), "message"),
        (written(ADA, Precedence="list", List_Id="<jobs.example.com>"), "message"),
        (written(ADA, "550 5.1.1 user unknown", "My mail was undeliverable"), "message"),
        (written(ADA, subject="Out of office next week, can we move it?"), "message"),
    ],
)
def test_a_message_is_sorted_by_who_or_what_wrote_it(raw, kind):
    assert parse(raw).kind == kind


@pytest.mark.parametrize(
    "history",
    [
        "On Mon, 4 Jan 2027 at 10:00, Harbour <jobs@example.com> wrote:\n\n> Dear Ada,\n>\n> Hi",
        "On Mon, 4 Jan 2027 at 10:00, Harbour Studio <\njobs@example.com> wrote:\n> Dear Ada,",
        "Am 04.01.27 um 10:00 schrieb Harbour:\n> Dear Ada,",
        "On Mon, Jan 4, 2027 at 10:00 AM Harbour <jobs@example.com> wrote:\nDear Ada,",
        "________________________________\nFrom: Harbour\nSent: Monday\nTo: Ada\n\nDear Ada,",
        "-----Original Message-----\nFrom: Harbour\n\nDear Ada,",
    ],
)
def test_quoted_history_is_left_out(history):
    own = "On Friday I am free.\nFrom: 10:00"
    assert without_history(f"{own}\n\n{history}") == own


def test_answers_between_quoted_lines_are_kept():
    assert without_history("> When?\nFriday.\n> Where?\nLeeds.") == "Friday.\nLeeds."


def test_html_becomes_text_without_its_scripts_pictures_or_quotation():
    html = (
        "<style>p{}</style><div>Yes &amp; <a href='https://ada.example'>my site</a></div>"
        "<script>x()</script><img src='https://spy.example/1.gif'><div>On 4 Jan, at 10:00, "
        "Harbour wrote:<br></div><blockquote><p>Dear Ada,</p></blockquote>"
    )
    text = parse(written(ADA, html=html)).text
    assert without_history(text) == "Yes & my site (https://ada.example)"


def test_an_unknown_charset_and_stray_bytes_still_give_text_that_can_be_stored():
    raw = b"From: Z\xc3\xb6e <z@example.org>\nSubject: \xff\n"
    mail = parse(raw + b"Content-Type: text/plain; charset=x\n\na\0b")
    assert (mail.sender.name, mail.subject, mail.text) == ("Zöe", "�", "ab")


def test_a_message_is_the_same_whichever_servers_it_passed_but_not_with_other_words():
    raw = written(ADA, "One")
    relayed = b"Received: from elsewhere\r\n" + raw.replace(b"\n", b"\r\n")
    assert parse(raw).key == parse(relayed).key != parse(raw.replace(b"One", b"Two")).key


@pytest.mark.parametrize("raw", [b"", b"\x89PNG\r\n\x1a\n\0", b"Subject: only\n\nHello"])
def test_what_is_no_mail_is_refused(raw):
    with pytest.raises(Unparsable):
        parse(raw)
