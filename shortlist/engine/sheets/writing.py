"""Writing a CSV in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from datetime import datetime

_SIGN = r"[=+\-@＝＋－＠]"
# A spreadsheet that expects another separator starts a new cell in the middle of ours.
# A tab or a line break starts yet another, so a run of them needs a mark only at its end.
_FORMULA = re.compile(rf'^(?=[\s"]*{_SIGN})|(?<=[;,\t\r\n])(?=(?:[^\S\t\r\n]|")*{_SIGN})')


def as_csv(columns: Iterable[str], lines: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in line.items()} for line in lines)
    # Without the byte order mark, Excel misreads every name that is not ASCII.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
