"""The API's peak memory while a reviewer adds 500 CVs, on Linux."""

import os
import re
from pathlib import Path
from types import SimpleNamespace

from benchmarks.rig import PATIENCE, rig
from tests.cv.files import pdf, zipped
from tests.support import people
from tests.support.visitor import Page
from tests.support.waiting import until

CVS, PADDING = 500, 250_000
PAGE = "/app/roles/developer/add"


def cv(number: int) -> bytes:
    """A PDF of half a megabyte, as one with a photo is."""
    word = "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")
    data = pdf([f"Ada X{word}", f"x{word}@example.org", *people.cv_lines(people.REVIEW)])
    return data.replace(b"startxref", b"%" + os.urandom(PADDING).hex().encode() + b"\nstartxref")


def measure(files: dict[str, bytes]) -> str:
    with rig() as made, made.signed_in() as browser:
        browser.timeout, browser.follow_redirects = PATIENCE, True
        visitor, shown = SimpleNamespace(http=browser), set()

        def look() -> Page | None:
            page = Page(visitor, browser.get(PAGE))
            shown.update(reading := re.findall(r"Reading the CVs: (\d+)", page.text))
            return None if reading else page

        before, form = len(made.site.everyone()), {"csrf": until(look).value("csrf")}
        browser.post(PAGE, data=form, files=[("files", file) for file in files.items()])
        while (page := until(look, PATIENCE)).all("button", "Confirm"):
            page.press("Confirm").response.raise_for_status()
        added = len(made.site.everyone()) - before
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{made.api.pid}/status").read_text())
        return f"{added} added, {len(shown)} steps of progress, API at most {int(peak[1]) >> 10} MB"


if __name__ == "__main__":
    cvs = {f"{number}.pdf": cv(number) for number in range(CVS)}
    print("As files:", measure(cvs), flush=True)
    print("As a ZIP:", measure({"cvs.zip": zipped(cvs)}))
