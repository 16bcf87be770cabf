"""The table of notifications that have been sent."""

from datetime import datetime

from sqlmodel import Field

from shortlist.engine.idempotent import IdempotentSend


class Notification(IdempotentSend, table=True):
    """One piece of news for one address. Both are keyed hashes, and no message is stored."""

    address: str = Field(primary_key=True)
    news: str = Field(primary_key=True)
    noticed_at: datetime
