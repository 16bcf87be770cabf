import re
import threading

import pytest

from shortlist.hiring.intake import importing
from shortlist.hiring.review import listing
from shortlist.hiring.role_changes import ending
from tests.hiring.intake.test_sheet import HEADER
from tests.hiring.pages.tour import served_desk
from tests.support import browser, people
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


@pytest.mark.long
def test_the_page_shows_how_far_an_import_has_come(chromium, tmp_path, monkeypatch):
    may_go_on, finish = threading.Event(), importing.record

    def record(*arguments, **named):
        may_go_on.wait(60)
        return finish(*arguments, **named)

    monkeypatch.setattr(importing, "record", record)
    with served_desk(tmp_path) as desk:
        tab = browser.new_tab(chromium, desk.database.settings.public_url)
        browser.sign_in(tab, desk.database, desk.reviewer).goto(PAGE)
        sheet = b"name,email\nAda,ada@example.org\nBen,ben@example.org"
        tab.locator("[name=file]").set_input_files(
            {"name": "people.csv", "mimeType": "text/csv", "buffer": sheet}
        )
        browser.press(tab, "Next")
        # Playwright does not look at a page that is being left, so the page reports on itself.
        report = "() => console.log(progress.checkVisibility(), progress.innerText)"
        tab.evaluate(f"setInterval({report}, 50)")
        with tab.expect_console_message(lambda line: re.match("true.* 2 applications", line.text)):
            tab.get_by_role("button", name="Import", exact=True).click(no_wait_after=True)
        may_go_on.set()
        tab.wait_for_url("**/developer?imported=*")
        assert len(imported(desk)) == 2
