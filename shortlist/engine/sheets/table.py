"""Finding the table in a sheet, however it was saved."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from shortlist.engine.errors import Invalid, TooLarge
from shortlist.engine.sheets import workbook
from shortlist.engine.text import fold

MAX_SHEET_BYTES = 5 * 2**20
MAX_ROWS = 5_000
_HEADER_WITHIN = 50

Headings = Mapping[str, Sequence[str]]  # For each key, the names that its column may have.
Records = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    header: list[str]
    records: dict[int, list[str]]  # By each row's number, as the spreadsheet shows it.

    def columns(self, headings: Headings, optional: Collection[str] = ()) -> dict[str, int]:
        """A column that has a key's first name wins over one with a later name."""
        columns: dict[str, int] = {}
        problems = {}
        for key, known in headings.items():
            for name in known:
                found = [at for at, cell in enumerate(self.header) if _plain(cell) == _plain(name)]
                if found := [at for at in found if at not in columns.values()]:
                    columns[key] = found[0]
                    if len(found) > 1:
                        problems[f"Column {key}"] = "There are two with this heading. Remove one."
                    break
            if key not in columns and key not in optional:
                problems[f"Column {key}"] = "This is missing. Add a column with this heading."
        if problems:
            raise Invalid(problems)
        return columns

    def cells(self, columns: Mapping[str, int]) -> dict[int, dict[str, str]]:
        return {
            number: {key: record[at] if at < len(record) else "" for key, at in columns.items()}
            for number, record in self.records.items()
        }

    def check_width(self, number: int) -> None:
        if any(self.records[number][len(self.header) :]):
            raise Invalid({"cells": "There are more than headings. Is a comma not in quotes?"})


def table_in(data: bytes, headings: Headings, if_none: str, *, or_above: str = "") -> Table:
    """From a CSV or an .xlsx. The header is the first row with two of the headings.

    Failing that, it is the first row of two cells or more, if a row below holds `or_above`.
    """
    if len(data) > MAX_SHEET_BYTES:
        raise TooLarge({"file": f"This is over {MAX_SHEET_BYTES // 2**20} MB. Split it."})
    known = {_plain(name) for names in headings.values() for name in names}
    for records in _readings(data):
        for _, header in islice(records, _HEADER_WITHIN + 1):
            if sum(_plain(cell) in known for cell in header) >= 2:
                return _table(header, records)
    guesses = [_above(or_above, records) for records in _readings(data)] if or_above else []
    if found := [table for table in guesses if table]:
        return max(found, key=lambda table: len(table.header))
    raise Invalid({"file": if_none})


def _readings(data: bytes) -> Iterator[Records]:
    """Each sheet of a workbook, or a text under each separator that it could have."""
    if workbook.is_a_workbook(data):
        return (enumerate(rows, start=1) for rows in workbook.sheets_in(data))
    text = _text(data)
    return (_records(text, separator) for separator in ",;\t|")


def _above(mark: str, records: Records) -> Table | None:
    header: list[str] = []
    for number, record in islice(records, _HEADER_WITHIN + 1):
        if header and any(mark in cell for cell in record):
            return _table(header, chain([(number, record)], records))
        if sum(map(bool, record)) >= 2:
            if any(mark in cell for cell in record):
                return None
            header = header or record
    return None


def _table(header: list[str], records: Records) -> Table:
    rest = {number: record for number, record in records if any(record) and record != header}
    if len(rest) > MAX_ROWS:
        raise TooLarge({"file": f"This has over {MAX_ROWS:,} rows. Split it."})
    return Table(header, rest)


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # A guess at the encoding could misspell someone's name in every mail that they get.
        cause = "This is not UTF-8 text. In the spreadsheet, save it as “CSV UTF-8”."
        raise Invalid({"file": cause}) from None


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, record in enumerate(reader, start=1):
            yield number, [cell.strip() for cell in record]
    except csv.Error:
        raise Invalid({f"Row {number + 1}": "A cell never ends. Is a quote left open?"}) from None


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))
