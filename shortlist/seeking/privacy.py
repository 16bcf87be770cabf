"""Exports all of the user's data, and forgets all of it."""

import re
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json
from sqlmodel import col, delete, select, update

from shortlist.engine import erasures, outages, outbox
from shortlist.engine.erasures import Erasure, Tombstone
from shortlist.engine.faults import PROVIDERS, Provider
from shortlist.engine.mail import composing, notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model.ledger import ModelCall, Purpose
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.seeking.asking import conversations
from shortlist.seeking.asking import tables as asking
from shortlist.seeking.pursuits import rows as pursuits
from shortlist.seeking.pursuits import saved_answers
from shortlist.seeking.pursuits import views as pursuit_views
from shortlist.seeking.pursuits.tables import TABLES as PURSUITS_TABLES
from shortlist.seeking.pursuits.tables import Pursuit, StoredFile
from shortlist.seeking.search import feeds, rows, starting, views
from shortlist.seeking.search.tables import TABLES as SEARCH_TABLES
from shortlist.seeking.search.tables import Board, Search, SearchCv, Sweep

# In an order in which their rows can be deleted.
TABLES = (*asking.TABLES, *PURSUITS_TABLES, *SEARCH_TABLES)


def export(tx: Tx, file: IO[bytes]) -> None:
    """Writes a ZIP of JSON, with the CV as it was given, and each application's files."""
    search = rows.search(tx)
    cv = tx.get_one(SearchCv, search.id)
    parts: dict[str, Any] = {
        "search": search.file,
        "profile": search.profile,
        "sources": views.sources(tx),
        "directory": [
            one.model_dump(include={"name", "url", "looked_at", "is_dropped"})
            for one in tx.exec(
                select(Board).where(col(Board.looked_at).is_not(None) | col(Board.is_dropped))
            )
        ],
        "applications": pursuit_views.every_card(tx),
        "saved_answers": [one.model_dump() for one in saved_answers.from_cards(tx)],
        "conversation": [
            turn.model_dump(include={"asked_at", "typed", "answer", "outcome"})
            for turn in tx.exec(select(asking.SearchTurn))
        ],
        "sweeps": [one.model_dump() for one in tx.exec(select(Sweep))],
        "model_calls": [
            one.model_dump(exclude={"purpose", "subject_id", "part", "role"})
            | {"posting_id": one.subject_id if one.purpose is Purpose.POSTING else ""}
            for one in tx.exec(select(ModelCall))
        ],
        "mail": [
            {
                "queued_at": mail.queued_at,
                "status": mail.status,
                "text": composing.read(mail.message),
            }
            for mail in tx.exec(select(Mail))
            if mail.message
        ],
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(f"{name}.json", to_json(part, indent=2))
        archive.writestr(f"cv{_ending(cv.filename)}", cv.data)
        with archive.open("postings.json", "w", force_zip64=True) as postings:
            postings.writelines(views.as_json(views.everything(tx)))
        for name, id in _file_names(tx, search).items():
            archive.writestr(f"files/{name}", tx.get_one(StoredFile, id).data)


def _file_names(tx: Tx, search: Search) -> dict[str, str]:
    """The files' ids by their paths: a folder for each application, with the names that it gave."""
    names: dict[str, str] = {}
    for one in pursuits.where(tx, search, col(Pursuit.packet).is_not(None)):
        about = one.posting.summary
        folder = _safe(f"{about.company[:40]} {about.title[:60]} {one.posting.id}")
        for number, file in enumerate(one.packet.attachments if one.pursuit.packet else []):
            name = _safe(file.filename)
            taken = f"{folder}/{name}" in names
            names[f"{folder}/{number}-{name}" if taken else f"{folder}/{name}"] = file.id
    # A file that a later draft replaced is still stored, though its name is not.
    replaced = sorted(set(tx.exec(select(StoredFile.id))) - set(names.values()))
    for number, id in enumerate(replaced, start=1):
        is_pdf = tx.get_one(StoredFile, id).data.startswith(b"%PDF")
        names[f"replaced/document-{number}{'.pdf' if is_pdf else ''}"] = id
    return names


def _safe(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name).strip("-.") or "file"


def forget(tx: Tx) -> str:
    """Deletes the rows. The erasure's workflow deletes every other copy. Returns its id."""
    user, search = starting.owner(tx), rows.lock_search(tx)
    erasure = Erasure(by="its owner", requested_at=tx.now)
    tx.add(erasure)
    tx.flush()
    runs = [rows.SUBJECT.run("", search.id)]
    runs += [notices.SUBJECT.run("", id) for id in tx.exec(select(Mail.id))]
    runs += [pursuits.SUBJECT.run("", id) for id in tx.exec(select(Pursuit.id))]
    runs += [conversations.SUBJECT.run("", id) for id in conversations.every_id(tx)]
    tx.add_all(Tombstone(key=run.workflow_id, erasure_id=erasure.id) for run in runs)
    tx.exec(delete(Event).where(col(Event.subject) != erasures.SUBJECT.name))
    tables = *TABLES, Mail
    counts = {str(table.__tablename__): tx.exec(delete(table)).rowcount for table in tables}
    erasure.rows = {name: count for name, count in counts.items() if count}
    user.name, user.email = starting.NOBODY_YET
    feeds.forget_adzuna_key(tx)
    for provider in PROVIDERS:
        outages.end(tx, provider, "has no work waiting")
    tx.exec(update(Provider).values(streak=[], suspects=[]))
    outbox.announce(tx, erasures.SUBJECT.name, erasure.id, "erasure_requested")
    return erasure.id


def sign_off(tx: Tx, erasure_id: str) -> bool:
    """The second look at the database. Only if it finds nothing is the receipt complete."""
    ids = [key.rpartition("/")[2] for key in erasures.workflow_ids(tx, erasure_id)]
    for column in (col(Search.id), col(Mail.id), col(Pursuit.id)):
        if tx.exec(select(column).where(column.in_(ids))).first():
            return False
    erasures.lock(tx, erasure_id).checked_at = tx.now
    return True


def _ending(filename: str) -> str:
    return (
        "." + "".join(filter(str.isalnum, filename.rpartition(".")[2])) if "." in filename else ""
    )
