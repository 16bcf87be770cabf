from datetime import UTC, datetime
from email import message_from_bytes, policy

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shortlist.engine.mail.composing import File, compose

ADDS_A_HEADER = "Developer =?utf-8?q?a=0D=0AX-Extra:_1=0D=0AReply-To:_other@example.org?="
ENDS_THE_HEADERS = "Developer =?utf-8?q?a=0D=0A=0D=0AOther_words?="
HEADERS = {"From", "To", "Subject", "Date", "Message-ID", "MIME-Version", "Content-Type"}


def composed(**given):
    usual = {
        "sender": ("Ada", "ada@example.org"),
        "to": ("", "jobs@example.com"),
        "subject": "Hello",
        "date": datetime(2027, 1, 4, tzinfo=UTC),
        "message_id": "<1@example.org>",
        "text": "My letter",
    }
    raw = compose(**usual | given)
    assert all(len(line) <= 998 and b"\n" not in line for line in raw.split(b"\r\n"))
    return message_from_bytes(raw, policy=policy.default)


@given(st.text(st.characters(categories="LNPS") | st.sampled_from(" \r\n\u2028"), max_size=120))
@example(ADDS_A_HEADER)
@example(ENDS_THE_HEADERS)
@example('Lovelace, "Ada" <other@example.org>\r\nBcc: other@example.org')
@example("履歴書" * 40)
def test_users_text_stays_text_in_the_subject_the_names_and_a_file_name(typed):
    text = f"A{typed}z"
    message = composed(
        sender=(text, "ada@example.org"),
        to=(text, "jobs@example.com"),
        subject=text,
        files=[File(text, "application/pdf", b"%PDF")],
    )
    (cv,) = message.iter_attachments()
    (sender,), (to,) = message["From"].addresses, message["To"].addresses
    shown = {message["Subject"], sender.display_name, to.display_name, cv.get_filename()}
    assert shown == {" ".join(text.split())}
    assert (sender.addr_spec, to.addr_spec) == ("ada@example.org", "jobs@example.com")
    assert set(message) == HEADERS and cv.get_content() == b"%PDF"


@pytest.mark.parametrize("subject", ["word " * 400 + "end", "x" * 2000, "é" * 2000])
def test_a_long_subject_is_folded(subject):
    assert composed(subject=subject)["Subject"] == subject


@pytest.mark.parametrize(
    "address", ["=?utf-8?q?a=0D=0AX-Extra=3A_1?=@example.org", "a@example.org\r\nX-Extra: 1"]
)
def test_an_address_cannot_add_a_header(address):
    message = composed(to=("", address), headers={"Reply-To": address}, html="<p>My letter")
    assert set(message) == HEADERS | {"Reply-To"}


@pytest.mark.parametrize(
    ("method", "filename"), [("REQUEST", "invitation.ics"), ("CANCEL", "cancellation.ics")]
)
def test_an_invitation_is_both_a_part_of_the_message_and_a_named_file(method, filename):
    event = f"BEGIN:VCALENDAR\r\nMETHOD:{method}\r\nEND:VCALENDAR\r\n".encode()
    body, file = composed(html="<p>My letter", calendar=(method, event)).iter_parts()
    *_, shown = body.iter_parts()
    assert (shown.get_content_type(), shown.get_param("method")) == ("text/calendar", method)
    assert (file.get_filename(), file.is_attachment()) == (filename, True)
    assert shown.get_payload(decode=True) == file.get_content() == event


def test_a_boundary_in_the_text_or_a_file_ends_no_part():
    usual = composed(html="<p>", files=[File("a.txt", "text/plain", b"a")])
    boundaries = [part.get_boundary() for part in usual.walk() if part.is_multipart()]
    typed = "".join(f"--{one}\n--{one}--\n" for one in boundaries)

    message = composed(text=typed, html=typed, files=[File("a.txt", "text/plain", typed.encode())])

    parts = [part.get_content() for part in message.walk() if not part.is_multipart()]
    assert len(boundaries) == 2
    assert [part.split() for part in parts] == [typed.split()] * 3
