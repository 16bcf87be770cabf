"""CVs and their spreadsheet give the same applications in either order, or in one ZIP."""

import pytest

from tests.cv.files import zipped
from tests.hiring.intake.test_adding import PAGE, read_all, upload
from tests.hiring.intake.test_page import imported
from tests.support import people
from tests.support.visitor import Page, Visitor

IMPORT = "/app/roles/developer/import"


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def cv(name, email):
    return f"{name}\n{email}\n".encode() + people.cv(people.INVITE)


CVS = {
    "ada/cv.txt": cv("Ada Okafor", "ada@example.org"),
    "ben/cv.txt": cv("Ben Roth", "ben@example.org"),
}


def sheet(with_cv, ben="ben@example.org"):
    rows = [
        ("name,email,applied_at,right_to_work,years,salary", "cv"),
        ("Ada Okafor,ada@example.org,2026-11-20,no,0,99000", "ada/cv.txt"),
        (f"Ben Roth,{ben},2026-11-21,yes,5,50000", "ben/cv.txt"),
    ]
    return "\n".join(",".join(row[: 1 + with_cv]) for row in rows).encode()


def import_sheet(rita, data, *cvs):
    form = {"csrf": rita.open(IMPORT).value("csrf")}
    files = [("file", ("people.csv", data)), *(("cvs", one) for one in cvs)]
    return Page(rita, rita.http.post(IMPORT, data=form, files=files))


def confirm(desk, rita):
    read_all(desk)
    if (page := rita.open(PAGE)).all("button", "Confirm"):
        page.press("Confirm")
    desk.settle()


def assert_both_are_whole(desk):
    desk.settle()
    ada, ben = sorted(imported(desk), key=lambda one: one.name)
    assert (ada.route, [rule.passed for rule in ada.rules]) == ("decline", [False] * 3)
    assert (ben.route, ben.total, ben.not_asked) == ("invite", people.INVITE, [])
    assert (ada.cv.filename, ada.applied_at.day, desk.sent) == ("cv.txt", 20, [])


@pytest.mark.parametrize("with_cv", [True, False])
@pytest.mark.parametrize("is_confirmed", [True, False])
def test_the_cvs_and_then_their_sheet(desk, rita, with_cv, is_confirmed):
    upload(rita, {"all.zip": zipped(CVS)})
    read_all(desk)
    if is_confirmed:
        confirm(desk, rita)

    assert import_sheet(rita, sheet(with_cv)).status == 200
    confirm(desk, rita)

    assert_both_are_whole(desk)
    assert "2 were already there" in import_sheet(rita, sheet(with_cv)).text
    assert all(len(one.submissions) <= 1 for one in imported(desk))


def test_the_sheet_and_then_its_cvs(desk, rita):
    import_sheet(rita, sheet(with_cv=False))
    upload(rita, {"all.zip": zipped(CVS)})
    confirm(desk, rita)

    assert_both_are_whole(desk)


def test_the_sheet_with_a_zip_of_its_cvs(desk, rita):
    import_sheet(rita, sheet(with_cv=True), ("all.zip", zipped(CVS)))

    assert_both_are_whole(desk)


@pytest.mark.parametrize("with_cv", [True, False])
def test_one_zip_that_holds_both(desk, rita, with_cv):
    files = {f"export/{name}": data for name, data in (CVS | {"all.csv": sheet(with_cv)}).items()}

    upload(rita, {"all.zip": zipped(files)})
    confirm(desk, rita)

    assert_both_are_whole(desk)


def test_a_bad_row_in_a_zip_adds_nothing_and_is_named(desk, rita):
    bad = sheet(with_cv=True).replace(b",no,", b",perhaps,")

    page = upload(rita, {"all.zip": zipped(CVS | {"all.csv": bad})})

    assert "Nothing was added" in page.text and "ow 2, right to work" in page.text
    assert imported(desk) == [] and read_all(desk) == {}


def test_an_unclear_date_in_a_zip_names_its_file_and_can_be_settled_on_the_page(desk, rita):
    unclear = sheet(with_cv=True).replace(b"2026-11-20", b"03/04/2026")
    bundle = "all.zip", zipped(CVS | {"my_people.csv": unclear})

    asked = upload(rita, dict([bundle]))
    assert "(In my_people.csv.)" in asked.text

    assert asked.value("first") == ""
    rita.http.post(
        PAGE, data={"csrf": asked.value("csrf"), "first": "month"}, files={"files": bundle}
    )
    assert min(one.applied_at for one in imported(desk)).strftime("%d %B") == "04 March"


def test_a_sheet_that_has_another_address_for_the_same_cv_makes_no_second_application(desk, rita):
    upload(rita, {"all.zip": zipped(CVS)})
    confirm(desk, rita)

    page = import_sheet(rita, sheet(with_cv=True, ben="b.roth@example.com"))

    assert "It differs in email" in page.text
    assert_both_are_whole(desk)


def test_a_row_is_never_given_another_persons_file_of_the_same_name(desk, rita):
    upload(rita, {"cv.txt": CVS["ada/cv.txt"]})

    for _ in ("unread", "confirmed"):
        page = import_sheet(rita, b"name,email,cv\nBen Roth,ben@example.org,cv.txt")
        assert page.status == 422 and "There is no file" in page.text
        confirm(desk, rita)


def test_a_row_replaces_no_answer(desk, rita):
    id = desk.apply(name="Ada Okafor", email="ada@example.org")

    import_sheet(rita, sheet(with_cv=False))

    assert desk.row(id).answers == people.ANSWERS
    assert [kept.answers["years"] for kept in desk.get(id).submissions] == [0]


@pytest.mark.long
def test_the_command_takes_one_zip_that_holds_both(make_site):
    site = make_site()
    site.put_role()
    more = {"cy.txt": cv("Cy Vance", "cy@example.org"), "all.csv": sheet(with_cv=True)}
    (site.folder / "all.zip").write_bytes(zipped(CVS | more))

    said = site.command("import", "developer", "all.zip").stdout

    assert "Imported 2 applications" in said and "Added 1 applicant" in said
    answered = {one["name"]: len(one["answers"]) for one in site.everyone()}
    assert answered == {"Ada Okafor": 3, "Ben Roth": 3, "Cy Vance": 0}
