import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shortlist.engine.inbox.incoming import Unparsable, parse
from shortlist.engine.inbox.quoted_history import split_history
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
        "Von: Harbour\nGesendet: Montag\nAn: Ada\nBetreff: Hallo\n\nDear Ada,",
        "-----Original Message-----\nFrom: Harbour\n\nDear Ada,",
    ],
)
def test_quoted_history_is_told_from_the_words_before_it(history):
    own = "On Friday I am free.\nFrom: 10:00"
    assert split_history(f"{own}\n\n{history}") == (own, history)


@pytest.mark.parametrize(
    "text",
    [
        "> When?\nFriday.\n> Where?\nLeeds.",
        "Hello\n\nOn 4 Jan at 10:00, Harbour wrote:\n\n> When?\n\nFriday.",
        "I am away\nFrom: 11 January\nDate: until 15 January\nTo: Leeds\n\nRing me.",
        "> Nothing but a quotation",
    ],
)
def test_nothing_is_folded_where_no_history_follows_the_words(text):
    assert split_history(text) == (text, "")


@given(st.lists(st.sampled_from(["Hi", "", "> a", ">", "At 10:00:", "From: a", "Subject: b"])))
def test_folding_loses_no_word(lines):
    assert " ".join(split_history("\n".join(lines))).split() == " ".join(lines).split()


def test_html_becomes_text_without_its_scripts_pictures_or_quotation():
    html = (
        "<style>p{}</style><div>Yes &amp; <a href='https://ada.example'>my site</a></div>"
        "<script>x()</script><img src='https://spy.example/1.gif'><div>On 4 Jan, at 10:00, "
        "Harbour wrote:<br></div><blockquote><p>Dear Ada,</p></blockquote>"
    )
    text = parse(written(ADA, html=html)).text
    assert split_history(text)[0] == "Yes & my site (https://ada.example)"


def test_an_unknown_charset_and_stray_bytes_still_give_text_that_can_be_stored():
    raw = b"From: Z\xc3\xb6e <z@example.org>\nSubject: \xff\n"
    mail = parse(raw + b"Content-Type: text/plain; charset=x\n\na\0b")
    assert (mail.sender.name, mail.subject, mail.text) == ("Zöe", "�", "ab")


def test_a_message_is_the_same_whichever_servers_it_passed_but_not_with_other_words():
    raw = written(ADA, "One")
    relayed = b"Received: from elsewhere\r\n" + raw.replace(b"\n", b"\r\n")
    assert parse(raw).key == parse(relayed).key != parse(raw.replace(b"One", b"Two")).key


def test_a_message_keeps_the_key_under_which_an_earlier_version_took_it():
    raw = b"From: Z <z@example.org>\nSubject: =?windows-874?q?=CA?=\nDate: 4 Jan 27 10:00 GMT\n\nHi"
    assert parse(raw).key == "e8aaab21008a3dd96b6cdba2c6a43f4a92563629cfaf56638ab6e2dcb94222dd"


@pytest.mark.parametrize("raw", [b"", b"\x89PNG\r\n\x1a\n\0", b"Subject: only\n\nHello"])
def test_what_is_no_mail_is_refused(raw):
    with pytest.raises(Unparsable):
        parse(raw)


def test_a_space_after_the_name_of_an_encoding_does_not_spoil_the_part():
    raw = f"From: {ADA}\nContent-Transfer-Encoding: base64 \n\nSGVsbG8=\n"
    assert parse(raw.encode()).text == "Hello"
