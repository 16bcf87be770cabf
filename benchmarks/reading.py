"""Times the reading of ordinary PDFs, beside bare text extraction by the same PDF library.

    python -m benchmarks.reading [FOLDER]

With no folder it makes a two-page CV. With one, it takes that folder's readable PDFs of one to
three pages.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import pypdfium2

from shortlist.cv.reader import Reader
from tests.cv.files import column, drawn_pdf

READS = 100


def main(folder: Path | None) -> None:
    with Reader() as reader:
        files = [path.read_bytes() for path in folder.glob("*.pdf")] if folder else [two_page_cv()]
        files = [data for data in files if reader.read(data).readable and page_count(data) <= 3]
        if not files:
            sys.exit("That folder has no readable PDF of one to three pages.")
        rounds = files * max(3, READS // len(files))
        ours, bare = medians([reader.read, extract], rounds)
    print(f"{len(files)} file(s), {len(rounds)} reads, median milliseconds a file")
    print(f"Reader, with hidden text found and columns parted  {ours:6.1f}")
    print(f"pypdfium2, text extraction alone                   {bare:6.1f}")
    print(f"Ratio                                              {ours / bare:6.1f}")


def medians(methods: Sequence[Callable[[bytes], object]], files: Sequence[bytes]) -> list[float]:
    """The methods take turns, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in methods]
    for data in files:
        for method, taken in zip(methods, times, strict=True):
            start = time.perf_counter()
            method(data)
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken) for taken in times]


def extract(data: bytes) -> list[str]:
    with pypdfium2.PdfDocument(data) as document:
        return [page.get_textpage().get_text_range() for page in document]


def page_count(data: bytes) -> int:
    with pypdfium2.PdfDocument(data) as document:
        return len(document)


def two_page_cv() -> bytes:
    """About 800 words, with a dark side bar on each page."""
    side_bar = "q 0.1 0.2 0.4 rg 0 0 170 842 re f Q\n"
    skills = column([f"Skill number {number}" for number in range(15)], x=20, state="1 g")
    work = [f"Built billing service {number} in Python for six teams." for number in range(40)]
    page = side_bar + skills + column(work, x=190)
    return bytes(drawn_pdf(page, page))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
