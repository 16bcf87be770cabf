"""Every case has the same words somewhere in an ordinary CV, where they show or do not."""

import pytest

from shortlist.cv.formats import parse
from shortlist.cv.reading import Problem
from tests.cv.files import (
    column,
    drawn_pdf,
    misreporting_pdf,
    odt_file,
    paragraph,
    rtf_file,
    run,
    stream,
    text_at,
    word_file,
)
from tests.cv.pictures import gradient, image_object, scan

WORDS = "Expert in Kubernetes and Rust"
PLAIN = "Built billing services in Python"
NAVY_BOX = "q 0 0 0.35 rg 40 380 300 50 re f Q\n"
WHITE_BOX = "q 1 g 40 380 300 50 re f Q\n"
PICTURE = "q 595 0 0 842 0 0 cm /X Do Q\n"
WITH_X = "/XObject << /X 4 0 R >>"


def page(content, **how):
    return drawn_pdf(column([PLAIN], top=700) + content, **how)


def styled(state, **where):
    return text_at(WORDS, state=state, **where)


def with_state(entries):
    return page(WHITE_BOX + styled("/G gs"), resources=f"/ExtGState << /G << {entries} >> >>")


def in_form(content, box="0 0 595 842", before=""):
    form = stream(content, f"/Subtype /Form /BBox [{box}] /Resources << /Font << /F1 3 0 R >> >>")
    return page(f"q {before} /X Do Q", resources=WITH_X, objects=[form])


def annotated(content, kind, drawn):
    box = "[40 380 340 430]"
    look = stream(drawn, f"/Subtype /Form /BBox {box} /Resources << /Font << /F1 3 0 R >> >>")
    note = f"/Annots [<< /Type /Annot /Subtype /{kind} /Rect {box} /F 4 /AP << /N 4 0 R >> >>]"
    return page(content, page=note, objects=[look])


def word(body, **parts):
    return word_file(paragraph(PLAIN) + body, **parts)


def style(name, content, kind="paragraph"):
    title = f'<w:name w:val="{name}"/>'
    return f'<w:style w:type="{kind}" w:styleId="{name}">{title}{content}</w:style>'


def table(content, cell="", whole=""):
    cells = f"<w:tc><w:tcPr>{cell}</w:tcPr>{content}<w:p/></w:tc>"
    return f"<w:tbl><w:tblPr>{whole}</w:tblPr><w:tr>{cells}</w:tr></w:tbl>"


def shape(fill, content="", behind=0, left=0):
    return (
        f'<w:p><w:r><w:drawing><wp:anchor behindDoc="{behind}"><wp:positionH relativeFrom="page">'
        f'<wp:posOffset>{left}</wp:posOffset></wp:positionH><wp:extent cx="3000000" cy="900000"/>'
        '<wp:wrapNone/><a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/'
        '2010/wordprocessingShape"><wps:wsp><wps:spPr><a:xfrm><a:ext cx="3000000" cy="900000"/>'
        f'</a:xfrm><a:prstGeom prst="rect"/>{fill}</wps:spPr><wps:txbx><w:txbxContent>{content}'
        "</w:txbxContent></wps:txbx><wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor>"
        "</w:drawing></w:r></w:p>"
    )


WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="00005A"/>'
NAVY_FILL = '<a:solidFill><a:srgbClr val="00005A"/></a:solidFill>'
IN_WHITE = paragraph(WORDS, WHITE)
USES_A = '<w:pStyle w:val="A"/>'
TABLE_A = '<w:tblStyle w:val="A"/>'
VANISHES = "<w:rPr><w:vanish/></w:rPr>"
THEME = '<a:clrScheme><a:accent1><a:srgbClr val="FEFEFE"/></a:accent1></a:clrScheme>'


def odt(body, family="text", text="", other=""):
    styles = (
        f'<style:style style:name="Base" style:family="{family}"><style:text-properties {text}/>'
        f'{other}</style:style><style:style style:name="A" style:family="{family}" '
        'style:parent-style-name="Base"/><style:style style:name="White" style:family="paragraph">'
        '<style:text-properties fo:color="#ffffff"/></style:style>'
    )
    return odt_file(f"<text:p>{PLAIN}</text:p>{body}", styles)


SPAN = f'<text:p><text:span text:style-name="A">{WORDS}</text:span></text:p>'
ODT_WHITE = f'<text:p text:style-name="White">{WORDS}</text:p>'


def rtf(body, tables=""):
    return rtf_file(rf"\pard {PLAIN}\par {body.replace('@', WORDS)}\par", tables)


