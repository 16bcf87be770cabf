"""A corrected sheet changes no application, and both the check and the import say so."""

import json

from sqlmodel import select

from shortlist.cv.upload import CV_EMPTY
from shortlist.hiring.applications.tables import Submission
from shortlist.hiring.intake import amendments
from shortlist.hiring.review import interventions
from shortlist.hiring.role_changes import ending
from tests.hiring.intake.test_command import write_sheet
from tests.hiring.intake.test_page import PAGE, imported
from tests.hiring.intake.test_sheet import HEADER
from tests.hiring.pages.test_access import everything_stored
from tests.support import people
from tests.support.visitor import Page, Visitor

ADA = "Ada Okafor,ada@example.org,a.txt,2026-12-01,yes,4,50000"
BEN = "Ben Roux,ben@example.org,a.txt,2026-12-01,yes,4,50000"
CVS = {"a.txt": people.cv(15), "b.txt": people.cv(16), "empty.txt": b""}
KEPT = "which importing leaves as it is. The row's answers and CV are kept beside"


def send(desk, *rows, header=HEADER, **fields):
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    sheet = ("people.csv", "\n".join([header, *rows]).encode())
    files = [("file", sheet), *(("cvs", cv) for cv in CVS.items())]
    form = {"csrf": rita.open(PAGE).value("csrf"), **fields}
    return Page(rita, rita.http.post(PAGE, data=form, files=files))


def kept_beside(desk):
    return [s.answers["salary"] for s in desk.ask(lambda tx: tx.exec(select(Submission)).all())]


def test_the_check_and_the_import_name_each_row_that_differs_and_what_becomes_of_it(desk):
    send(desk, ADA, BEN)
    rows = ADA.replace("50000", "60000").replace("a.txt", "b.txt"), BEN.replace("Roux", "Rous")

    checked, done = send(desk, *rows, dry_run="yes"), send(desk, *rows)

    assert "0 rows are new, and 2 are already there" in checked.text
    assert "Imported 0 applications. 2 were already there." in done.text
    for page in (checked, done):
        assert f"Okafor: Row 2 is already there. It differs in cv, salary, {KEPT}" in page.text
        assert ": Row 3 is already there. It differs in name," in page.text
    stored = {(one.name, desk.row(one.id).answers["salary"]) for one in imported(desk)}
    assert stored == {("Ada Okafor", 50_000), ("Ben Roux", 50_000)}
    assert kept_beside(desk) == [60_000]


def test_the_outcome_is_a_page_that_a_reload_only_reads_and_whose_address_names_nobody(desk):
    send(desk, ADA)
    done = send(desk, ADA.replace("50000", "60000"))
    before = everything_stored(desk)

    (redirect,) = done.response.history
    assert "set-cookie" not in redirect.headers
    assert done.response.url.query.removeprefix(b"imported=").isdigit()
    assert done.visitor.open(done.response.url).text == done.text
    assert everything_stored(desk) == before
    assert "differs" not in send(desk, ADA).text


def test_a_row_that_repeats_an_earlier_one_is_not_counted_as_new(desk):
    checked = send(desk, ADA, ADA.replace(",4,", ",5,"), dry_run="yes")

    assert "1 row is new, and 1 is already there" in checked.text
    assert "Row 3 is already there. It differs in years," in checked.text


def test_a_row_whose_address_was_corrected_is_said_to_be_left_out(desk):
    send(desk, ADA)
    desk.do(amendments.correct_address, imported(desk)[0].id, "okafor@example.org", by="Rita")

    for page in (send(desk, ADA, dry_run="yes"), send(desk, ADA)):
        assert "Row 2 is left out, since its address was corrected" in page.text


def test_the_same_sheet_is_no_new_application_from_someone_who_withdrew(desk):
    send(desk, ADA)
    desk.do(interventions.withdraw, imported(desk)[0].id, by="Rita")

    send(desk, ADA)

    assert kept_beside(desk) == []


def test_the_check_and_the_import_name_the_columns_that_are_ignored(desk):
    for button in ({"dry_run": "yes"}, {}):
        page = send(desk, f"{ADA},0113,,keen", header=f"{HEADER},Phone,,", **button)
        assert "2 columns are ignored: “Phone”, “column 10”." in page.text


def test_an_empty_cv_is_named_by_its_row_and_nobody_is_imported(desk):
    page = send(desk, ADA, BEN.replace("a.txt", "empty.txt"))

    assert "Row 3" in page.text and CV_EMPTY in page.text
    assert imported(desk) == []


def test_a_closed_role_says_so_before_any_file_is_chosen(desk):
    desk.do(ending.close, "developer", by="Rita")

    page = Visitor(desk.database).sign_in(desk.reviewer).open(PAGE)

    assert "This role is closed" in page.text and not page.all("button", "Import")


def test_the_command_says_the_same_in_words_and_in_json(make_site):
    site = make_site()
    site.put_role()
    row, file = ADA.replace("a.txt", "cvs/fair.txt"), site.folder / "people.csv"

    def run(*flags):
        return site.command("import", "developer", "people.csv", *flags)

    write_sheet(site.folder, row)
    run()
    file.write_text(f"{HEADER},Phone\n{row.replace('50000', '60000')},0113")
    for said in (run("--dry-run").stdout, run().stdout):
        assert f"Ada Okafor: Row 2 is already there. It differs in salary, {KEPT}" in said
        assert "1 column is ignored: “Phone”." in said
    (checked,), done = (
        json.loads(run("--dry-run", "--json").stdout),
        json.loads(run("--json").stdout),
    )
    assert (done["imported"], done["already_there"]) == (0, 1)
    assert checked["ignored_columns"] == done["ignored_columns"] == ["Phone"]
    for one in (checked, *done["differing"]):
        assert (one["name"], one["differs"], one["kept_beside"]) == ("Ada Okafor", ["salary"], True)

    (site.folder / "cvs" / "fair.txt").write_bytes(b"")
    assert f"Row 2, cv: {CV_EMPTY}" in run("--dry-run").stderr
    site.command("role", "close", "developer")
    assert "This role is closed" in run("--dry-run").stderr
