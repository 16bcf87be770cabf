"""Her data: a copy of all of it, and forgetting all of it."""

from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json
from sqlmodel import col, delete, select, update

from shortlist.engine import erasures, outages, outbox
from shortlist.engine.erasures import Erasure, Tombstone
from shortlist.engine.faults import PROVIDERS, Provider
from shortlist.engine.mail import message, notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.seeking.search import rows, starting, views
from shortlist.seeking.search.tables import TABLES, FitCall, Search, SearchCv, Sweep


def export(tx: Tx, file: IO[bytes]) -> None:
    """Writes a ZIP of JSON, with her CV as she gave it."""
    search = rows.search(tx)
    cv = tx.get_one(SearchCv, search.id)
    parts: dict[str, Any] = {
        "search": search.file,
        "profile": search.profile,
        "sources": views.sources(tx),
        "postings": views.everything(tx),
        "sweeps": [one.model_dump() for one in tx.exec(select(Sweep))],
        "model_calls": [one.model_dump() for one in tx.exec(select(FitCall))],
        "mail": [
            {"queued_at": mail.queued_at, "status": mail.status, "text": message.read(mail.message)}
            for mail in tx.exec(select(Mail))
            if mail.message
        ],
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(f"{name}.json", to_json(part, indent=2))
        ending = "".join(filter(str.isalnum, cv.filename.rpartition(".")[2]))
        archive.writestr(f"cv.{ending}" if "." in cv.filename else "cv", cv.data)


def forget(tx: Tx) -> str:
    """Deletes the rows. The erasure's workflow deletes every other copy. Returns its id."""
    her, search = starting.owner(tx), rows.lock_search(tx)
    erasure = Erasure(by="its owner", requested_at=tx.now)
    tx.add(erasure)
    tx.flush()
    runs = [rows.SUBJECT.run("", search.id)]
    runs += [notices.SUBJECT.run("", id) for id in tx.exec(select(Mail.id))]
    tx.add_all(Tombstone(key=run.workflow_id, erasure_id=erasure.id) for run in runs)
    tx.exec(delete(Event).where(col(Event.subject) != erasures.SUBJECT.name))
    counts = {
        str(table.__tablename__): tx.exec(delete(table)).rowcount for table in (*TABLES, Mail)
    }
    erasure.rows = {name: count for name, count in counts.items() if count}
    her.name, her.email = starting.NOBODY_YET
    for provider in PROVIDERS:
        outages.end(tx, provider, "has no work waiting")
    tx.exec(update(Provider).values(streak=[], suspects=[]))
    outbox.announce(tx, erasures.SUBJECT.name, erasure.id, "erasure_requested")
    return erasure.id


def sign_off(tx: Tx, erasure_id: str) -> bool:
    """The second look at the database. Only if it finds nothing is the receipt complete."""
    ids = [key.rpartition("/")[2] for key in erasures.workflow_ids(tx, erasure_id)]
    for column in (col(Search.id), col(Mail.id)):
        if tx.exec(select(column).where(column.in_(ids))).first():
            return False
    erasures.lock(tx, erasure_id).checked_at = tx.now
    return True
