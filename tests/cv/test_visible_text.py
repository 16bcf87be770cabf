"""Every case has the same words somewhere in an ordinary CV, where they show."""

import pytest

from shortlist.cv.formats import parse
from tests.cv.files import (
    column,
    drawn_pdf,
    paragraph,
    text_at,
)
from tests.cv.hiding import (
    IN_WHITE,
    NAVY,
    NAVY_BOX,
    NAVY_FILL,
    ODT_WHITE,
    PICTURE,
    PLAIN,
    SPAN,
    TABLE_A,
    USES_A,
    VANISHES,
    VML_TEXT_BOX,
    WHITE,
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
from tests.cv.pictures import gradient, image_object, scan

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


@pytest.mark.parametrize("case", VISIBLE)
def test_text_that_can_be_seen_is_kept_and_never_flagged(case):
    reading = parse(VISIBLE[case])
    assert reading.hidden == ""
    assert {PLAIN, WORDS} <= set(reading.lines)
