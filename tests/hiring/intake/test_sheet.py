"""A spreadsheet gives the same rows however it was saved, or a message with the row and cause."""

from datetime import UTC, datetime

import pytest

from shortlist.engine.errors import Invalid, TooLarge
from shortlist.hiring.intake import sheet
from shortlist.hiring.roles import role_file
from tests.cv.files import docx
from tests.support import people

ROLE = role_file.from_fields(people.role())
HEADER = "name,email,cv,applied_at,right_to_work,years,salary"
CLEAN = f"""{HEADER}
Zoë Müller,zoe@example.org,zoe.pdf,2026-11-30,true,4,55000
"García, José",jose@example.org,jose.pdf,2026-12-01,false,2.5,61000
"""


def read(text, encoding="utf-8", **options):
    rows = sheet.read(text.encode(encoding), ROLE, lambda *_: None, **options)
    return [row.model_dump(exclude={"number"}) for row in rows]


def problems(text):
    with pytest.raises(Invalid) as refusal:
        read(text)
    return refusal.value.fields


def dated(*dates, **options):
    lines = [f'A B,a{n}@example.org,a.pdf,"{date}",yes,3,1' for n, date in enumerate(dates)]
    return [row["applied_at"] for row in read("\n".join([HEADER, *lines]), **options)]


def test_a_clean_file_is_read():
    assert read(CLEAN)[1] == {
        "name": "García, José",
        "email": "jose@example.org",
        "cv": "jose.pdf",
        "applied_at": datetime(2026, 12, 1, tzinfo=UTC),
        "answers": {"right_to_work": False, "years": 2.5, "salary": 61000},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_as_people_save_it_gives_the_same_rows(encoding, separator, line_end):
    saved = """Applicants, week 1;;;;;;;
;;;;;;;
Notes;Full Name;E-mail;CV;Applied At;May you work in the UK?;YEARS;Salary
keen; Zoë Müller ;zoe@example.org;zoe.pdf;30 Nov 2026;Yes;4 years;£55,000

;García, José;José <jose@example.org>;jose.pdf;01.12.2026;NO;2,5;61k
;;;;;;;
"""
    assert read(saved.replace(";", separator).replace("\n", line_end), encoding) == read(CLEAN)


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-11-30", "2026/11/30", "20261130", "30/11/2026", "11/30/2026", "30/11/26"),
        *("30.11.2026", "30-Nov-2026", "30-Nov-26", "Nov 30, 2026", "Monday, 30th November 2026"),
        *("2026-11-30T01:00:00+01:00", "2026-11-30 00:00:00 UTC", "11/30/2026 12:00 AM", "46356"),
    ],
)
def test_each_spelling_of_a_date_is_the_same_date(typed):
    assert dated(typed) == [datetime(2026, 11, 30, tzinfo=UTC)]


def test_a_time_with_no_offset_is_in_the_roles_zone():
    assert dated("2026-07-01 09:00") == [datetime(2026, 7, 1, 8, tzinfo=UTC)]


def test_another_row_or_the_person_settles_which_of_day_and_month_comes_first():
    assert dated("03/04/2026", "25/04/2026")[0].month == 4
    assert dated("03/04/2026", "04/25/2026")[0].month == 3
    assert dated("03/04/2026", day_first=True)[0].month == 4
    assert dated("2026-04-03 12:00", "25/04/2026")[0].month == 4


@pytest.mark.parametrize(
    ("cells", "field", "cause"),
    [
        ("a@example.org,a.pdf,03/04/2026,yes,3,1", "applied_at", "3 April or 4 March"),
        ("a@example.org,a.pdf,26-01-05,yes,3,1", "applied_at", "ambiguous"),
        ("a@example.org,a.pdf,30 Nov,yes,3,1", "applied_at", "lacks"),
        ("a@example.org,a.pdf,last week,yes,3,1", "applied_at", "cannot be read"),
        ("a@example.org,a.pdf,,maybe,3,1", "right_to_work", "yes or no"),
        ("a@example.org,a.pdf,,yes,3-5,1", "years", "one number"),
        ("a@example.org,a.pdf,,yes,3,55.000", "salary", "could mean"),
        ("a@example.org,a.pdf,,yes,3,£55,000", "cells", "comma"),
        ("nobody,a.pdf,,yes,3,1", "email", "not a mail address"),
    ],
)
def test_a_doubtful_value_gets_its_row_and_cause(cells, field, cause):
    found = problems(f"A title\n{HEADER}\n\nA B,{cells}")

    assert list(found) == [f"Row 4, {field}"]
    assert cause in found[f"Row 4, {field}"]


def test_a_missing_or_repeated_column_is_named():
    assert list(problems("name,email,cv,cv,years,salary\n")) == ["Column cv"]
    assert list(problems("name,cv,years,salary\n")) == ["Column email"]
    assert "headings" in problems("Ada,ada@example.org\n")["file"]


@pytest.mark.parametrize("data", [docx(["x"]), CLEAN.encode("cp1252"), CLEAN.encode("utf-16")])
def test_a_file_that_is_not_utf_8_is_told_how_to_be_saved(data):
    with pytest.raises(Invalid, match="CSV UTF-8"):
        sheet.read(data, ROLE, lambda *_: None)


def test_too_many_rows_are_refused():
    with pytest.raises(TooLarge, match="5,000 rows"):
        read(HEADER + "\nA B,a@example.org,a.pdf,,yes,3,1" * 5001)


@pytest.mark.parametrize("time", ["2:15 PM GMT+1", "08:15 UTC-5", "18:45 GMT+05:30", "8:15 AM EST"])
def test_a_zone_is_read_as_people_mean_it(time):
    assert dated(f"2026/12/03 {time}") == [datetime(2026, 12, 3, 13, 15, tzinfo=UTC)]


def test_a_zone_that_could_be_several_is_named_as_the_cause():
    with pytest.raises(Invalid, match="unknown zone"):
        dated("2026-12-03 14:15 IST")


def test_two_people_under_one_address_are_refused_and_one_person_twice_is_not():
    assert len(read(f"{CLEAN}ZOË MÜLLER,Zoe@example.org,zoe.pdf,,yes,4,1")) == 3
    assert problems(f"{CLEAN}Max Müller,Zoe@example.org,max.pdf,,yes,4,1") == {
        "Row 4, email": "Row 2 has this address, under another name."
    }
