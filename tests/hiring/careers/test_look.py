"""The advert's text, and the company's look on pages and in mail."""

import io
import itertools
import re

import pytest
from PIL import ExifTags, Image
from sqlalchemy.exc import OperationalError

from shortlist.engine.errors import Invalid
from shortlist.hiring.applications import links, rows
from shortlist.hiring.careers import colours, company, markdown
from tests.hiring.careers.form import QUESTIONS, TERMS, api, logo
from tests.support import people
from tests.support.visitor import Page

DETAILS = {"name": "Harbour <b>", "colour": "#FE0", "site": "harbour.example"}


def save(rita, page, file=None, **fields):
    hidden = {name: page.value(name) for name in ("csrf", "based_on")}
    files = {"logo": ("logo.png", file)} if file else None
    return Page(rita, rita.http.post("/app/company", data=hidden | fields, files=files))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("One\nTwo\n\n    Three", "<p>One<br>Two</p><p>Three</p>"),
        ("# A\n### B\n**c**", "<h2>A</h2><h3>B</h3><p><strong>c</strong></p>"),
        ("<img src=x>", "<p>&lt;img src=x&gt;</p>"),
        ("[a](javascript:alert(1)) [b](/app)", "<p>[a](javascript:alert(1)) [b](/app)</p>"),
        ("![a](https://example.org/a)", '<p>!<a href="https://example.org/a">a</a></p>'),
    ],
)
def test_markdown_keeps_line_breaks_and_makes_no_tag_of_its_own_text(text, html):
    assert markdown.as_html(text).replace("\n", "") == html


def test_a_summary_has_neither_headings_nor_marks():
    assert markdown.summary("## Us\nWe **build**\nboats.\n- Big ones", 22) == "We build boats. Big…"


@pytest.mark.parametrize(("scheme", "page"), [("light", "#f6f6f4"), ("dark", "#26272f")])
def test_any_colour_keeps_its_text_readable(scheme, page):
    for channels in itertools.product((0, 0x44, 0x77, 0xBB, 0xFF), repeat=3):
        it = colours.shades("#" + bytes(channels).hex(), scheme)
        pairs = [(it.on_fill, it.fill), (it.on_fill, it.hover), (it.on_text, it.text)]
        pairs += [(it.text, page), (it.text, it.soft)]
        assert min(colours.contrast(*pair) for pair in pairs) >= 4.5, it


def test_contrast_is_as_wcag_gives_it():
    assert colours.contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize(
    "data", [b'<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>', logo()[:90], b""]
)
def test_what_is_not_a_whole_picture_is_no_logo(data):
    with pytest.raises(Invalid, match="Save the logo as PNG"):
        company.drawn_logo(data)


def test_a_logo_is_drawn_anew_and_small():
    png = company.drawn_logo(logo("JPEG", (2000, 500)) + b"<script>")
    drawn = Image.open(io.BytesIO(png))
    assert (drawn.format, drawn.size, b"<script>" in png) == ("PNG", (640, 160), False)


@pytest.mark.parametrize(
    ("kind", "size"), [("PNG", (3001, 3000)), ("PNG", (10_001, 1)), ("WEBP", (2001, 1500))]
)
def test_a_small_file_with_too_many_pixels_is_refused(kind, size):
    Image.new("1", size).save(file := io.BytesIO(), kind, lossless=True)
    with pytest.raises(Invalid, match="over 9 million pixels"):
        company.drawn_logo(file.getvalue())


def test_a_large_logo_is_turned_upright_and_loses_its_empty_margin():
    picture, exif = Image.new("P", (2800, 1000), 0), Image.Exif()
    picture.putpalette([0, 0, 0, 255, 0, 0])
    picture.paste(1, (400, 100, 2400, 900))
    exif[ExifTags.Base.Orientation] = 6
    picture.save(file := io.BytesIO(), "PNG", transparency=0, exif=exif)

    drawn = Image.open(io.BytesIO(company.drawn_logo(file.getvalue())))

    assert (drawn.size, drawn.getcolors()) == ((128, 320), [(128 * 320, (255, 0, 0, 255))])


