"""What came of one call to the model."""

from dataclasses import dataclass, field
from typing import Any

from shortlist.engine.failures import Failure

NEEDS_A_KEY = (
    "Asking needs ANTHROPIC_API_KEY. Set it where the worker runs, and restart the worker."
)


@dataclass(frozen=True)
class Reply:
    """A failed call can be billed too, so the tokens stand beside the failure."""

    blocks: list[dict[str, Any]] = field(default_factory=list)
    failure: Failure | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    # The request left but no answer came, so it may have been billed in full.
    unanswered: bool = False
    stop_reason: str | None = None

    @property
    def wants_tools(self) -> bool:
        return any(block["type"] == "tool_use" for block in self.blocks)

    @property
    def text(self) -> str:
        return "\n".join(block["text"] for block in self.blocks if block["type"] == "text").strip()
