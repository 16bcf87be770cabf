import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from shortlist.cv.formats import parse
from shortlist.cv.reading import MAX_CHARACTERS, MAX_PAGES, MAX_TAGS, MAX_UNPACKED_BYTES, Problem
from tests.cv.files import (
    WORD_NAMESPACES,
    column,
    docx,
    drawn_pdf,
    misreporting_pdf,
    odt_file,
    paragraph,
    pdf,
    rtf_file,
    run,
    stream,
    text_at,
    word_file,
    zipped,
)
from tests.cv.pictures import gradient, image_object, photo, scan

LINES = ("Zoë Müller", "Développeuse à Besançon – 8 années", "Cut costs by 20% for a café chain.")
TEXT = "\r\n".join(LINES)
PROSE = [f"Built and ran service number {number} for a team of six." for number in range(30)]
FORMATS = {
    "pdf": pdf,
    "docx": docx,
    "odt": lambda lines: odt_file("".join(f"<text:p>{line}</text:p>" for line in lines)),
    "rtf": lambda lines: rtf_file(
        r"\par ".join(lines)
        .encode("cp1252")
        .decode("ascii", "backslashreplace")
        .replace("\\x", "\\'")
    ),
    "word 2003": lambda lines: (
        f'<?xml version="1.0"?><w:wordDocument {WORD_NAMESPACES}><w:body>'
        f"{''.join(map(paragraph, lines))}</w:body></w:wordDocument>"
    ).encode(),
    "text": lambda lines: "\n".join(lines).encode(),
}


def pictured(picture, *pages):
    pages = [page.replace("@", "q 595 0 0 842 0 0 cm /X Do Q ") for page in pages]
    return drawn_pdf(*pages, resources="/XObject << /X 4 0 R >>", objects=[image_object(picture)])


def respelled(lines, first_letter):
    """A PDF whose font says that its letters are those from `first_letter` on."""
    mapping = f"1 beginbfrange <41> <7a> <{first_letter:04x}> endbfrange"
    return drawn_pdf(column(lines), font="/ToUnicode 4 0 R", objects=[stream(mapping)])


def locked():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    return pdf(LINES).replace(b"/Root", f"{lock} /ID [<00> <00>] /Root".encode())


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_lines(kind):
    assert parse(FORMATS[kind](LINES)).lines == LINES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_is_read_however_an_editor_saved_it(encoding):
    assert parse(TEXT.encode(encoding)).lines == LINES


def test_other_scripts_come_through_and_right_to_left_is_no_problem_outside_pdf():
    lines = ("Разработчик", "システム開発", "قيادة المشاريع التقنية", "सॉफ्टवेयर इंजीनियर")
    assert parse(docx(lines)).lines == parse("\n".join(lines).encode()).lines == lines


def test_rtf_letters_follow_their_font_or_their_unicode_number():
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}}"
    body = r"{\header Top\par}{\f1\'cc\'e8\'f0} \u26085?\u-10179?\u-8704? \{a\}{\deleted gone}"
    assert parse(rtf_file(body, fonts)).lines == ("Top", "Мир 日😀 {a}")


def test_markdown_is_read_without_its_marks():
    text = "# Skills\n**Python** and [Go](https://go.dev)\n\n| C# | __init__ |\n|---|---|"
    assert parse(text.encode()).lines == (
        "Skills",
        "Python and Go (https://go.dev)",
        "C#",
        "__init__",
    )


def test_word_headers_boxes_controls_and_insertions_are_read_once_and_deletions_never():
    inside = f"<w:txbxContent>{paragraph('In a box')}</w:txbxContent>"
    box = f"<w:pict><v:shape>{inside}</v:shape></w:pict>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = (
        f"<w:p>{run('Led ')}<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
        f"<w:del>{run('two')}</w:del><w:ins>{run('six')}</w:ins></w:p>"
        f"<w:sdt><w:sdtContent>{paragraph('In a control')}</w:sdtContent></w:sdt>"
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>'
    )
    reading = parse(word_file(body, header=paragraph("In the header")))
    assert reading.lines == ("In the header", "Led six", "In a box", "In a control")