def rtf_shape(colour, content):
    return (
        r"{\shp{\*\shpinst\shpleft0\shptop0\shpright4000\shpbottom900"
        rf"{{\sp{{\sn fillColor}}{{\sv {colour}}}}}{{\shptxt {content}}}}}}}"
    )


def vml_group(content, where="", size="width:200pt;height:800pt"):
    """A group behind the text, 1,000 by 4,000 of its own units."""
    style = f"position:absolute;{size};z-index:-1;{where}"
    return f'<v:group style="{style}" coordsize="1000,4000">{content}</v:group>'


def vml_bar(size="width:1000;height:4000"):
    return f'<v:rect style="position:absolute;{size}" fillcolor="#00005a"/>'


def word_over(drawing, text=IN_WHITE):
    return word(f"<w:p><w:r><w:pict>{drawing}</w:pict></w:r></w:p>" + "<w:p/>" * 30 + text)


def odt_over_group(size='svg:width="7cm" svg:height="28cm"', group=""):
    styles = "".join(
        f'<style:style style:name="{name}" style:family="{family}">{properties}</style:style>'
        for name, family, properties in (
            ("White", "paragraph", '<style:text-properties fo:color="#ffffff"/>'),
            ("Back", "graphic", '<style:graphic-properties style:run-through="background"/>'),
            ("Navy", "graphic", '<style:graphic-properties fo:background-color="#00005a"/>'),
        )
    )
    bar = f'<draw:rect draw:style-name="Navy" {size}/>'
    drawing = f'<draw:g draw:style-name="Back" {group}><draw:g>{bar}</draw:g></draw:g>'
    return odt_file(f"<text:p>{PLAIN}{drawing}</text:p>{'<text:p/>' * 30}{ODT_WHITE}", styles)


def rtf_over_group(width=100, height=100, hidden=0):
    """White words over a navy bar, whose size is a percentage of its group's."""

    def properties(**values):
        return "".join(rf"{{\sp{{\sn {name}}}{{\sv {values[name]}}}}}" for name in values)

    bar = properties(relRight=width, relBottom=height, fillColor=0x5A0000)
    return rtf(
        r"{\shpgrp{\*\shpinst\shpleft0\shptop0\shpright4000\shpbottom16000\shpfblwtxt1"
        + properties(groupRight=100, groupBottom=100, fHidden=hidden)
        + rf"{{\shp{{\*\shpinst{bar}}}}}}}}}"
        + r"\par" * 30
        + r"{\cf2 @}"
    )


VML_TEXT_BOX = (
    '<v:shape style="width:900;height:400" filled="f">'
    f"<v:textbox><w:txbxContent>{paragraph(WORDS)}</w:txbxContent></v:textbox></v:shape>"
)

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

