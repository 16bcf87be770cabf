"""Small builders for the files that tests read."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

LINES_PER_PAGE = 48


def pdf(lines):
    """An ordinary PDF with these lines (Windows-1252 letters), on as many pages as they need."""
    lines = list(lines)
    pages = [lines[at : at + LINES_PER_PAGE] for at in range(0, len(lines), LINES_PER_PAGE)]
    return drawn_pdf(*[column(page) for page in pages or [[]]])


def docx(lines):
    """An ordinary DOCX with a paragraph for each line."""
    return word_file("".join(paragraph(line) for line in lines))


def text_at(words, x=50, y=400, size=10, state=""):
    """PDF operators that draw words, after the operators in `state`."""
    encoded = words.encode("cp1252").hex()
    return f"q BT /F1 {size} Tf {state} {x} {y} Td <{encoded}> Tj ET Q\n"


def column(lines, x=50, top=790, **how):
    return "".join(text_at(line, x, top - 15 * row, **how) for row, line in enumerate(lines))


def stream(content, entries=""):
    packed = zlib.compress(content.encode("latin-1") if isinstance(content, str) else content)
    head = f"<< {entries} /Filter /FlateDecode /Length {len(packed)} >>\nstream\n"
    return head.encode() + packed + b"\nendstream"


def misreporting_pdf(content, reports):
    """A PDF whose font reports other text for some of the letters that it draws."""
    pairs = " ".join(f"<{ord(c):02x}> <{reports[c].encode('utf-16-be').hex()}>" for c in reports)
    letter_map = stream(f"begincmap {len(reports)} beginbfchar {pairs} endbfchar endcmap")
    return drawn_pdf(content, font="/ToUnicode 4 0 R", objects=[letter_map])


def drawn_pdf(*pages, size=(595, 842), page="", resources="", font="", catalog="", objects=()):
    """A PDF from each page's operators. `objects` are numbered from 4."""
    first_page = 4 + len(objects)
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding {font} >>",
        *objects,
    ]
    for content in pages:
        bodies.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}] {page} /Contents "
            f"{len(bodies) + 2} 0 R /Resources << /Font << /F1 3 0 R >> {resources} >> >>"
        )
        bodies.append(stream(content))
    data, offsets = b"%PDF-1.7\n", ""
    for number, body in enumerate(bodies, start=1):
        offsets += f"{len(data):010} 00000 n \n"
        body = body.encode() if isinstance(body, str) else body
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(bodies) + 1
    end = f"xref\n0 {count}\n0000000000 65535 f \n{offsets}"
    end += f"trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + end.encode()


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            # A bare ZipInfo has a fixed date, so the same lines always give the same bytes.
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


OOXML = "http://schemas.openxmlformats.org"
RELATIONS = f"{OOXML}/officeDocument/2006/relationships"
WORD_NAMESPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:a="{OOXML}/drawingml/2006/main" '
    f'xmlns:wp="{OOXML}/drawingml/2006/wordprocessingDrawing" xmlns:r="{RELATIONS}" '
    f'xmlns:mc="{OOXML}/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)


def run(words, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(words)}</w:t></w:r>'


def paragraph(words, look="", layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{run(words, look)}</w:p>"


def word_file(body, before_body="", **parts):
    """A DOCX from its body's XML. Each further part, such as `styles`, has its name as its id."""

    def relations(*links):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for kind, target in links
        )
        package = f"{OOXML}/package/2006/relationships"
        return f'<Relationships xmlns="{package}">{listed}</Relationships>'

    def part(tag, content):
        return f"<{tag} {WORD_NAMESPACES}>{content}</{tag}>"

    roots = {"header": "w:hdr", "footer": "w:ftr", "theme": "a:theme"}
    return zipped(
        {
            "[Content_Types].xml": (
                f'<Types xmlns="{OOXML}/package/2006/content-types"><Default Extension="rels" '
                'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
                '<Default Extension="xml" ContentType="application/xml"/>'
                '<Override PartName="/word/document.xml" ContentType="application/vnd.'
                'openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
            ),
            "_rels/.rels": relations(("officeDocument", "word/document.xml")),
            "word/_rels/document.xml.rels": relations(*[(name, f"{name}.xml") for name in parts]),
            "word/document.xml": part("w:document", f"{before_body}<w:body>{body}</w:body>"),
        }
        | {f"word/{name}.xml": part(roots.get(name, f"w:{name}"), parts[name]) for name in parts}
    )


ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *[(name, name) for name in ("office", "text", "style", "table")],
        ("draw", "drawing"),
        ("fo", "xsl-fo-compatible"),
        ("svg", "svg-compatible"),
    ]
)


def odt_file(body, styles="", master="", **parts):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODF_NAMESPACES}><office:body><office:text>"
            f"{body}</office:text></office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {ODF_NAMESPACES}><office:styles>{styles}"
            f"</office:styles><office:master-styles>{master}</office:master-styles>"
            "</office:document-styles>",
        }
        | parts
    )


def rtf_file(body, tables=""):
    """An RTF in which colour 1 is black, 2 is white and 3 is navy."""
    colours = r"\red0\green0\blue0;\red255\green255\blue255;\red0\green0\blue90;"
    return (rf"{{\rtf1\ansi\ansicpg1252{{\colortbl;{colours}}}{tables} {body}}}").encode()
