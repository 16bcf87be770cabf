"""The mail ledger: a row for each mail, written before it is sent."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field

from shortlist.engine.idempotent import IdempotentSend
from shortlist.engine.store.columns import Words, document, random_id

KINDS = Words()


class Mail(IdempotentSend, table=True):
    __table_args__ = (Index("ix_mail_status", "status", "dealt_with", "reviewer_id"),)

    id: str = random_id()
    key: str = Field(unique=True)
    application_id: str | None = Field(default=None, index=True)  # It is erased with this.
    reviewer_id: str | None = Field(default=None, foreign_key="reviewer.id")  # Its recipient.
    role: str | None = None
    kind: str = Field(sa_type=KINDS)  # Also the name of its template.
    position: int = 0  # One application's mail goes in order.
    details: dict[str, Any] = document(dict[str, Any], default_factory=dict)
    dealt_with: bool = False  # It was resent or replaced, or a person said that there is no need.
    recipient: str | None = None
    message: bytes | None = None
    queued_at: datetime

    @property
    def item(self) -> str:
        """Its recipient's id. Many mails that fail to one address count as one item's failure."""
        return self.reviewer_id or self.application_id or self.id