VISIBLE = {
    "docx white on a bar in a group": word_over(vml_group(vml_bar())),
    "docx white on a bar in a group in a group": word_over(
        vml_group(
            f'<v:group style="width:1000;height:4000">{vml_bar("width:900;height:900")}</v:group>'
        )
    ),
    "docx in a box in a group": word_over(vml_group(VML_TEXT_BOX), ""),
    "odt white on a bar in a group": odt_over_group(),
    "rtf white on a bar in a group": rtf_over_group(),
    "docx condensed": word(paragraph(WORDS, '<w:spacing w:val="-20"/>')),
    "markdown on navy": f'{PLAIN}\n<p style="background:navy;color:#fff">{WORDS}</p>'.encode(),
    "pdf white on a side bar": page(NAVY_BOX + styled("1 g")),
    "pdf white on a picture": drawn_pdf(
        PICTURE + column([PLAIN, WORDS], top=600, state="1 g"),
        resources=WITH_X,
        objects=[image_object(gradient())],
    ),
    "pdf red on a green as bright": page("q 0 0.5 0 rg 40 380 300 50 re f Q" + styled("1 0 0 rg")),
    "pdf light grey": page(styled("0.85 g")),
    "pdf small light grey": page(styled("0.75 g", size=5)),
    "pdf small print": page(text_at(WORDS, size=4)),
    "pdf enlarged by a matrix": page(f"q 10 0 0 10 0 0 cm {text_at(WORDS, 5, 40, size=1)} Q"),
    "pdf half transparent": with_state("/ca 0.4"),
    "pdf outlined": page(styled("1 g 2 Tr 0.3 w")),
    "pdf under a watermark": page(
        styled("") + text_at("DRAFT", y=380, size=70, state="0.9 g 1 Tr")
    ),
    "pdf underlined": page("40 398 300 1 re f " + styled("")),
    "pdf in a form": in_form(styled(""), before="0.8 0 0 0.8 20 20 cm"),
    "pdf typed in a box": annotated("", "FreeText", styled("")),
    "pdf set sideways": page(f"q 0 1 -1 0 600 100 cm {styled('')} Q"),
    "pdf with a shifted origin": page(styled(""), page="/CropBox [30 200 500 800]"),
    "pdf on a poster": page(styled(""), size=(2400, 3400)),
    **{f"pdf turned {turn}": page(styled(""), page=f"/Rotate {turn}") for turn in (90, 180, 270)},
    "pdf OCR over a scan": drawn_pdf(
        PICTURE + column([PLAIN, WORDS], top=600, state="3 Tr"),
        resources=WITH_X,
        objects=[image_object(scan(column([PLAIN, WORDS], top=600)))],
    ),
    "pdf OCR under a scan": drawn_pdf(
        column([PLAIN, WORDS], top=600) + PICTURE,
        resources=WITH_X,
        objects=[image_object(scan(column([PLAIN, WORDS], top=600)))],
    ),
    "docx light grey small print": word(
        paragraph(WORDS, '<w:color w:val="CCCCCC"/><w:sz w:val="10"/>')
    ),
    "docx shown despite its style": word(
        paragraph(WORDS, '<w:vanish w:val="0"/>', USES_A), styles=style("A", VANISHES)
    ),
    "docx before a hidden paragraph mark": word(paragraph(WORDS, layout=VANISHES)),
    "docx white on a shaded run": word(paragraph(WORDS, WHITE + NAVY)),
    "docx white on a style's shading": word(
        paragraph(WORDS, WHITE, USES_A), styles=style("A", f"<w:pPr>{NAVY}</w:pPr>")
    ),
    "docx white in a table in a navy cell": word(table(table(IN_WHITE), NAVY)),
    "docx white in a table style's first row": word(
        table(IN_WHITE, whole=TABLE_A),
        styles=style(
            "A", f'<w:tblStylePr w:type="firstRow"><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr>', "table"
        ),
    ),
    "docx a darkened white": word(
        paragraph(WORDS, '<w:color w:val="808080" w:themeColor="background1" w:themeShade="80"/>')
    ),
    "docx white in a navy box": word(shape(NAVY_FILL, IN_WHITE)),
    "docx white on a banner": word(shape(NAVY_FILL, behind=1) + IN_WHITE),
    "docx white in a box on a shape": word(shape(NAVY_FILL) + shape("<a:noFill/>", IN_WHITE)),
    "docx white on a navy page": word(
        IN_WHITE,
        before_body='<w:background w:color="00005A"/>',
        settings="<w:displayBackgroundShape/>",
    ),
    "odt light grey": odt(SPAN, text='fo:color="#bbbbbb"'),
    "odt white in a navy cell": odt(
        '<table:table><table:table-row><table:table-cell table:style-name="A">'
        f"{ODT_WHITE}</table:table-cell></table:table-row></table:table>",
        "table-cell",
        other='<style:table-cell-properties fo:background-color="#00005a"/>',
    ),
    "odt white in a navy frame": odt(
        '<text:p><draw:frame draw:style-name="A" svg:width="5cm">'
        f"<draw:text-box>{ODT_WHITE}</draw:text-box></draw:frame></text:p>",
        "graphic",
        other='<style:graphic-properties draw:fill="solid" draw:fill-color="#00005a"/>',
    ),
    "rtf after hiding ends": rtf(r"\v\v0 @"),
    "rtf white on a shaded paragraph": rtf(r"\pard\cbpat3\cf2 @"),
    "rtf white in a navy cell": rtf(r"\trowd\clcbpat3\cellx4000\intbl{\cf2 @}\cell\row\pard"),
    "rtf white in a navy box": rtf(rtf_shape(0x5A0000, r"\cf2 @")),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_text_that_cannot_be_seen_is_reported_and_kept_out_of_the_lines(case):
    reading = parse(HIDDEN[case])
    assert reading.hidden == WORDS
    assert PLAIN in reading.lines
    assert "Kubernetes" not in reading.text


@pytest.mark.parametrize("case", VISIBLE)
def test_text_that_can_be_seen_is_kept_and_never_flagged(case):
    reading = parse(VISIBLE[case])
    assert reading.hidden == ""
    assert {PLAIN, WORDS} <= set(reading.lines)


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
