"""A role's applications as CSV, in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime

from shortlist.engine.store.database import Tx
from shortlist.hiring.review import listing
from shortlist.hiring.review.application import Application

_PLAIN = ("id", "name", "email", "applied_at", "stage", "route")
_SCORED = ("rubric_version", "scorer", "total", "out_of", "promised_at", "answered_at", "cost_usd")
# A spreadsheet that expects another separator starts a new cell in the middle of ours.
_FORMULA = re.compile(r"(?:^|(?<=[;,\t\r\n]))(?=[\s\"]*[=+\-@＝＋－＠])")


def spreadsheet(tx: Tx, slug: str) -> bytes:
    lines = [_line(one) for one in _everyone(tx, slug)]
    columns = dict.fromkeys([*_PLAIN, *_SCORED, *(name for line in lines for name in line)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in line.items()} for line in lines)
    # Without the byte order mark, Excel misreads every name that is not ASCII.
    return text.getvalue().encode("utf-8-sig")


def _everyone(tx: Tx, slug: str) -> Iterator[Application]:
    cursor: str | None = ""
    while cursor is not None:
        page = listing.page(tx, slug, None, 500, cursor)
        yield from page.items
        cursor = page.next_cursor


def _line(one: Application) -> dict[str, object]:
    verdict = next((v for v in reversed(one.verdicts) if v.undone_at is None), None)
    return {
        **{name: getattr(one, name) for name in (*_PLAIN, *_SCORED)},
        "flags": " ".join(one.flags),
        "verdict": verdict and verdict.decision,
        "verdict_by": verdict and verdict.by,
        "verdict_at": verdict and verdict.at,
        "verdict_note": verdict and verdict.note,
        "override": verdict and verdict.total,
        "interview_at": one.booking and one.booking.start,
        **{f"answer_{key}": answer for key, answer in one.answers.items()},
        **{f"score_{score.criterion}": score.score for score in one.scores},
    }


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
