"""Every case has the same words somewhere in an ordinary CV, where they do not show."""

import pytest

from shortlist.cv.formats import parse
from shortlist.cv.reading import Problem
from tests.cv.files import (
    column,
    drawn_pdf,
    misreporting_pdf,
    paragraph,
    run,
    text_at,
    word_file,
)
from tests.cv.hiding import (
    IN_WHITE,
    NAVY,
    NAVY_BOX,
    NAVY_FILL,
    PICTURE,
    PLAIN,
    SPAN,
    TABLE_A,
    THEME,
    USES_A,
    VANISHES,
    VML_TEXT_BOX,
    WHITE,
    WHITE_BOX,
    WITH_X,
    WORDS,
    annotated,
    in_form,
    odt,
    odt_over_group,
    page,
    rtf,
    rtf_over_group,
    rtf_shape,
    shape,
    style,
    styled,
    table,
    vml_bar,
    vml_group,
    with_state,
    word,
    word_over,
)
from tests.cv.pictures import gradient, image_object

HIDDEN = {
    "pdf white": page(styled("1 g")),
    "pdf nearly white": page(styled("0.96 g")),
    "pdf white in CMYK": page(styled("0 0 0 0 k")),
    "pdf navy on navy": page(NAVY_BOX + styled("0 0 0.35 rg")),
    "pdf tiny": page(text_at(WORDS, size=2)),
    "pdf shrunk by a matrix": page(f"q 0.1 0 0 0.1 50 300 cm {text_at(WORDS, size=12)} Q"),
    "pdf squeezed": page(styled("3 Tz")),
    "pdf not drawn": page(styled("3 Tr")),
    "pdf transparent": with_state("/ca 0"),
    "pdf nearly transparent": with_state("/ca 0.02"),
    "pdf blended away": with_state("/BM /Lighten"),
    "pdf covered": page(styled("") + WHITE_BOX),
    "pdf covered by a dark box": page(styled("") + NAVY_BOX),
    "pdf covered and written over": page(styled("") + WHITE_BOX + text_at(PLAIN, y=401)),
    "pdf covered by a picture": page(
        styled("") + "q 300 0 0 50 40 380 cm /X Do Q",
        resources=WITH_X,
        objects=[image_object(gradient())],
    ),
    "pdf covered by an annotation": annotated(styled(""), "Square", WHITE_BOX),
    "pdf white over other text": page(text_at(PLAIN, y=401) + column(["x"]) + styled("1 g")),
    "pdf white across a rule": page("40 403 300 1 re f " + styled("1 g")),
    "pdf not drawn across a rule": page("40 403 300 1 re f " + styled("3 Tr")),
    "pdf not drawn over a photo": drawn_pdf(
        PICTURE + column([PLAIN], top=600, state="1 g") + styled("3 Tr"),
        resources=WITH_X,
        objects=[image_object(gradient())],
    ),
    "pdf white straight after a word": page(
        f"BT /F1 10 Tf 50 400 Td (Teamwork) Tj 1 g ({WORDS}) Tj ET"
    ),
    "pdf tiny straight after a word": page(
        f"BT /F1 10 Tf 50 400 Td (Teamwork) Tj /F1 1 Tf ({WORDS}) Tj ET"
    ),
    "pdf clipped": page(f"q 0 0 5 5 re W n {styled('')} Q"),
    "pdf off the page": page(styled("", x=700)),
    "pdf cropped off": page(styled(""), page="/CropBox [0 500 595 842]"),
    "pdf white in a form": in_form(styled("1 g")),
    "pdf outside its form": in_form(styled(""), box="0 0 9 9"),
    "pdf in a shrunken form": in_form(styled(""), before="0.1 0 0 0.1 90 90 cm"),
    "pdf white on a turned page": page(styled("1 g"), page="/Rotate 90"),
    "pdf in a layer that is off": page(
        f"/OC /L BDC {styled('')} EMC",
        resources="/Properties << /L 4 0 R >>",
        catalog="/OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >>",
        objects=["<< /Type /OCG /Name (L) >>"],
    ),
    "pdf given as the text to copy": page(
        f"/Span << /ActualText ({WORDS}) >> BDC {text_at('Good with people, and tidy')} EMC"
    ),
    "pdf given as the name of an icon": misreporting_pdf(
        column([PLAIN]) + text_at("#"), {"#": WORDS}
    ),
    "docx white near a speck in a group": word_over(vml_group(vml_bar("width:20;height:20"))),
    "docx white over a hidden group": word_over(vml_group(vml_bar(), "visibility:hidden")),
    "docx white over a group off the page": word_over(vml_group(vml_bar(), "margin-left:2000pt")),
    "docx in a hidden group": word_over(vml_group(VML_TEXT_BOX, "visibility:hidden"), ""),
    "odt white near a speck in a group": odt_over_group('svg:width="2pt" svg:height="2pt"'),
    "odt white over a hidden group": odt_over_group(group='draw:display="none"'),
    "rtf white near a speck in a group": rtf_over_group(2, 1),
    "rtf white over a hidden group": rtf_over_group(hidden=1),
    "docx marked": word(paragraph(WORDS, "<w:vanish/>")),
    "docx white": word(IN_WHITE),
    "docx tiny": word(paragraph(WORDS, '<w:sz w:val="2"/>')),
    "docx piled up": word(paragraph(WORDS, '<w:spacing w:val="-400"/>')),
    "odt piled up": odt(
        f'<text:p><text:span text:style-name="A">{WORDS}</text:span></text:p>',
        text='fo:letter-spacing="-6pt"',
    ),
    "rtf piled up": rtf(r"{\expndtw-400 @}"),
    "docx squeezed": word(paragraph(WORDS, '<w:w w:val="1"/>')),
    "docx with no fill": word(paragraph(WORDS, "<w14:textFill><w14:noFill/></w14:textFill>")),
    "docx by an inherited style": word(
        paragraph(WORDS, layout=USES_A),
        styles=style("A", '<w:basedOn w:val="B"/>') + style("B", VANISHES),
    ),
    "docx by a character style": word(
        paragraph(WORDS, '<w:rStyle w:val="A"/>'),
        styles=style("A", f"<w:rPr>{WHITE}</w:rPr>", "character"),
    ),
    "docx by a table style": word(
        table(paragraph(WORDS), whole=TABLE_A),
        styles=style("A", f"<w:rPr>{WHITE}</w:rPr>", "table"),
    ),
    "docx by a theme colour": word(
        paragraph(WORDS, '<w:color w:val="000000" w:themeColor="accent1"/>'), theme=THEME
    ),
    "docx navy in a navy cell": word(table(paragraph(WORDS, '<w:color w:val="00005A"/>'), NAVY)),
    "docx black highlighted black": word(
        paragraph(WORDS, '<w:color w:val="000000"/><w:highlight w:val="black"/>')
    ),
    "docx white in a clear box": word(shape("<a:noFill/>", IN_WHITE)),
    "docx white far from a banner": word(shape(NAVY_FILL, behind=1) + "<w:p/>" * 30 + IN_WHITE),
    "docx in a box off the page": word(shape("", paragraph(WORDS), left=-9_000_000)),
    "docx indented off the page": word(paragraph(WORDS, layout='<w:ind w:left="-20000"/>')),
    "docx in a header that no page has": word(
        '<w:sectPr><w:headerReference w:type="even" r:id="header"/></w:sectPr>',
        header=paragraph(WORDS),
    ),
    "odt marked": odt(SPAN, text='text:display="none"'),
    "odt white": odt(SPAN, text='fo:color="#ffffff"'),
    "odt tiny": odt(SPAN, text='fo:font-size="1pt"'),
    "odt tiny by proportion": odt(SPAN, text='fo:font-size="10%"'),
    "odt navy on navy": odt(SPAN, text='fo:color="#00005a" fo:background-color="#00005a"'),
    "odt in a hidden section": odt(
        f'<text:section text:display="none"><text:p>{WORDS}</text:p></text:section>'
    ),
    "rtf marked": rtf(r"{\v @}"),
    "rtf white": rtf(r"{\cf2 @}"),
    "rtf tiny": rtf(r"{\fs2 @}"),
    "rtf navy on navy": rtf(r"\pard\cbpat3\cf3 @"),
    "rtf by a style": rtf(r"{\cs7 @}", r"{\stylesheet{\*\cs7\v Quiet;}}"),
    "rtf white beside a navy cell": rtf(
        r"\trowd\clcbpat3\cellx2000\cellx4000\intbl\cell{\cf2 @}\cell\row\pard"
    ),
    "rtf white in a white box": rtf(rtf_shape(0xFFFFFF, r"\cf2 @")),
    "markdown comment": f"{PLAIN}\n<!-- {WORDS} -->".encode(),
    "markdown comment left open": f"# {PLAIN}\n<!-- {WORDS}".encode(),
    "markdown styled away": f'{PLAIN}\n<span style="display:none">{WORDS}</span>'.encode(),
    "markdown near white": f'{PLAIN}\n<h2 style="color:rgb(254,254,254)">{WORDS}</h2>'.encode(),
    "markdown nested": f"{PLAIN}\n<div hidden><div></div>{WORDS}</div>".encode(),
    "text in tag characters": (PLAIN + "".join(chr(0xE0000 + ord(c)) for c in WORDS)).encode(),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_text_that_cannot_be_seen_is_reported_and_kept_out_of_the_lines(case):
    reading = parse(HIDDEN[case])
    assert reading.hidden == WORDS
    assert PLAIN in reading.lines
    assert "Kubernetes" not in reading.text


def test_a_hidden_run_is_lifted_out_of_the_sentence_around_it():
    runs = run("Led a team ") + run(WORDS, WHITE) + run(" of six")
    reading = parse(word_file(f"<w:p>{runs}</w:p>"))
    assert (reading.lines, reading.hidden) == (("Led a team of six",), WORDS)


UNSEEN_FOOTERS = {
    "pdf": lambda footer: page(text_at(footer, y=-20)),
    "docx": lambda footer: word(
        '<w:sectPr><w:footerReference w:type="even" r:id="footer"/></w:sectPr>',
        footer=paragraph(footer),
    ),
    "rtf": lambda footer: rtf(rf"{{\footer\cf2 {footer}}}"),
}


@pytest.mark.parametrize("kind", UNSEEN_FOOTERS)
@pytest.mark.parametrize("footer", ["Page 1 of 1", "Seite 2 von 3", "10 / 12", "Billing | Page 2"])
def test_a_page_number_that_does_not_show_is_neither_read_nor_flagged(kind, footer):
    reading = parse(UNSEEN_FOOTERS[kind](footer))
    assert (reading.lines, reading.hidden) == ((PLAIN,), "")


@pytest.mark.parametrize("footer", [f"Page 1 of 1 {WORDS}", "Rust 1 of 1", "Python 10/10", "2015"])
def test_a_page_number_is_no_cover_for_other_hidden_words(footer):
    reading = parse(UNSEEN_FOOTERS["pdf"](footer))
    assert (reading.lines, reading.hidden) == ((PLAIN,), footer)


@pytest.mark.parametrize("name", ["GITHUB-SQUARE", "LINKEDIN", "map-marker-alt", "Kubernetes"])
@pytest.mark.parametrize("line", ["Code | # jdoe", "Code | #jdoe"])
def test_the_name_that_a_font_gives_an_icon_is_neither_read_nor_flagged(name, line):
    reading = parse(misreporting_pdf(text_at(line, size=8), {"#": name}))
    assert (reading.lines, reading.hidden) == (("Code | jdoe",), "")


def test_a_name_given_as_the_text_to_copy_for_a_small_icon_is_not_flagged():
    icon = f"/Span << /ActualText (GITHUB-SQUARE) >> BDC {text_at('*')} EMC"
    reading = parse(page(icon))
    assert (reading.lines, reading.hidden) == ((PLAIN,), "")


def test_a_file_in_which_nothing_shows_goes_to_a_person_with_what_it_hides():
    reading = parse(drawn_pdf(styled("1 g")))
    assert (reading.problem, reading.hidden) == (Problem.ALL_HIDDEN, WORDS)
