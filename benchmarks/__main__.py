"""python -m benchmarks [MEASURE...] [--pdfs FOLDER]"""

import argparse
import os
from pathlib import Path

from benchmarks.measures import MEASURES
from benchmarks.reading import two_page_cv
from shortlist.cv.instructions import instruction_lines
from shortlist.cv.reader import Reader


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("measures", nargs="*", help=f"Any of {', '.join(MEASURES)}. Default: all.")
    parser.add_argument("--pdfs", type=Path, help="A folder of real CVs, in place of a made one.")
    options = parser.parse_args()
    if unknown := set(options.measures) - MEASURES.keys():
        parser.error(f"no such measure: {', '.join(unknown)}")
    pdfs = _that_can_be_invited(options.pdfs) if options.pdfs else [two_page_cv()]
    if not pdfs:
        parser.error("that folder has no readable PDF")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} before the run")
    for name in options.measures or MEASURES:
        for figure in MEASURES[name](pdfs):
            print(figure.line, flush=True)


def _that_can_be_invited(folder: Path) -> list[bytes]:
    """A CV that is unreadable or flagged waits for a person, so its invite would never come."""
    files = [path.read_bytes() for path in sorted(folder.glob("*.pdf"))]
    with Reader() as reader:
        readings = [reader.read(data) for data in files]
    return [
        data
        for data, read in zip(files, readings, strict=True)
        if read.readable and not read.hidden and not instruction_lines(read.lines)
    ]


main()
