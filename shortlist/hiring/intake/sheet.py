"""From a spreadsheet to rows that are ready to import, or to a message for each cell at fault."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from email.utils import parseaddr

from pydantic import BaseModel, Field

from shortlist.engine.errors import Invalid
from shortlist.engine.sheets import dates
from shortlist.engine.text import fold, scrubbed
from shortlist.hiring.intake import columns
from shortlist.hiring.intake.applying import read_whole_form
from shortlist.hiring.intake.columns import FIRST_NAME, LAST_NAME
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import Answer

_LONGEST_HEADING = 80
_A_LINK = (
    "This is a link, and Shortlist fetches none. Download the file and give its name, "
    "or match no column to the CV."
)

# Given a row's `cv`, name and address, raises ValueError with the cause if there is no usable file.
CheckCv = Callable[[str, str, str], object]
# Gives the file that a cell names, or raises ValueError with the cause.
OpenFile = Callable[[str], Attached]


class Row(BaseModel):
    number: int  # As the spreadsheet shows it.
    name: str
    email: str
    cv: str  # Empty if the row has none.
    applied_at: datetime | None
    answers: dict[str, Answer]  # To rules and questions. A file's is its cell, as typed.
    file_ids: dict[str, str] = Field(default={}, exclude=True)  # By the key of each file question.

    def answers_with_files(self, open_file: OpenFile) -> dict[str, object]:
        return {**self.answers, **{key: open_file(str(self.answers[key])) for key in self.file_ids}}


def no_file(typed: str) -> Attached:
    raise ValueError("No file came with this sheet.")


def read(
    data: bytes,
    role: RoleFile,
    check_cv: CheckCv,
    day_first: bool | None = None,
    open_file: OpenFile = no_file,
    chosen: Mapping[str, str] = {},
) -> list[Row]:
    """All the rows or none, so that mending the file and importing it again is the whole fix."""
    table = columns.table(data)
    cells = table.cells(columns.matched(table, role, chosen))
    if day_first is None:
        day_first = dates.day_comes_first(row.get("applied_at", "") for row in cells.values())

    rows, problems = [], {}
    for number in cells:
        try:
            table.check_width(number)
            rows.append(_row(number, cells[number], role, check_cv, day_first, open_file))
        except Invalid as error:
            for field, cause in error.fields.items():
                problems[f"Row {number}, {field.removeprefix('answers.')}"] = cause
    if problems := problems | _shared_addresses(rows):
        raise Invalid(problems)
    return rows


def ignored_columns(data: bytes, role: RoleFile, chosen: Mapping[str, str] = {}) -> list[str]:
    """The headings that `read` has no use for. A column with cells and no heading gets a number."""
    table = columns.table(data)
    used = columns.matched(table, role, chosen).values()
    filled = {at for record in table.records.values() for at, cell in enumerate(record) if cell}
    return [
        scrubbed(heading)[:_LONGEST_HEADING] or f"column {at + 1}"
        for at, heading in enumerate(table.header)
        if at not in used and (heading or at in filled)
    ]


def lacking_in_words(data: bytes, role: RoleFile, chosen: Mapping[str, str] = {}) -> str:
    """Says which columns the sheet lacks, since a misspelt heading would look just the same."""
    if lacking := columns.not_asked(role, columns.matched(columns.table(data), role, chosen)):
        return f"No column is matched to {', '.join(lacking)}, so the receipt will ask for that."
    return ""


def _shared_addresses(rows: Sequence[Row]) -> dict[str, str]:
    """The second person would be filed as a repeat of the first, and never hear."""
    firsts = {row.email.lower(): row for row in reversed(rows)}
    return {
        f"Row {row.number}, email": f"Row {first.number} has this address, under another name."
        for row in rows
        if fold((first := firsts[row.email.lower()]).name) != fold(row.name)
    }


def _row(
    number: int,
    cells: dict[str, str],
    role: RoleFile,
    check_cv: CheckCv,
    day_first: bool | None,
    open_file: OpenFile,
) -> Row:
    problems, applied_at = {}, None
    name = " ".join(filter(None, map(cells.get, (FIRST_NAME, "name", LAST_NAME))))
    email = cells["email"].removeprefix("mailto:")
    email = parseaddr(email)[1] if email.count("<") == 1 else email
    try:
        if (cv := cells.get("cv", "")).lower().startswith(("http://", "https://")):
            raise ValueError(_A_LINK)
        if cv:
            check_cv(cv, name, email)
    except ValueError as error:
        problems["cv"] = str(error)
    try:
        if typed := cells.get("applied_at"):
            applied_at = dates.read_date(typed, role.zone, day_first)
    except ValueError as error:
        problems["applied_at"] = str(error)
    given: dict[str, object] = dict(cells)
    for key in (one.key for one in role.questions if one.kind == "file" and cells.get(one.key)):
        try:
            given[key] = open_file(cells[key])
        except ValueError as error:
            given[key], problems[key] = None, str(error)
    try:
        person, answers, said = read_whole_form(role, name, email, given, may_skip=True)
    except Invalid as error:
        raise Invalid(error.fields | problems) from None
    if problems:
        raise Invalid(problems)
    return Row(
        number=number,
        **dict(person),
        cv=cv,
        applied_at=applied_at,
        answers=answers | {one.key: cells[one.key] if one.file_id else one.answer for one in said},
        file_ids={one.key: one.file_id for one in said if one.file_id},
    )
