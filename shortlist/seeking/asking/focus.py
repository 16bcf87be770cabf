"""What a conversation is about. The model knows a posting only by a ref, such as "P3"."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from shortlist.engine.conversation.cleaning import Cleaned
from shortlist.engine.store.columns import new_id
from shortlist.seeking.postings.posting import Workplace
from shortlist.seeking.search.tables import Stage

Action = Literal["pursue", "approve", "skip", "redraft"]


class Filters(BaseModel, extra="forbid"):
    """Lists the user's postings, the best first. It replaces the earlier filters."""

    words: Cleaned = Field("", max_length=200, description="The posting has all of these.")
    workplace: Workplace | None = None
    pay_at_least: int | None = Field(default=None, ge=1000, lt=10**9, description="For a year.")
    currency: str | None = Field(
        default=None, pattern="^[A-Z]{3}$", description="Of the pay, only if the user named one."
    )
    stage: Stage | None = Field(default=None, description="By default, any that is not ruled out.")


class Ref(BaseModel):
    posting_id: str
    version: str  # Of its words, when it was shown.


class Proposal(BaseModel):
    id: str = Field(default_factory=new_id)  # A confirmation names it.
    turn: int
    action: Action
    posting_id: str
    revision: int  # Any change to the documents makes a new revision too.
    wish: str = ""
    expires_at: datetime


class Focus(BaseModel):
    day: date | None = None  # Refs and the cursor hold for this day only.
    filters: Filters | None = None
    listed: list[str] = []  # The cursor: the refs that these filters have given so far.
    refs: dict[str, Ref] = {}
    refs_given: int = 0  # No ref is ever given twice.
    open: str | None = None  # The ref that "it" means.
    proposal: Proposal | None = None
