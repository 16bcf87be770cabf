"""What code shows the reviewer beside the model's words. The model never sees a card."""

from pydantic import BaseModel

from shortlist.hiring.scoring.request import CriterionScore
from shortlist.hiring.threads.stages import Stage


class Row(BaseModel):
    ref: int
    stage: Stage
    summary: str
    level: str = ""  # The score on the criterion that was searched by.
    quote: str = ""


class Card(BaseModel):
    title: str
    rows: list[Row] = []
    scores: list[CriterionScore] = []
    table: list[list[str]] = []  # The first row holds the headings.
    notes: list[str] = []