def test_odt_headers_and_notes_are_read_and_comments_and_deletions_never():
    body = (
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes><text:p>Led<text:s/>"
        "<office:annotation><text:p>Comment</text:p></office:annotation><text:note><text:note-body>"
        "<text:p>A note</text:p></text:note-body></text:note>six</text:p>"
    )
    master = (
        "<style:master-page><style:header><text:p>Top</text:p></style:header></style:master-page>"
    )
    assert parse(odt_file(body, master=master)).lines == ("Top", "Led six", "A note")


@pytest.mark.parametrize("second_column", [330, 212])
def test_no_line_joins_two_columns_even_when_they_are_drawn_row_by_row(second_column):
    left = [f"Designed the billing system {n} and" for n in range(3)]
    left = [half for line in left for half in (line, "ran it for six years in production.")]
    right = [f"Skill number {number}" for number in range(6)]
    rows = [
        text_at(one, 50, 700 - 13 * row) + text_at(other, second_column, 700 - 13 * row)
        for row, (one, other) in enumerate(zip(left, right, strict=True))
    ]
    sentences = [f"{left[row]} {left[row + 1]}" for row in (0, 2, 4)]
    assert sorted(parse(drawn_pdf("".join(rows))).lines) == sentences + right


def test_columns_made_with_tabs_are_parted_but_a_bullet_keeps_its_text():
    reading = parse(b"Python\tLed a team\n-\tShipped it\nSkills:\tGo")
    assert reading.lines == ("Python", "Led a team", "- Shipped it", "Skills: Go")


def test_a_hyphen_at_a_line_end_is_dropped_from_a_word_and_kept_in_a_compound():
    lines = ["Reviewed many submis-", "sions and built cross-", "device apps."]
    assert parse(pdf(lines)).lines == ("Reviewed many submissions and built cross-device apps.",)


def test_a_hyphen_that_the_font_reports_as_soft_is_kept_where_it_is_drawn():
    lines = ["Led high-impact work, 2021 - 2023, on submis-", "sions."]
    reading = parse(misreporting_pdf(column(lines), {"-": "\xad"}))
    assert reading.lines == ("Led high-impact work, 2021 - 2023, on submissions.",)


def test_a_soft_hyphen_that_draws_nothing_is_dropped_from_a_pdf():
    assert parse(misreporting_pdf(text_at("work flow"), {" ": "\xad"})).lines == ("workflow",)


def test_a_ligature_of_three_letters_is_not_taken_for_an_icon():
    assert parse(misreporting_pdf(text_at("O#ce"), {"#": "ffi"})).lines == ("Office",)


def test_a_text_that_only_names_html_tags_is_not_taken_for_a_web_page():
    assert parse(b"Jane Doe\nKnows <html> and <style> well").readable


@pytest.mark.parametrize(
    "line",
    [
        "HTML: <div> and <span> layouts, List<a b>",
        "Set `<b>` and `</b>` and `<br>` as code",
        "Career: junior <!-- senior",
        "<!-- my arrow",
        "<style> sheets, and <input hidden",
    ],
)
def test_text_that_only_resembles_markup_is_kept_with_all_that_follows(line):
    reading = parse(f"Jane Doe\n{line}\nBuilt services".encode())
    assert (reading.lines, reading.hidden) == (("Jane Doe", line, "Built services"), "")


def test_markdown_is_read_without_its_style_sheet_and_its_paired_tags():
    text = "<style>\nh1 { color: navy }\n</style>\n# Jane\n<div>Knows <b>Go</b><br>and C</div>"
    assert parse(text.encode()).lines == ("Jane", "Knows Go", "and C")


def test_columns_made_with_spaces_are_parted_but_a_label_keeps_its_value():
    body = '<text:p>Acme<text:s text:c="9"/>2019</text:p>'
    assert parse(odt_file(body)).lines == ("Acme", "2019")
    assert parse(b"Languages      :    Go").lines == ("Languages : Go",)


