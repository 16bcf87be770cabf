"""Whatever form a mail takes, all of its words and files are found."""

import base64
import tracemalloc

import pytest
from compressed_rtf import compress

from shortlist.engine.inbox import contents, mime, quoted_history
from shortlist.engine.inbox.incoming import Unparsable, parse
from tests.hiring.mailbox import formats
from tests.hiring.mailbox.formats import PDF, file, mail, multipart, picture, text
from tests.hiring.mailbox.mails import written

ADA = "ada@example.org"


def read(*parts):
    found = parse(mail(ADA, *parts))
    return found.text, dict(found.attachments)


def test_every_text_part_is_kept_in_order():
    parts = text("One"), file(PDF, "a.pdf"), text("<p>Two", "html"), text("Three")
    assert read(*parts) == ("One\n\nTwo\n\nThree", {"a.pdf": PDF})


@pytest.mark.parametrize(
    ("plain", "html", "shown"),
    [
        (
            "See here.",
            "See <a href='https://a.example/'>here</a>.",
            "See here (https://a.example/).",
        ),
        ("I can come.", "<p>I can come on Friday.</p>", "I can come on Friday."),
        ("Open this as HTML.", "<p>I withdraw.</p>", "Open this as HTML.\n\nI withdraw."),
        ("I can come.", "<img src='https://spy.example/1.gif'>", "I can come."),
        (
            "It is on my site, as you asked.",
            "<a href='https://a.example'>Site</a>",
            "It is on my site, as you asked.\nhttps://a.example",
        ),
    ],
)
def test_of_two_forms_the_fuller_is_shown_with_every_link(plain, html, shown):
    assert read(multipart(text(plain), text(html, "html"), subtype="alternative"))[0] == shown


def test_text_that_exchange_made_into_a_file_is_text_again():
    rest = file(b"Two", "ATT00001.txt", "text/plain"), file(b"<p>3", "ATT00002.htm", "text/html")
    assert read(text("One"), file(PDF, "a.pdf"), *rest) == ("One\n\nTwo\n\n3", {"a.pdf": PDF})


@pytest.mark.parametrize("subtype", ["enriched", "markdown"])
def test_a_rarer_kind_of_text_is_shown(subtype):
    assert read(text("I withdraw.", subtype)) == ("I withdraw.", {})


@pytest.mark.parametrize("codec", ["utf-16-be", "utf-16-le"])
def test_utf_16_is_read_in_either_byte_order(codec):
    assert read(file("\ufeffZoë".encode(codec), kind="text/plain", charset="utf-16"))[0] == "Zoë"


def test_a_macs_attributes_are_no_second_file():
    attributes = file(b"\0\5\x16\7", "a.pdf", "application/applefile")
    both = multipart(attributes, file(PDF, "a.pdf"), subtype="appledouble")
    assert parse(mail(ADA, both)).attachments == [("a.pdf", PDF)]


def test_a_sender_is_found_behind_a_name_that_should_have_been_quoted():
    assert parse(f"From: Ada [Work] <{ADA}>\n\nHi".encode()).sender == ("Ada [Work]", ADA)


def test_a_file_inside_the_html_form_is_found():
    pieces = multipart(text("<p>One", "html"), file(PDF, "a.pdf"), text("<p>Two", "html"))
    both = multipart(text("One"), pieces, subtype="alternative")
    assert read(both) == ("One\n\nTwo", {"a.pdf": PDF})


def test_html_keeps_its_lines_paragraphs_and_quotations():
    html = (
        "<title>x</title><div>One\nline</div><div>Two</div><div><br></div><p>Three</p><p>Four<br>"
        "Five</p><pre>a\nb</pre><blockquote>When?<blockquote>Hi</blockquote>Where?</blockquote>Leeds"
    )
    shown = "One line\nTwo\n\nThree\n\nFour\nFive\n\na\nb\n> When?\n> Hi\n> Where?\nLeeds"
    assert read(text(html, "html"))[0] == shown


def test_html_with_very_many_tags_is_read_to_its_end():
    assert read(text("<div>" * 25_000 + "The end", "html"))[0] == "The end"


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("windows-874", "cp874", "สวัสดีค่ะ"),
        ("iso-8859-1", "cp1252", "I can’t – €52,000"),
        ("ks_c_5601-1987", "cp949", "똠방 안녕하세요"),
        ("gb2312", "gbk", "朱镕基"),
        ("ISO-2022-JP", "iso2022_jp_ext", "応募ｱｲ"),
        ("ANSI_X3.4-1968", "utf-8", "I can’t – €52,000"),
        ("x-sjis", "cp932", "①髙橋です"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("iso-2022-kr", "iso2022_kr", "안녕"),
        ("utf-7", "utf-7", "Zoë"),
        ("us-ascii", "utf-8", "Zoë can’t"),
    ],
)
def test_character_sets_are_known_by_the_names_that_mail_programs_use(label, codec, words):
    data = words.encode(codec)
    word = f"=?{label}?b?{base64.b64encode(data).decode()}?="
    parts = file(data, None, "text/plain", charset=label), file(PDF, f"{word}.pdf")
    found = parse(mail(f"{word} <{ADA}>", *parts, subject=word))
    assert {found.text, found.subject, found.sender.name} == {words}
    assert found.attachments[0].filename == f"{words}.pdf"


