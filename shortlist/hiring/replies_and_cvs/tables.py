"""The tables of what comes in. `privacy/erasure.py` must account for every table."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import text
from sqlmodel import Field, SQLModel

from shortlist.engine.store.columns import document, index_where, random_id
from shortlist.hiring.applications.tables import of_application

IS_UNREAD = text("read_at IS NULL")
IS_SET_ASIDE = text("set_aside IS NOT NULL")


class TakenMessage(SQLModel, table=True):
    """That a message has been dealt with, and nothing of what it said."""

    __tablename__ = "taken_message"
    __table_args__ = (index_where("ix_taken_message_set_aside", IS_SET_ASIDE, "at"),)

    key: str = Field(primary_key=True)
    at: datetime
    set_aside: str | None = None  # Why it could not be read, until a person has seen to it.


class Note(BaseModel):
    """What is kept of a message."""

    key: str
    message_id: str
    sender: str
    subject: str
    text: str
    history: str = ""  # What it quotes at its end. Pages fold it.
    other_files: list[str] = []  # By name. They are only in the mailbox.


class Reply(SQLModel, table=True):
    """A message from an applicant, or from someone who says that they are."""

    __table_args__ = (index_where("ix_reply_unread", IS_UNREAD, "at"),)

    id: str = random_id()
    application_id: str = of_application()
    at: datetime
    note: Note = document(Note)
    files: dict[str, str] = document(dict[str, str], default_factory=dict)  # Names, by CV id.
    read_at: datetime | None = None
    read_by: str | None = None


class Arrival(SQLModel, table=True):
    """A CV that becomes an application once a reviewer has confirmed whose it is.

    A mail about hiring that brought no CV waits here too, so that it is exported and erased alike.
    """

    id: str = random_id()
    batch: str = Field(index=True)  # What came together is read by one workflow.
    role: str | None = Field(default=None, foreign_key="role.slug", index=True)
    at: datetime
    filename: str
    digest: str = Field(default="", index=True)
    refusal: str | None = None  # Why the file cannot be used. It is then not kept.
    note: Note | None = document(Note | None, default=None)  # The mail that brought it.
    # Until the file is read, these two are what the mail said.
    name: str | None = None
    email: str | None = None
    read: bool = False
    lines: list[str] = document(list[str], default_factory=list)
    hidden: str = ""
    problem: str | None = None
    by_ocr: bool = False
    unread_pages: list[int] = document(list[int], default_factory=list)


# The `batch` of a mail that brought no CV. Its id is the key of the message.
NO_CV = "no_cv"


class ArrivalFile(SQLModel, table=True):
    __tablename__ = "arrival_file"

    id: str = Field(primary_key=True, foreign_key="arrival.id", ondelete="CASCADE")
    data: bytes


def grave_of(key: str) -> str:
    """The tombstone that keeps an erased person's message from being taken again."""
    return f"message/{key}"
