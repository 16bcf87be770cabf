"""From a CSV file to rows that are ready to import, or to a message for each cell at fault."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from email.utils import parseaddr

from pydantic import BaseModel

from shortlist.engine.errors import Invalid, TooLarge
from shortlist.engine.text import fold, scrubbed
from shortlist.hiring.intake import dates
from shortlist.hiring.intake.applying import read_form
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import Answer

MAX_SHEET_BYTES = 5 * 2**20
MAX_ROWS = 5_000
_HEADER_WITHIN = 50
_LONGEST_HEADING = 80
_HEADINGS = {
    "name": ("name", "full name", "applicant", "applicant name", "candidate", "candidate name"),
    "email": ("email", "email address", "mail"),
    "cv": ("cv", "cv file", "cv path", "resume"),
    "applied_at": ("applied at", "applied", "applied on", "date applied", "date", "timestamp"),
}

# Raises ValueError, with the cause, for a `cv` cell that names no usable file.
CheckCv = Callable[[str], object]


class Row(BaseModel):
    number: int  # As the spreadsheet shows it.
    name: str
    email: str
    cv: str
    applied_at: datetime | None
    answers: dict[str, Answer]


def read(
    data: bytes, role: RoleFile, check_cv: CheckCv, day_first: bool | None = None
) -> list[Row]:
    """All the rows or none, so that mending the file and importing it again is the whole fix."""
    if len(data) > MAX_SHEET_BYTES:
        raise TooLarge({"file": f"This is over {MAX_SHEET_BYTES // 2**20} MB. Split it."})
    header, records = _table(_text(data))
    if len(records) > MAX_ROWS:
        raise TooLarge({"file": f"This has over {MAX_ROWS:,} rows. Split it."})
    columns = _columns(header, role)
    cells = {
        number: {key: record[at] if at < len(record) else "" for key, at in columns.items()}
        for number, record in records.items()
    }
    if day_first is None:
        day_first = dates.day_comes_first(row.get("applied_at", "") for row in cells.values())

    rows, problems = [], {}
    for number, record in records.items():
        try:
            if any(record[len(header) :]):
                raise Invalid({"cells": "There are more than headings. Is a comma not in quotes?"})
            rows.append(_row(number, cells[number], role, check_cv, day_first))
        except Invalid as error:
            for field, cause in error.fields.items():
                problems[f"Row {number}, {field.removeprefix('answers.')}"] = cause
    if problems := problems | _shared_addresses(rows):
        raise Invalid(problems)
    return rows


def ignored_columns(data: bytes, role: RoleFile) -> list[str]:
    """The headings that `read` has no use for. A column with cells and no heading gets a number."""
    header, records = _table(_text(data))
    used = _columns(header, role).values()
    filled = {at for record in records.values() for at, cell in enumerate(record) if cell}
    return [
        scrubbed(heading)[:_LONGEST_HEADING] or f"column {at + 1}"
        for at, heading in enumerate(header)
        if at not in used and (heading or at in filled)
    ]


def _shared_addresses(rows: Sequence[Row]) -> dict[str, str]:
    """The second person would be filed as a repeat of the first, and never hear."""
    firsts = {row.email.lower(): row for row in reversed(rows)}
    return {
        f"Row {row.number}, email": f"Row {first.number} has this address, under another name."
        for row in rows
        if fold((first := firsts[row.email.lower()]).name) != fold(row.name)
    }


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # A guess at the encoding could misspell someone's name in every mail that they get.
        cause = "This is not UTF-8 text. In the spreadsheet, save it as “CSV UTF-8”."
        raise Invalid({"file": cause}) from None


def _table(text: str) -> tuple[list[str], dict[int, list[str]]]:
    """The separator is the one under which some row has the headings, whatever is above it."""
    for separator in ",;\t|":
        records = _records(text, separator)
        for number, header in records:
            if sum(_is_heading(cell, key) for cell in header for key in _HEADINGS) >= 2:
                return header, {
                    n: record for n, record in records if any(record) and record != header
                }
            if number > _HEADER_WITHIN:
                break
    raise Invalid({"file": "No row has the headings name, email and cv. Add one above the people."})


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, record in enumerate(reader, start=1):
            yield number, [cell.strip() for cell in record]
    except csv.Error:
        raise Invalid({f"Row {number + 1}": "A cell never ends. Is a quote left open?"}) from None


def _columns(header: Sequence[str], role: RoleFile) -> dict[str, int]:
    """A column that is headed by its exact key wins over one with another name for it."""
    names = {rule.key: (rule.key, rule.question) for rule in role.rules} | _HEADINGS
    columns: dict[str, int] = {}
    problems = {}
    for key, known in names.items():
        for name in known:
            found = [at for at, cell in enumerate(header) if _plain(cell) == _plain(name)]
            if found := [at for at in found if at not in columns.values()]:
                columns[key] = found[0]
                if len(found) > 1:
                    problems[f"Column {key}"] = "There are two with this heading. Remove one."
                break
        if key not in columns and key != "applied_at":
            problems[f"Column {key}"] = "This is missing. Add a column with this heading."
    if problems:
        raise Invalid(problems)
    return columns


def _row(
    number: int, cells: dict[str, str], role: RoleFile, check_cv: CheckCv, day_first: bool | None
) -> Row:
    problems, applied_at = {}, None
    try:
        if not cells["cv"]:
            raise ValueError("Name the CV's file.")
        check_cv(cells["cv"])
    except ValueError as error:
        problems["cv"] = str(error)
    try:
        if typed := cells.get("applied_at"):
            applied_at = dates.read_date(typed, role.zone, day_first)
    except ValueError as error:
        problems["applied_at"] = str(error)
    email = cells["email"].removeprefix("mailto:")
    try:
        person, answers = read_form(
            role, cells["name"], parseaddr(email)[1] if email.count("<") == 1 else email, cells
        )
    except Invalid as error:
        raise Invalid(error.fields | problems) from None
    if problems:
        raise Invalid(problems)
    return Row(
        number=number, **dict(person), cv=cells["cv"], applied_at=applied_at, answers=answers
    )


def _is_heading(cell: str, key: str) -> bool:
    return _plain(cell) in map(_plain, _HEADINGS[key])


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))