def test_a_signed_mail_gives_its_words_and_files():
    inside = multipart(text("I withdraw."), file(PDF, "a.pdf"))
    assert read(formats.signed(inside.as_bytes())) == ("I withdraw.", {"a.pdf": PDF})
    signature = file(b"0", "smime.p7s", "application/pkcs7-signature")
    assert read(multipart(inside, signature, subtype="signed")) == ("I withdraw.", {"a.pdf": PDF})
    assert read(text("Hi"), formats.signed(PDF, "cv.pdf.p7m")) == ("Hi", {"cv.pdf": PDF})


def test_an_encrypted_mail_says_so():
    assert read(formats.encrypted(b"\nI withdraw."))[0] == contents.ENCRYPTED


def test_winmail_gives_its_files_and_its_words_once():
    packed = formats.winmail({"cv.pdf": PDF}, body="I can’t come.")
    assert read(text("I can’t come."), packed) == ("I can’t come.", {"cv.pdf": PDF})
    rtf = formats.binary_property(0x1009, compress(rb"{\rtf1\ansi I can\'92t come.}"))
    assert read(formats.winmail(properties=rtf)) == ("I can’t come.", {})


def test_a_word_file_in_winmail_keeps_the_zeros_that_end_it():
    word = b"\xd0\xcf\x11\xe0" + bytes(508)
    assert read(formats.winmail({"cv.doc": word}, in_properties=True))[1] == {"cv.doc": word}


def test_a_named_text_that_is_part_of_the_message_is_both_shown_and_a_file():
    assert read(file(b"Hi", "a.txt", "text/plain", cid="1@a")) == ("Hi", {"a.txt": b"Hi"})


def test_a_damaged_winmail_is_named_and_the_other_words_are_kept():
    words, files = read(text("Hi"), file(b"\x78\x9f\x3e\x22\1", "winmail.dat"))
    assert (words, list(files)) == (f"Hi\n\n{contents.UNOPENED}", ["winmail.dat"])


@pytest.mark.parametrize(
    ("part", "name"),
    [
        (file(PDF, "Ada CV"), "Ada CV.pdf"),
        (file(PDF, "CV Ada.King"), "CV Ada.King.pdf"),
        (file(PDF), "attachment.pdf"),
        (file(b"Ada", "A. King CV", "text/plain"), "A. King CV.txt"),
        (file(picture(9, 9), "scan"), "scan.png"),
        (file(b"print()", "task.py", "text/plain"), "task.py"),
    ],
)
def test_a_file_gets_the_ending_that_its_name_lacks(part, name):
    assert list(read(text("Hi"), part)[1]) == [name]


@pytest.mark.parametrize(
    ("size", "html", "is_a_logo"),
    [
        ((300, 80), "<img src='cid:1@a'>", True),
        ((1024, 1024), "<img src='cid:1%40a'>", True),
        ((300, 80), "Hi", False),
        ((960, 1280), "<img src='cid:1@a'>", False),
    ],
)
def test_a_picture_is_a_logo_only_if_the_text_shows_it_and_it_is_no_page(size, html, is_a_logo):
    found = parse(
        mail(ADA, text(html, "html"), file(picture(*size), "a.png", "image/png", cid="1@a"))
    )
    assert (len(found.logos), len(found.attachments)) == (is_a_logo, not is_a_logo)


@pytest.mark.parametrize("kind", ["application/octet-stream", "message/rfc822"])
def test_a_saved_mail_is_opened(kind):
    saved = written("grace@example.net", "Dear all", files={"cv.pdf": PDF})
    encoded = base64.encodebytes(saved).decode()
    raw = mail(ADA, text("See this."), file(b"here", "saved.eml", "a/b"))
    found = parse(
        raw.replace(b"aGVyZQ==", encoded.encode()).replace(b": a/b", f": {kind}".encode())
    )
    assert (found.forwarded_from[0].address, found.attachments) == (
        "grace@example.net",
        [("cv.pdf", PDF)],
    )
    assert found.text.startswith("See this.") and found.text.endswith("Dear all")


def test_text_past_the_limit_says_where_the_rest_is():
    assert read(text("word " * 30_000 + "end"))[0].endswith("end")
    assert read(text("word " * 50_000))[0].endswith(quoted_history.CUT_SHORT)


@pytest.mark.parametrize("name", ["Subject:", "To:", "Content-Type: text/plain; x="])
def test_a_long_header_is_cut_before_it_is_parsed(name):
    raw = f"From: {ADA}\n{name}".encode() + b" =?utf-8?q?word?=\n" * 4_000 + b"\nHello"
    tracemalloc.start()
    try:
        assert parse(raw).text == "Hello"
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "rest",
    [
        b"To: jobs@example.com\n" * 30_000,
        b"".join(b"To: %d%s\n" % (number, b"a" * 1_900) for number in range(30)),
        b"\r" * 1_000_001,
        b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 1_001,
        b"Content-Type: message/rfc822\n\n" * 40,
    ],
    ids=["headers", "long headers", "lines", "parts", "depth"],
)
def test_a_mail_past_a_limit_is_refused_with_the_cause(rest):
    with pytest.raises(Unparsable, match=mime.TOO_COMPLEX):
        parse(f"From: {ADA}\n".encode() + rest)