def test_the_look_is_on_the_job_pages_the_applicants_pages_and_their_mail(desk, rita, outsider):
    notice = "## What we keep\nVery little."
    assert (
        "Saved."
        in save(rita, rita.open("/app/company"), logo(), privacy_notice=notice, **DETAILS).text
    )
    id, settings = desk.apply(people.INVITE), desk.database.settings
    own = [links.applicant_link(settings, purpose, desk.row(id)) for purpose in ("status", "book")]
    errors = ["/jobs/nothing", "/status/cut-short", "/applied/cut-short"]
    assert {outsider.open(path).status for path in errors} == {404, 422}
    assert "Harbour" not in rita.open("/app/roles/nothing").text
    for page in map(outsider.open, ["/jobs", "/jobs/developer", *errors, *own]):
        assert page.all("a", "Harbour <b>") and "Harbour <b>" not in page.html
        assert page.all("a", "Our site")[0].attributes["href"] == "https://harbour.example"
        assert "What we keep Very little." in page.follow("Privacy notice").text
        assert "/look.css?v=ffee00" in page.html
    address = page.all("img")[0].attributes["src"]
    assert outsider.http.get(address).content == company.drawn_logo(logo())
    assert "--fill: #ffee00; --on-fill: #000000" in outsider.http.get("/look.css").text
    (mail,) = desk.mails(id, "invite")
    assert f'<img src="{settings.public_url}{address}" alt="Harbour &lt;b&gt;"' in mail.html
    assert "background:#ffee00;color:#000000" in mail.html
    assert f"Privacy notice: {settings.public_url}/privacy-notice" in mail.text


def test_an_error_page_is_plain_if_the_database_cannot_give_the_look(outsider, monkeypatch):
    def fail(tx):
        raise OperationalError("", None, OSError())

    monkeypatch.setattr(company, "look", fail)
    for path, status in (("/jobs", 503), ("/nothing", 404)):
        page = outsider.open(path)
        assert page.status == status and page.all("a", "See the open roles")


@pytest.mark.parametrize(
    "bad", [{"site": "javascript:alert(1)"}, {"privacy_notice": "data:,x"}, {"colour": "red;}"}]
)
def test_a_bad_detail_saves_nothing_and_keeps_what_was_typed(desk, rita, bad):
    refused = save(rita, rita.open("/app/company"), logo(), name="Harbour", **bad)
    assert (refused.status, refused.value("name"), refused.value("with_logo")) == (
        422,
        "Harbour",
        "yes",
    )
    assert desk.ask(company.look) == company.Look()


def test_a_second_tab_does_not_silently_undo_the_first(desk, rita):
    first, second = rita.open("/app/company"), rita.open("/app/company")
    assert [save(rita, first, name="Harbour").status for _tap in range(2)] == [200, 200]
    refused = save(rita, second, colour="#123456")
    assert refused.status == 409 and desk.ask(company.look).name == "Harbour"
    refused.press("Save")
    assert desk.ask(company.look).colour == "#123456"


def test_the_api_sets_the_look_and_takes_back_what_it_gave(desk, outsider):
    http = api(desk)
    http.put("/api/v1/company", json=DETAILS)
    seen = http.put("/api/v1/company/logo", files={"logo": ("l.webp", logo("WEBP"))}).json()
    assert (seen["colour"], outsider.http.get(seen["logo_path"]).status_code) == ("#ffee00", 200)
    assert http.put("/api/v1/company", json=seen).json() == seen
    assert http.delete("/api/v1/company/logo").json()["logo_path"] == ""
    assert outsider.http.get("/logo.png").status_code == 404
    assert outsider.http.put("/api/v1/company", json={}).status_code == 401


def test_the_advert_shows_place_workplace_and_pay(desk, outsider):
    desk.put_role(**TERMS)
    for path in ("/jobs", "/jobs/developer"):
        assert "Bristol, United Kingdom Hybrid £34,000 – £40,000 a year" in outsider.open(path).text


def test_the_editor_previews_an_advert_that_has_no_rubric_yet(rita, outsider):
    typed = {"title": "Cook", "employer": "Harbour", "description": "## Soup", "pay.min": "14"}
    preview = rita.open("/app/new-role").press("Preview", typed | {"pay.currency": "GBP"})
    assert "<h2>Soup</h2>" in preview.html and "From £14 a year" in preview.text
    assert preview.all("button", "Send my application")[0].form is None
    assert preview.press("Back to editing").value("description") == "## Soup"
    assert outsider.open("/jobs/cook").status == 404


def test_a_preview_changes_no_role(desk, rita):
    desk.put_role(questions=QUESTIONS)
    preview = rita.open("/app/roles/developer/edit").press("Preview", title="Builder")
    assert "Builder" in preview.text and "Cover letter (optional)" in preview.text
    assert desk.ask(rows.role, "developer").file.title == "Developer"
    preview.press("Back to editing").press("Save changes")
    assert desk.ask(rows.role, "developer").file.title == "Builder"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("See https://example.org/about.", ["https://example.org/about"]),
        (
            "(www.example.org/jobs), or ada@example.org",
            ["https://www.example.org/jobs", "mailto:ada@example.org"],
        ),
        ("Is it www.example.org:8080?job=7?", ["https://www.example.org:8080?job=7"]),
        ("ASP.NET, Socket.io, Node.js and ftp://example.org", []),
    ],
)
def test_a_bare_address_in_an_advert_is_a_link(text, links):
    assert re.findall('href="(.*?)"', markdown.as_html(text)) == links
