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
_UNREADABLE = "This workbook is damaged, locked or of an old kind. Save it as .xlsx or “CSV UTF-8”."


def is_a_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets_in(data: bytes) -> Iterator[list[list[str]]]:
    """Each sheet that is not hidden, in order."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield [[_as_text(cell) for cell in row] for row in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, RuntimeError):
        raise Invalid({"file": _UNREADABLE}) from None


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            most = MAX_UNPACKED_BYTES // 2**20
            raise TooLarge({"file": f"This is over {most} MB once unpacked. Split it."})
        for entry in archive.infolist():
            with archive.open(entry) as part:
                markup = part.read(entry.file_size)
            width = height = 0
            for cell in _FILLED_CELL.finditer(markup):
                column = sum((c - 64) * 26**at for at, c in enumerate(reversed(cell[1])))
                width, height = max(width, column), max(height, int(cell[2]))
            if width * height > _MOST_CELLS:
                raise TooLarge({"file": "This has a cell far outside its table. Delete that cell."})


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    # Three decimals would be read as thousands.
    if isinstance(cell, float) and re.fullmatch(r"-?\d+\.\d{3}", str(cell)):
        return f"{cell}0"
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip()