def test_a_short_text_saved_by_windows_keeps_its_accents():
    lines = ("François", "Engineer, 5 years of Python")
    assert parse("\r\n".join(lines).encode("cp1252")).lines == lines


def test_a_break_written_inside_a_word_files_text_ends_the_line_and_loses_nothing():
    body = "<w:p><w:r><w:t>Python<w:br/>Go</w:t></w:r></w:p>"
    assert parse(word_file(body)).lines == ("Python", "Go")


def test_a_syllable_drawn_as_several_shapes_is_read_once_and_stays_in_its_word():
    def syllable(letters, x):
        meaning = letters.encode("utf-16-be").hex()
        shapes = f"BT /F1 10 Tf {x} 400 Td (H) Tj 7 0 Td (I) Tj ET"
        return f"/Span <</ActualText <FEFF{meaning}>>> BDC {shapes} EMC\n"

    drawn = syllable("कि", 50) + syllable("ता", 59) + syllable("की", 72)
    assert parse(drawn_pdf(drawn)).lines == ("किता की",)


def test_ligatures_are_spelled_out_and_icons_and_control_codes_dropped():
    text = "\uf0e0 E\ufb03cient work\u00adflow\u200b \x1b\x00with a long tail of ordinary words"
    assert parse(rtf_file("".join(rf"\u{ord(c)}?" for c in text))).lines == (
        "Efficient workflow with a long tail of ordinary words",
    )


def test_a_long_paragraph_is_quoted_by_the_sentence():
    sentences = ("Led Dr. Smith's team of engineers.", "Cut costs by a third.", "Wrote the manual.")
    assert parse(docx([" ".join(sentences)])).lines == sentences


def test_a_cv_of_the_most_pages_allowed_is_read_to_its_last_line():
    reading = parse(drawn_pdf(*[text_at(f"Page {number}") for number in range(MAX_PAGES)]))
    assert reading.lines == tuple(f"Page {number}" for number in range(MAX_PAGES))


def test_a_cover_photo_or_a_blank_page_is_not_taken_for_a_scan():
    assert parse(pictured(gradient(), "@", column(PROSE), "")).lines == tuple(PROSE)


