import io
import json
import zipfile

import pytest
from sqlmodel import select

from shortlist.cv.contact import contact_in
from shortlist.engine.errors import Invalid
from shortlist.hiring.intake import arrivals, unpacking
from shortlist.hiring.replies_and_cvs.tables import Arrival
from tests.cv.files import pdf, zipped
from tests.hiring.intake.test_page import imported
from tests.hiring.mailbox.mails import as_text, cv, written
from tests.support.visitor import Page, Visitor
from tests.support.waiting import until

PAGE = "/app/roles/developer/add"


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def upload(rita, files):
    form = {"csrf": rita.open(PAGE).value("csrf")}
    return Page(rita, rita.http.post(PAGE, data=form, files=[("files", f) for f in files.items()]))


def read_all(desk):
    """As the worker would. Returns each arrival's id, by its file's name."""
    waiting = desk.ask(lambda tx: tx.exec(select(Arrival)).all())
    for one in waiting:
        if unread := desk.ask(arrivals.next_unread, one.batch):
            desk.do(arrivals.keep_reading, unread[0], as_text(unread[1]))
    return {one.filename: one.id for one in waiting}


def unpacked(data):
    files = unpacking.listed("all.zip", io.BytesIO(data))
    return {p.filename: p.refusal or p.data for file in files for p in unpacking.pieces(file)}


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["AO", "ADA OKAFOR", "Engineer", "✉ada@example.org"], ("Ada Okafor", "ada@example.org")),
        (["CV: Jan van Dijk", "jan (at) example (dot) nl"], ("Jan van Dijk", "jan@example.nl")),
        (["Profiles", "a", "b", "Ada Okafor", "okafor@x.org"], ("Ada Okafor", "okafor@x.org")),
        (["Ada Okafor", "hr@agency.org", "a.okafor@x.org"], ("Ada Okafor", "a.okafor@x.org")),
        (["Ada Okafor", "References", "Ben Ito", "ben@example.org"], ("Ada Okafor", None)),
        (["References", "upon request", "x", "Ada Ito", "ada@x.org"], ("Ada Ito", "ada@x.org")),
        (["山田太郎", "taro@example.jp"], ("山田太郎", "taro@example.jp")),
        (["Example document", "Beautiful is better than ugly."], (None, None)),
    ],
)
def test_a_cv_gives_its_owners_name_and_address_or_none(lines, found):
    assert contact_in(lines) == found


def test_a_zip_gives_its_cvs_names_what_is_none_and_passes_over_the_systems_own_files():
    own = ["__MACOSX/cvs/._a.txt", "cvs/.DS_Store", "cvs\\Thumbs.db", "cvs/~$a.docx", "cvs/"]
    files = {"cvs/a.txt": "Ada", "empty.pdf": "", "more.zip": zipped({}), "cut.txt": "Ben" * 9}
    files |= {"m.eml": written("a@example.org", files={"b.pdf": b"Ben"}), "m.msg": "x"}
    files |= {"z.eml": written("a@example.org", files={"z.zip": zipped({"c.pdf": b"Cy"})})}
    data = bytearray(zipped(files | dict.fromkeys(own, "x")))
    data[data.index(b"cut.txt") + len("cut.txt") + 1] ^= 0xFF

    assert unpacked(data) == {
        "cvs/a.txt": b"Ada",
        "b.pdf": b"Ben",
        "c.pdf": b"Cy",
        "m.msg": "Outlook's .msg is not read. Save the mail as .eml, or add its attachment.",
        "empty.pdf": "The file is empty: it has no text.",
        "more.zip": "A ZIP inside a ZIP is not opened. Unpack it, and add its files.",
        "cut.txt": "The file is damaged or incomplete.",
    }


