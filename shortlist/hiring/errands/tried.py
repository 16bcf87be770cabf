"""The CVs in a trial. No application leads to them, so they are found by address or by file."""

from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel
from sqlmodel import col, delete, select

from shortlist.engine.store.database import Tx
from shortlist.hiring.errands.tables import Errand, ErrandFile, Purpose

_ERASED = "Someone whose CV was in this trial has been erased, and its results went too."


class TriedCv(BaseModel):
    filename: str
    digest: str
    address: str = ""  # Known once the worker has read it.
    outcome: dict[str, Any] | None = None  # A `Trial`, once it is scored.


def cvs_in(errand: Errand) -> list[TriedCv]:
    return [TriedCv.model_validate(one) for one in errand.result.get("cvs", ())]


def keep(errand: Errand, cvs: list[TriedCv]) -> None:
    errand.result = errand.result | {"cvs": [one.model_dump() for one in cvs]}


def of(tx: Tx, addresses: Collection[str], digests: Collection[str] = ()) -> list[TriedCv]:
    return [cv for _, cv in _find(tx, addresses, digests)]


def erase(tx: Tx, addresses: Collection[str], digests: Collection[str]) -> int:
    """Ends each trial that one of these is in. What was typed in the editor stays."""
    found = list(_find(tx, addresses, digests))
    for id in sorted({errand.id for errand, _ in found}):
        errand = tx.get_one(Errand, id, with_for_update=True, populate_existing=True)
        errand.finished, errand.problem, errand.result, errand.digest = True, _ERASED, {}, ""
        drop_files(tx, id)
    return len(found)


def drop_files(tx: Tx, errand_id: str) -> None:
    tx.exec(delete(ErrandFile).where(col(ErrandFile.errand_id) == errand_id))


def _find(
    tx: Tx, addresses: Collection[str], digests: Collection[str]
) -> Iterator[tuple[Errand, TriedCv]]:
    """A trial is kept for an hour, so there are only ever a few."""
    kept = select(Errand).where(
        Errand.purpose == Purpose.TRIAL, col(Errand.kept_until).is_not(None)
    )
    for errand in tx.exec(kept).all():
        for cv in cvs_in(errand):
            if cv.digest in digests or (cv.address and cv.address in addresses):
                yield errand, cv
