"""What a scorer is, and what one call to it comes to."""

from dataclasses import dataclass, field
from typing import Protocol

from shortlist.engine.failures import Failure
from shortlist.hiring.scoring.request import Level, Request


@dataclass(frozen=True)
class Outcome:
    """A failed call can be billed too, so the tokens stand beside the failure."""

    levels: dict[str, Level] = field(default_factory=dict)
    failure: Failure | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    cut_off: bool = False
    # The request left but no answer came, so it may have been billed in full.
    unanswered: bool = False


class Scorer(Protocol):
    name: str

    async def score(self, request: Request) -> Outcome: ...
