"""A CV that has text on some pages and scans on others."""

import pytest
from sqlmodel import select

from shortlist.cv.formats import parse
from shortlist.cv.reader import Reader
from shortlist.cv.reading import MAX_OCR_PAGES, pages_not_read
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake import arrivals
from shortlist.hiring.replies_and_cvs.tables import Arrival
from shortlist.hiring.scoring import screening
from tests.cv.files import column
from tests.cv.pictures import scan
from tests.cv.test_formats import PROSE, pictured
from tests.cv.test_ocr import LINES, needs_tesseract
from tests.hiring.intake.test_adding import PAGE, upload
from tests.support import people
from tests.support.visitor import Visitor

TYPED = ["Zoë Müller", *PROSE[:8]]


def with_scans(*pages):
    return pictured(scan(column(LINES, size=12)), *pages)


def test_the_typed_pages_are_read_and_the_others_are_named():
    reading = parse(with_scans("@", column(TYPED), "@"))

    assert (reading.lines, reading.unread_pages) == (tuple(TYPED), (1, 3))


@needs_tesseract
def test_ocr_reads_only_the_scanned_pages_and_keeps_their_order():
    with Reader(ocr=True) as reader:
        reading = reader.read(with_scans("@", column(TYPED)))

    assert (reading.by_ocr, reading.unread_pages) == (True, ())
    assert (reading.lines[0], reading.lines[-len(TYPED) :]) == (LINES[0], tuple(TYPED))


def test_a_file_too_long_for_ocr_still_gives_its_typed_pages():
    with Reader(ocr=True) as reader:
        reading = reader.read(with_scans(column(TYPED), *"@" * MAX_OCR_PAGES))

    assert (reading.lines, reading.by_ocr) == (tuple(TYPED), False)
    assert reading.unread_pages == tuple(range(2, MAX_OCR_PAGES + 2))


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        ([2], "Page 2 was not read."),
        ([2, 3], "Pages 2 and 3 were not read."),
        ([1, 3, 4, 5, 9], "Pages 1, 3 to 5 and 9 were not read."),
    ],
)
def test_unread_pages_are_named_in_a_sentence(pages, said):
    assert pages_not_read(pages) == said


def partly_scanned(total=people.INVITE):
    lines = ["Ada Okafor", "ada@example.org", *people.cv_lines(total), *PROSE[:4]]
    return with_scans(column(lines), "@", "@")


def test_it_is_scored_but_waits_for_a_person_and_the_card_names_the_pages(desk):
    id = desk.apply(people.INVITE, settle=False)
    desk.do(screening.check, id, (desk.row(id).cv_id, parse(partly_scanned())))
    desk.settle()

    seen = desk.get(id)
    assert (seen.stage, seen.route, seen.flags) == ("review", "invite", ["pages_not_read"])
    assert desk.kinds(id) == ["receipt"]
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    assert "Pages 2 and 3 were not read." in rita.open(f"/app/applications/{id}").text


def test_a_low_score_on_part_of_a_cv_proposes_no_decline(desk):
    id = desk.apply(people.DECLINE, settle=False)
    desk.do(screening.check, id, (desk.row(id).cv_id, parse(partly_scanned(people.DECLINE))))
    desk.settle()

    assert (desk.get(id).total, desk.get(id).route) == (people.DECLINE, "review")


def test_a_cv_that_a_reviewer_adds_keeps_its_unread_pages(desk):
    rita, file = Visitor(desk.database).sign_in(desk.reviewer), partly_scanned()
    upload(rita, {"ada.pdf": file})
    arrival = desk.ask(lambda tx: tx.exec(select(Arrival)).one())
    desk.do(arrivals.keep_reading, arrival.id, parse(file))

    rita.open(PAGE).press("Confirm")
    desk.settle()

    id = desk.ask(lambda tx: tx.exec(select(ApplicationRow.id)).one())
    assert "Pages 2 and 3 were not read." in rita.open(f"/app/applications/{id}").text
