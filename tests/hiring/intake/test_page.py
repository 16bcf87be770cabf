from shortlist.hiring.review import listing
from shortlist.hiring.role_changes import ending
from tests.hiring.intake.test_sheet import HEADER
from tests.support import people
from tests.support.visitor import Page, Visitor

PAGE = "/app/roles/developer/import"
ROW = "<b>Ada</b>;ada@example.org;cvs/Ada.txt;03/04/2026;Yes;4;£55,000"


def send(desk, *rows, **fields):
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    sheet = "\n".join([HEADER.replace(",", ";"), *rows]).encode()
    files = [("file", ("people.csv", sheet)), ("cvs", ("ada.txt", people.cv(15)))]
    form = {"csrf": rita.open(PAGE).value("csrf"), **fields}
    return Page(rita, rita.http.post(PAGE, data=form, files=files))


def imported(desk):
    return desk.ask(listing.page, "developer", None, 10, None).items


def test_the_page_checks_then_imports_and_mails_nobody_until_the_release(desk):
    checked = send(desk, ROW, first="day", dry_run="yes")
    assert "<b>Ada</b> ada@example.org" in checked.text and imported(desk) == []

    role_page = send(desk, ROW, first="day")
    desk.wait("30d")

    (ada,) = imported(desk)
    assert (ada.stage, ada.total, ada.applied_at.month, desk.sent) == ("review", 15, 4, [])
    role_page.press("Release")
    desk.settle()
    assert desk.kinds(ada.id) == ["receipt"]


def test_the_page_names_each_row_at_fault(desk):
    page = send(desk, ROW, "Ben;ben@example.org;ben.txt;;yes;4;1")

    assert page.status == 422 and imported(desk) == []
    assert "Row 2" in page.text and "3 April or 4 March" in page.text
    assert "Row 3" in page.text and "ben.txt" in page.text
    assert "Nothing was imported" in page.text and not page.all("a", "Row")


def test_a_check_does_not_pass_an_empty_sheet_or_a_closed_role(desk):
    assert "nobody under the headings" in send(desk, dry_run="yes").text
    desk.do(ending.close, "developer", by="Rita Reviewer")
    assert "Reopen it" in send(desk, ROW, first="day", dry_run="yes").text


def test_two_people_never_share_a_cv_because_their_files_share_a_name(desk):
    page = send(desk, ROW, "Ben;ben@example.org;ben/ada.txt;;yes;4;1", first="day")

    assert "same name" in page.text and imported(desk) == []
