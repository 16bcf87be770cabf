"""What a scorer is, and which one the settings choose."""

from dataclasses import dataclass, field
from typing import Protocol

from shortlist.failures import Failure
from shortlist.scoring.request import KEYWORD_SCORER, Level, Request
from shortlist.settings import Settings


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


def scorer_name(settings: Settings) -> str:
    return settings.model if settings.anthropic_api_key else KEYWORD_SCORER