def claiming_to_be_huge():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.txt", "x")
        archive.filelist[0].file_size = unpacking.MAX_UNPACKED_BYTES + 1
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"../a.txt": "x"}), "leads out"),
        (lambda: zipped({"C:\\a.txt": "x"}), "leads out"),
        (lambda: zipped({"d/" * 11 + "a.txt": "x"}), "over 10 deep"),
        (lambda: zipped({f"{n}.txt": "" for n in range(2001)}), "over 2,000 files"),
        (claiming_to_be_huge, "once unpacked"),
        (lambda: b"PK\3\4 cut short", "damaged"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(make, cause):
    with pytest.raises(Invalid, match=cause):
        unpacking.listed("all.zip", io.BytesIO(make()))


@pytest.mark.both_engines
def test_cvs_are_confirmed_or_corrected_and_nobody_is_mailed_until_the_release(desk, rita):
    files = {"g.txt": cv(), "all.zip": zipped({"b.txt": cv("Ben Ito", ""), "empty.pdf": ""})}
    assert "Reading the CVs: 1 of 3" in upload(rita, files).text
    assert "Left out 3 files" in upload(rita, files).text
    ids = read_all(desk)

    page = rita.open(PAGE)
    assert "No mail address was found" in page.text and "empty.pdf Left out" in page.text
    assert imported(desk) == []
    ben = f"email.{ids['b.txt']}"
    refused = page.press("Confirm", {ben: "ben@", f"name.{ids['g.txt']}": "Grace B. Hopper"})
    assert refused.status == 422 and refused.value(ben) == "ben@"
    role_page = refused.press("Confirm", {ben: "ben@example.org"})
    assert "Nothing was changed" in page.press("Confirm", {ben: "other@example.org"}).text
    desk.wait("5d")

    assert {(one.name, one.email, one.total) for one in imported(desk)} == {
        ("Grace B. Hopper", "grace@example.net", 20),
        ("Ben Ito", "ben@example.org", 20),
    }
    assert desk.sent == []
    role_page.press("Release")
    desk.settle()
    assert [mail.kind for mail in desk.sent] == ["receipt", "receipt"]


def test_all_that_the_page_showed_can_be_discarded_at_once(desk, rita):
    upload(rita, {"g.txt": cv(), "b.txt": cv("Ben Ito", "")})
    read_all(desk)
    page = rita.open(PAGE)
    upload(rita, {"later.txt": cv("Cy Lee")})
    assert "Discarded 2 files." in page.press("Discard 2 files").text
    assert list(read_all(desk)) == ["later.txt"] and imported(desk) == []


def test_another_person_with_a_known_address_is_not_filed_as_a_repeat(desk, rita):
    first = desk.apply(name="Ada Okafor", email="grace@example.net")
    upload(rita, {"g.txt": cv()})
    read_all(desk)
    assert "Ada Okafor has applied with this address" in rita.open(PAGE).press("Confirm").text
    assert desk.get(first).submissions == []


@pytest.mark.long
def test_a_worker_reads_the_cvs_that_the_page_takes(site):
    rita = Visitor(site.database).sign_in(site.reviewer)
    upload(rita, {"a.pdf": pdf(cv().decode().splitlines())})
    page = until(lambda: (page := rita.open(PAGE)).all("button", "Confirm") and page)
    page.press("Confirm")
    (grace,) = site.everyone()
    assert (grace["email"], site.at(grace["id"], "review")["total"]) == ("grace@example.net", 20)


@pytest.mark.long
def test_the_command_imports_a_folder_and_leaves_the_doubtful_for_the_page(make_site):
    site = make_site()
    site.put_role()
    (folder := site.folder / "cvs").mkdir()
    for name, data in {"a.txt": cv(), "b.txt": cv("Ben Ito", ""), "c.pdf": b"%PDF-1.7\n"}.items():
        (folder / name).write_bytes(data)

    rows = json.loads(site.command("import", "developer", "cvs", "--dry-run", "--json").stdout)
    assert [(row["name"], row["email"], row["problem"]) for row in rows] == [
        ("Grace Hopper", "grace@example.net", None),
        ("Ben Ito", None, "No mail address was found in it."),
        (None, None, "The file is damaged or incomplete."),
    ]
    assert site.everyone() == []
    for imported_now in (1, 0):
        done = json.loads(site.command("import", "developer", "cvs", "--json").stdout)
        assert (done["imported"], done["waiting"]) == (imported_now, 2)
    assert [one["flags"] for one in site.everyone()] == [["not_asked", "not_released"]]
