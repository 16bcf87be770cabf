"""Stores the answers that the user gives to any employer who asks the same question."""

from collections.abc import Sequence

from sqlmodel import col, select

from shortlist.engine.store.database import Tx
from shortlist.seeking.documents.answers import plainly
from shortlist.seeking.documents.packet import Value
from shortlist.seeking.postings.posting import digest
from shortlist.seeking.pursuits.tables import SavedAnswer
from shortlist.seeking.search.tables import Search


def from_cards(tx: Tx) -> Sequence[SavedAnswer]:
    return tx.exec(select(SavedAnswer).order_by(col(SavedAnswer.question))).all()


def by_question(tx: Tx, search: Search) -> dict[str, Value]:
    """One that was saved from a card comes before the search file's for the same words."""
    given = search.file.answers | {one.question: one.value for one in from_cards(tx)}
    return {plainly(question): value for question, value in given.items() if plainly(question)}


def save(tx: Tx, question: str, value: Value) -> None:
    tx.merge(SavedAnswer(id=digest(plainly(question)), question=question, value=value))
