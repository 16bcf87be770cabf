"""The rows of an Excel workbook, as the text that a CSV of it would hold."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date

from shortlist.engine.errors import Invalid, TooLarge

MAX_UNPACKED_BYTES = 30 * 2**20
# The library sets aside room for every cell up to the farthest one that holds something.
_MOST_CELLS = 1_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Z]{1,3})(\d{1,9})["\'][^<>]*(?<!/)>')
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c\s(?:[^<>]{0,200}?\s)?t=)["\']e["\']')
_UNREADABLE = "This workbook is damaged, locked or of an old kind. Save it as .xlsx or “CSV UTF-8”."


def is_a_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets_in(data: bytes) -> Iterator[list[list[str]]]:
    """Each sheet that is not hidden, in order."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(_prepared(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield [[_as_text(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError):
        raise Invalid({"file": _UNREADABLE}) from None


def _prepared(data: bytes) -> io.BytesIO:
    """A copy that is within the limits, and in which an error such as #DIV/0! is text.

    The library would give an error as an empty cell.
    """
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as target:
        archive.getinfo("xl/workbook.xml")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            most = MAX_UNPACKED_BYTES // 2**20
            raise TooLarge({"file": f"This is over {most} MB once unpacked. Split it."})
        for name, entry in {entry.filename: entry for entry in archive.infolist()}.items():
            with archive.open(entry) as part:
                markup = part.read(entry.file_size)
            _check_cells(markup)
            target.writestr(name, _ERROR_CELL.sub(rb'\1"str"', markup))
    copy.seek(0)
    return copy


def _check_cells(markup: bytes) -> None:
    columns, rows = set(), set()
    for cell in _FILLED_CELL.finditer(markup):
        columns.add(cell[1])
        rows.add(int(cell[2]))
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((c - 64) * 26**at for at, c in enumerate(reversed(last)))
    height = max(rows, default=0)
    if width * height <= _MOST_CELLS:
        return
    if len(columns) * len(rows) * 2 > width * height:
        cause = (
            f"A sheet has {height:,} rows and {width:,} columns, which is over {_MOST_CELLS:,} "
            "cells. Delete the columns that you do not need, or split it."
        )
    else:
        cause = (
            f"A sheet has a cell far outside its table, so it reaches column {last.decode()} and "
            f"row {height}. Delete that cell."
        )
    raise TooLarge({"file": cause})


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    # Three decimals would be read as thousands.
    if isinstance(cell, float) and re.fullmatch(r"-?\d+\.\d{3}", str(cell)):
        return f"{cell}0"
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip()
