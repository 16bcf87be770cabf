"""Matching a sheet's columns to ours: by their headings, or as a reviewer has chosen."""

from collections.abc import Mapping
from contextlib import suppress

from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import Headings, Table, table_in
from shortlist.engine.text import fold
from shortlist.hiring.roles.questions import Question
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rules import Rule

FIRST_NAME, LAST_NAME = "first name", "last name"  # No rule's key has a space.
_NO_HEADER = "No row has headings, such as name and email. Add one above the people."
_MISSING = "This is missing. Give a column this heading, or match one to it."
_HEADINGS = {
    "name": ("name", "full name", "applicant", "applicant name", "candidate", "candidate name"),
    FIRST_NAME: (FIRST_NAME, "given name", "forename", "first", "vorname", "prénom"),
    LAST_NAME: (LAST_NAME, "surname", "family name", "last", "nachname", "nom"),
    "email": ("email", "email address", "mail", "primary email", "candidate email"),
    "cv": ("cv", "cv file", "cv path", "resume", "resume file"),
    "applied_at": (
        *("applied at", "applied", "applied on", "date applied", "application date"),
        *("date", "timestamp"),
    ),
}
_LABELS = {
    "name": "Full name",
    FIRST_NAME: "Or first name",
    LAST_NAME: "And last name",
    "email": "Email address",
    "cv": "The CV’s file name",
    "applied_at": "When they applied",
}


def labels(role: RoleFile) -> dict[str, str]:
    """Each of our keys, as a reviewer reads it."""
    asked: list[Rule | Question] = [*role.rules, *role.questions]
    return _LABELS | {one.key: one.question for one in asked}


def table(data: bytes) -> Table:
    return table_in(data, _HEADINGS, _NO_HEADER, or_above="@")


def is_a_sheet(data: bytes) -> bool:
    with suppress(Invalid):
        return bool(table_in(data, _HEADINGS, _NO_HEADER))
    return False


def suggested(sheet: Table, role: RoleFile) -> dict[str, int]:
    """A heading that stands twice is left for the reviewer to choose."""
    once = Table([cell if sheet.header.count(cell) == 1 else "" for cell in sheet.header], {})
    with suppress(Invalid):
        return _named(once.columns(_headings(role), optional=labels(role)))
    return {}


def matched(sheet: Table, role: RoleFile, chosen: Mapping[str, str]) -> dict[str, int]:
    """Only a name and an address are needed. A row may lack all else.

    For any of our keys, `chosen` can give a heading, a number as "#3", or "" for no column.
    """
    headings = _headings(role)
    if unknown := [key for key in chosen if key not in headings]:
        raise Invalid({f"Column {unknown[0]}": f"Choose from: {', '.join(headings)}."})
    found = {key: _find(sheet, key, typed) for key, typed in chosen.items() if typed}
    rest = Table(["" if at in found.values() else c for at, c in enumerate(sheet.header)], {})
    unsaid = {key: names for key, names in headings.items() if key not in chosen}
    columns = _named(rest.columns(unsaid, optional=unsaid) | found)
    has = {"name": bool({"name", FIRST_NAME} & columns.keys()), "email": "email" in columns}
    if missing := [key for key in has if not has[key]]:
        raise Invalid({f"Column {key}": _MISSING for key in missing})
    return columns


def not_asked(role: RoleFile, columns: Mapping[str, int]) -> list[str]:
    """What the form asks of everyone, and this sheet has no column for."""
    asked = ["cv", *(one.key for one in role.asked_of_everyone)]
    return [key for key in asked if key not in columns]


def _headings(role: RoleFile) -> Headings:
    rules = {rule.key: (rule.key, rule.question) for rule in role.rules}
    return rules | _HEADINGS | {one.key: (one.key, one.question) for one in role.questions}


def _named(columns: dict[str, int]) -> dict[str, int]:
    """A full name wins over its parts. Beside a first name alone, "Name" is the last name."""
    if "name" in columns and FIRST_NAME in columns and LAST_NAME not in columns:
        columns[LAST_NAME] = columns.pop("name")
    parts = (FIRST_NAME, LAST_NAME) if "name" in columns and FIRST_NAME in columns else ()
    return {key: at for key, at in columns.items() if key not in parts}


def _find(sheet: Table, key: str, typed: str) -> int:
    for at, heading in enumerate(sheet.header):
        if fold(typed) in (f"#{at + 1}", fold(heading)):
            return at
    raise Invalid({f"Column {key}": f"The sheet has no column “{typed[:80]}”."})
