import pytest

from tests.hiring.intake.test_sheet import HEADER
from tests.support import people
from tests.support.site import ok

pytestmark = pytest.mark.long


def write_sheet(folder, *rows):
    (folder / "cvs").mkdir(exist_ok=True)
    (folder / "cvs" / "strong.txt").write_bytes(people.cv(people.INVITE))
    (folder / "cvs" / "fair.txt").write_bytes(people.cv(people.REVIEW))
    (folder / "people.csv").write_text("\n".join([HEADER, *rows]))


def test_an_import_is_safe_to_repeat_and_mails_nobody_until_it_is_released(site):
    write_sheet(
        site.folder,
        r"Old Applicant,old@example.org,cvs\Strong.TXT,2025-01-15,yes,4,50000",
        "New Applicant,new@example.org,cvs/fair.txt,,yes,4,50000",
    )
    assert "Old Applicant" in site.command("import", "developer", "people.csv", "--dry-run").stdout
    assert site.everyone() == []

    assert "Imported 2" in site.command("import", "developer", "people.csv").stdout
    assert "2 already there" in site.command("import", "developer", "people.csv").stdout

    old, new = (site.at(one["id"], "review") for one in site.everyone())
    assert (old["route"], old["flags"], old["next_deadline"]) == ("invite", ["not_released"], None)
    assert old["mails"] == new["mails"] == site.mailbox.received == []

    assert ok(site.api.post("/roles/developer/release")) == {"count": 2}

    assert site.at(old["id"], "review")["route"] == "invite"
    assert site.kinds(old["id"]) == ["receipt"]
    assert site.at(new["id"], "review")["next_deadline"] > new["applied_at"]
    assert site.kinds(new["id"]) == ["receipt"]


def test_one_bad_row_imports_nothing_and_each_fault_is_named(site):
    write_sheet(
        site.folder,
        "Fine,fine@example.org,cvs/fair.txt,,yes,4,50000",
        "Lost,lost@example.org,cvs/none.pdf,,yes,4,50000",
        "Astray,astray@example.org,../elsewhere.txt,,yes,4,50000",
    )

    result = site.command("import", "developer", "people.csv")

    assert result.returncode == 1
    assert "Row 3, cv: There is no file" in result.stderr
    assert "Row 4, cv: “../elsewhere.txt” is outside" in result.stderr
    assert site.everyone() == []
