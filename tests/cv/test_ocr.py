import io

import pytest
from PIL import Image

from shortlist.cv.formats import parse
from shortlist.cv.reader import Reader, has_ocr
from shortlist.cv.reading import MAX_OCR_PAGES, Problem, Reading
from shortlist.hiring.scoring import screening
from tests.cv.files import column, misreporting_pdf, pdf
from tests.cv.pictures import photo, scan
from tests.support import people

LINES = [
    "Ada Okafor",
    "Software engineer with eight years of experience in Python and Django.",
    "Analysed payment systems, and deployed quality platforms every day.",
    "Informed the team of performance findings before each delivery.",
]
needs_tesseract = pytest.mark.skipif(not has_ocr(), reason="Tesseract is not installed")


@pytest.fixture(scope="module")
def reader():
    with Reader(ocr=True) as started:
        yield started


def saved(picture, kind, **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def page():
    return scan(column(LINES, size=12))


def sideways_photo():
    orientation = Image.Exif()
    orientation[0x0112] = 6
    return saved(page().rotate(90, expand=True), "JPEG", exif=orientation, quality=90)


FILES = {
    "a scan": lambda: saved(page(), "PDF", resolution=144),
    "a photo taken sideways": sideways_photo,
    "wrong letters": lambda: misreporting_pdf(column(LINES, size=12), {"y": "5", "P": "W"}),
}


@needs_tesseract
@pytest.mark.parametrize("kind", FILES)
def test_what_only_a_person_could_read_is_read_by_ocr_and_says_so(reader, kind):
    reading = reader.read(FILES[kind]())
    assert (reading.problem, reading.by_ocr) == (None, True)
    assert "experience in Python and Django" in reading.text


@needs_tesseract
def test_a_picture_with_no_writing_or_too_many_pages_keeps_its_cause(reader):
    assert reader.read(photo("PNG")) == Reading(problem=Problem.PHOTO)
    small = page().crop((0, 0, 900, 300))
    long = saved(small, "TIFF", save_all=True, append_images=[small] * MAX_OCR_PAGES)
    assert reader.read(long) == Reading(problem=Problem.PHOTO)


def test_without_tesseract_a_scan_goes_to_a_person(reader, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert reader.read(FILES["a scan"]()) == Reading(problem=Problem.SCAN)


@pytest.mark.parametrize("reports", [{"y": "5"}, {"f": ")"}, {"t": "0"}, {"y": "v"}, {"p": "k"}])
def test_a_font_that_reports_the_wrong_letters_is_noticed(reports):
    lines = [line.replace("v", "w").replace("k", "c") for line in LINES]
    assert parse(misreporting_pdf(column(lines), reports)).problem is Problem.GARBLED


def test_names_with_digits_and_brackets_with_no_space_are_no_wrong_letters():
    honest = [
        "word2vec doc2vec seq2seq log4j neo4j slf4j k8s i18n a11y web3js",
        "Python(advanced), Java(basic), German(fluent), French(native)",
        "ada@example.org ben@example.org cy@example.org python;java;rust;go",
    ]
    assert parse(pdf(LINES + honest)).problem is None


def test_a_cv_that_was_read_by_ocr_is_scored_but_waits_for_a_person(desk):
    id = desk.apply(people.INVITE, settle=False)
    reading = Reading(tuple(people.cv_lines(people.INVITE)), by_ocr=True)
    desk.do(screening.check, id, (desk.row(id).cv_id, reading))
    desk.settle()

    seen = desk.get(id)
    assert (seen.stage, seen.route, seen.flags) == ("review", "invite", ["read_by_ocr"])
    assert desk.kinds(id) == ["receipt"]
