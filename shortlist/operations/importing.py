"""Bringing in one row of a spreadsheet."""

from shortlist.importing.sheet import Row
from shortlist.operations import amendments, applying
from shortlist.store.database import Tx


def import_row(tx: Tx, slug: str, row: Row, cv: applying.Upload, *, by: str) -> bool:
    """Whether it is new. It is screened at once, but gets no mail and no clock until release."""
    if amendments.was_corrected(tx, slug, row.email):
        return False
    _, is_new = applying.apply(
        tx,
        slug,
        name=row.name,
        email=row.email,
        answers=row.answers,
        cv=cv,
        imported_by=by,
        applied_at=min(row.applied_at or tx.now, tx.now),
    )
    return is_new
