from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest

from shortlist.engine.errors import Invalid
from shortlist.hiring.intake import applying, sheet
from shortlist.hiring.privacy import export
from tests.cv.files import OOXML, RELATIONS, zipped
from tests.hiring.intake.test_adding import PAGE as ADD
from tests.hiring.intake.test_adding import read_all, upload
from tests.hiring.intake.test_page import PAGE, imported
from tests.hiring.intake.test_sheet import ROLE
from tests.hiring.mailbox.mails import cv
from tests.support import people
from tests.support.visitor import Page, Visitor

MAIN = f'xmlns="{OOXML}/spreadsheetml/2006/main"'


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def xlsx(*rows, more=""):
    """A datetime is given as Excel stores one: a number of days, in a date's style."""

    def cell(place, value):
        if isinstance(value, datetime):
            days = (value - datetime(1899, 12, 30, tzinfo=UTC)).days
            return f'<c r="{place}" s="1"><v>{days}</v></c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        kind = ' t="b"' * isinstance(value, bool)
        return f'<c r="{place}"{kind}><v>{value + 0}</v></c>'

    cells = "".join(
        f'<row r="{n}">'
        + "".join(cell(f"{chr(65 + at)}{n}", v) for at, v in enumerate(row))
        + "</row>"
        for n, row in enumerate(rows, start=1)
    )

    def relation(kind, target):
        one = f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{one}</Relationships>'

    return zipped(
        {
            "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets>'
            '<sheet name="People" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
            "xl/styles.xml": f'<styleSheet {MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
            "</cellXfs></styleSheet>",
            "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{cells}{more}</sheetData>"
            "</worksheet>",
        }
    )


def read(data, **chosen):
    return sheet.read(data, ROLE, lambda *_: None, chosen=chosen)


def send(rita, data, **fields):
    form = {"csrf": rita.open(PAGE).value("csrf"), **fields}
    return Page(rita, rita.http.post(PAGE, data=form, files={"file": ("people", data)}))


def test_a_workbook_gives_the_same_rows_as_a_csv():
    header = ["First name", "Surname", "E-mail", "Applied", "right_to_work", "years", "salary"]
    day = datetime(2026, 4, 3, tzinfo=UTC)
    workbook = xlsx(
        ["Export"], [], header, ["Ada", "Okafor", "ada@example.org", day, True, 2.125, 5e4]
    )
    csv = f"Export\n\n{','.join(header)}\nAda,Okafor,ada@example.org,2026-04-03,yes,2.1250,50000"
    assert read(workbook) == read(csv.encode())
    assert [(row.number, row.name, row.cv) for row in read(workbook)] == [(4, "Ada Okafor", "")]


def test_a_workbook_with_one_cell_far_away_is_refused_before_it_fills_the_memory():
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(Invalid, match="far outside"):
        read(xlsx(["name", "email"], more=far))


def test_a_column_can_be_named_by_its_heading_and_a_wrong_one_is_told():
    data = b"Wer;Kontakt;Jahre;Resume\nAda Okafor;ada@example.org;4;https://ats.example/1"
    (row,) = read(data, name="wer", email="#2", years="Jahre", cv="")
    assert (row.name, row.email, row.answers, row.cv) == (
        "Ada Okafor",
        "ada@example.org",
        {"years": 4},
        "",
    )
    with pytest.raises(Invalid, match="no column “Who”"):
        read(data, name="Who")


def test_the_page_matches_columns_without_asking_for_the_sheet_again(desk, rita):
    step = send(rita, xlsx(["Who", "Contact", "years"], ["Ada", "ada@example.org", 4]), match="yes")
    assert "Contact: ada@example.org" in step.text and step.value("column.years") == "#3"
    refused = step.press("Import", {"column.name": "#1"})
    assert refused.status == 422 and imported(desk) == []
    checked = refused.press("Only check", {"column.email": "#2"})
    assert "No column is matched to cv, right_to_work, salary" in checked.text
    checked.press("Import")
    assert [(one.name, one.answers) for one in imported(desk)] == [("Ada", {"years": 4})]


@pytest.mark.both_engines
def test_what_a_row_lacks_fails_no_rule_and_the_receipt_asks_for_it(desk, rita):
    send(rita, b"name,email,years,salary\nAda,ada@example.org,4,\nBen,ben@example.org,4,")
    desk.settle()
    ada, ben = sorted(imported(desk), key=lambda one: one.name)
    assert (ada.route, [rule.key for rule in ada.rules], ben.earlier) == ("review", ["years"], [])
    assert "Not asked" in rita.open(f"/app/applications/{ada.id}").text
    assert rita.open(f"/app/applications/{ada.id}/cv").status == 404
    assert desk.ask(export.export_application, ada.id)

    desk.do(applying.release_import, "developer", by="Rita Reviewer")
    desk.settle()
    (receipt,) = desk.mails(ada.id)
    asked = [rule.key for rule in ROLE.rules if f"- {rule.question}" in receipt.text]
    assert asked == ["right_to_work", "salary"] and "do not have your CV" in receipt.text

    answers = {"answers.right_to_work": "Yes", "answers.salary": "50000"}
    own = Visitor(desk.database).open(receipt.link("status"))
    assert "Your CV" in own.text and "A new CV" not in own.text
    own.press("Save my changes", answers, cv=("cv.txt", people.cv(15)))
    desk.settle()
    ada = desk.get(ada.id)
    assert (ada.total, ada.not_asked, ada.flags) == (15, [], ["amended", "imported"])


def test_an_answer_that_was_not_asked_holds_an_invite_that_nothing_else_holds(desk):
    id = desk.apply(people.INVITE, answers={"salary": ""}, imported_by="Rita", settle=False)
    desk.apply(people.INVITE, email=desk.row(id).email)
    assert (desk.get(id).stage, desk.get(id).route) == ("review", "invite")
    assert desk.get(id).flags == ["not_asked", "repeat_differs"]


def test_a_cv_that_is_added_later_joins_the_row_that_lacked_one(desk, rita):
    send(rita, b"name,email\nGrace Hopper,grace@example.net")
    upload(rita, {"g.txt": cv()})
    read_all(desk)
    assert "Gave a CV to 1 application" in rita.open(ADD).press("Confirm").text
    desk.settle()
    assert [one.total for one in imported(desk)] == [20] and desk.sent == []


def test_a_link_in_place_of_a_cv_is_told_with_the_way_out():
    data = b"name,email,resume\nAda Okafor,ada@example.org,https://files.example/ada.pdf"
    with pytest.raises(Invalid, match=r"is a link.*match no column"):
        read(data)
    assert read(data, cv="")[0].cv == ""
