"""Makes an ordinary CV in each format, with the same words set in it in some special way."""

from tests.cv.files import (
    column,
    drawn_pdf,
    odt_file,
    paragraph,
    rtf_file,
    stream,
    text_at,
    word_file,
)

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
