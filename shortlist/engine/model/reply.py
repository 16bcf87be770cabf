"""What came of one call to the model."""

from dataclasses import dataclass, field
from typing import Any

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.cost import MAX_TOKENS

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

    def finished_text(self, max_tokens: int, *, refused: str, too_long: str) -> str:
        """Raises `Failure` unless the model came to the end of what it had to say."""
        if self.failure:
            raise self.failure
        match self.stop_reason:
            case "end_turn":
                return self.text
            case "refusal":
                raise Failure(Kind.PERMANENT, refused)
            case "model_context_window_exceeded":
                raise Failure(Kind.PERMANENT, too_long)
            case "max_tokens":
                kind = Kind.PASSING if max_tokens == MAX_TOKENS else Kind.PERMANENT
                raise Failure(kind, "The model's reply was cut off.")
            case _:
                raise Failure(Kind.PASSING, "The model did not finish its reply.")
