import io
import json
import zipfile

import pytest

from shortlist.cv.reading import Reading
from shortlist.cv.upload import Upload
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import arrivals
from shortlist.hiring.intake.unpacking import Piece
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.role_drafts import jobs
from tests.support import people

pytestmark = pytest.mark.both_engines


def data_in(zipped):
    return json.loads(zipfile.ZipFile(io.BytesIO(zipped)).read("data.json"))


def test_an_export_has_the_tried_cv_and_the_hidden_text_that_an_erasure_would_delete(desk):
    hers, his = Upload("hers.txt", people.cv(20, "Hers")), Upload("his.txt", people.cv(9, "His"))
    id = desk.apply(email="ada@example.org", cv=hers)
    role = desk.ask(rows.role, "developer").file
    desk.do(jobs.ask_for_trial, role, [hers, his], by=desk.reviewer, slug="developer", editor={})
    arrival = desk.ask(arrivals.draft, "batch", "developer", Piece("later.txt", b"Later"))
    arrivals.fill_in(arrival, Reading(("Ada Okafor", "ada@example.org"), hidden="White on white"))
    desk.do(arrivals.keep, arrival, b"Later")

    of_one = data_in(desk.ask(export.export_application, id))
    of_all = data_in(desk.ask(export.export_address, "Ada@example.org"))

    for data in (of_one, of_all):
        assert [cv["filename"] for cv in data["tried_cvs"]] == ["hers.txt"]
    assert [cv["hidden"] for cv in of_all["unconfirmed_cvs"]] == ["White on white"]
    erased = desk.do(erasure.erase_address, "Ada@example.org", by="Rita").rows
    assert (erased["tried_cv"], erased["arrival"]) == (1, 1)