OFFICE_97 = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
PICTURE_ONLY = (
    '<w:p><w:r><w:drawing><wp:inline><wp:extent cx="6000000" cy="8000000"/><a:pic/></wp:inline>'
    "</w:drawing></w:r></w:p>"
)
ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa">]><document><body>&a;</body></document>'
UNREADABLE = {
    "no bytes": (lambda: b"", Problem.EMPTY),
    "blank lines": (lambda: b" \r\n", Problem.EMPTY),
    "blank PDF": (lambda: pdf([]), Problem.EMPTY),
    "blank DOCX": (lambda: docx([""]), Problem.EMPTY),
    "scan": (lambda: pictured(scan(column(PROSE)), "@"), Problem.SCAN),
    "scan with a typed footer": (
        lambda: pictured(scan(column(PROSE)), "@" + text_at("Scanned with a phone", y=20)),
        Problem.SCAN,
    ),
    "typed title page and a scan": (
        lambda: pictured(scan(column(PROSE)), column(["Application of Ada Okafor"]), "@"),
        Problem.SCAN,
    ),
    "scan in a DOCX": (lambda: word_file(paragraph("My CV") + PICTURE_ONLY), Problem.SCAN),
    **{
        kind: (lambda kind=kind: photo(kind), Problem.PHOTO)
        for kind in ("JPEG", "PNG", "GIF", "TIFF", "BMP", "WEBP")
    },
    "HEIC": (lambda: b"\0\0\0\x18ftypheic" + bytes(99), Problem.PHOTO),
    "locked PDF": (locked, Problem.PASSWORD),
    "locked DOCX": (lambda: OFFICE_97 + "EncryptedPackage".encode("utf-16-le"), Problem.PASSWORD),
    "locked ODT": (
        lambda: odt_file("", **{"META-INF/manifest.xml": "<m><encryption-data/></m>"}),
        Problem.PASSWORD,
    ),
    "binary Word": (lambda: OFFICE_97 + "WordDocument".encode("utf-16-le"), Problem.OLD_WORD),
    "web page": (lambda: b"<!DOCTYPE html><p>Jane</p>", Problem.UNSUPPORTED),
    "web page after a long style sheet": (
        lambda: b"<style>%s</style><body>Jane" % (b"p { margin: 0 }" * 200),
        Problem.UNSUPPORTED,
    ),
    "style sheet that hides": (
        lambda: b'<style>.x { display:\nnone }</style>\n# Jane\n<p class="x">Rust</p>',
        Problem.UNSUPPORTED,
    ),
    "spreadsheet": (lambda: zipped({"xl/workbook.xml": "<a/>"}), Problem.UNSUPPORTED),
    "program": (lambda: b"\x7fELF" + bytes(range(256)) * 9, Problem.UNSUPPORTED),
    "embedded page": (lambda: word_file(paragraph("Hi") + "<w:altChunk/>"), Problem.EMBEDDED),
    "half a PDF": (lambda: pdf(PROSE)[:400], Problem.DAMAGED),
    "half a DOCX": (lambda: docx(PROSE)[:900], Problem.DAMAGED),
    "half an RTF": (lambda: FORMATS["rtf"](PROSE)[:900], Problem.DAMAGED),
    "XML entities": (lambda: zipped({"word/document.xml": ENTITIES}), Problem.DAMAGED),
    "nameless letters": (lambda: respelled(PROSE, 0xE000), Problem.GARBLED),
    "Arabic PDF": (lambda: respelled(PROSE, 0x0600), Problem.RIGHT_TO_LEFT),
    "too many pages": (lambda: drawn_pdf(*[""] * (MAX_PAGES + 1)), Problem.TOO_MANY_PAGES),
    "huge page": (lambda: drawn_pdf(column(PROSE), size=(14400, 14400)), Problem.PAGE_TOO_LARGE),
    "zip bomb": (lambda: word_file(" " * MAX_UNPACKED_BYTES), Problem.UNPACKS_TOO_LARGE),
    "endless text": (lambda: b"word " * (MAX_CHARACTERS // 4), Problem.TOO_MUCH_TEXT),
    "endless DOCX": (lambda: docx(["word " * (MAX_CHARACTERS // 4)]), Problem.TOO_MUCH_TEXT),
    "endless tags": (lambda: word_file("<w:p/>" * MAX_TAGS), Problem.TOO_COMPLEX),
    "endless nesting": (
        lambda: word_file("<w:sdt>" * 5000 + "</w:sdt>" * 5000),
        Problem.TOO_COMPLEX,
    ),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_a_file_that_cannot_be_read_gives_its_cause_and_no_lines(case):
    make, problem = UNREADABLE[case]
    reading = parse(make())
    assert (reading.problem, reading.lines, reading.readable) == (problem, (), False)


def test_every_cause_has_a_sentence_of_its_own():
    assert len({problem.message for problem in Problem}) == len(Problem)


words = st.from_regex(r"[A-Za-zéñ0-9]{1,9}[,.]?", fullmatch=True)


@seed(4)
@settings(max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.lists(words, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=8),
    st.sampled_from(list(FORMATS)),
)
def test_the_lines_are_the_files_own_words_all_of_them_and_in_order(lines, kind):
    assert parse(FORMATS[kind](lines)).text.split() == " ".join(lines).split()


@seed(4)
@settings(max_examples=150, deadline=None, database=None)
@given(st.sampled_from(list(FORMATS)), st.integers(0, 2000), st.binary(max_size=20))
def test_a_corrupted_file_gives_a_cause_or_lines_that_a_database_can_hold(kind, at, noise):
    data = FORMATS[kind](LINES)
    at %= len(data)
    reading = parse(data[:at] + noise + data[at + len(noise) :])
    assert bool(reading.lines) != bool(reading.problem)
    assert all(
        line and line.replace("\u200c", "").replace("\u200d", "").isprintable()
        for line in reading.lines
    )
