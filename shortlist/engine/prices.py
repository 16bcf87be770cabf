"""The price of each model's tokens."""

from collections.abc import Mapping

from pydantic import BaseModel, Field


class Price(BaseModel, frozen=True):
    """US dollars for a million tokens. Thinking is billed as output."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    def of(self, tokens_in: int, tokens_out: int) -> float:
        return (tokens_in * self.input + tokens_out * self.output) / 1_000_000


PRICES = {
    "claude-sonnet-5-6": Price(input=2, output=10),
    "claude-sonnet-5-5": Price(input=2, output=10),
    "claude-sonnet-5": Price(input=2, output=10),
    "claude-opus-5-6": Price(input=4, output=20),
    "claude-opus-5-5": Price(input=4, output=20),
    "claude-haiku-5-5": Price(input=0.10, output=0.50),
    "claude-haiku-4-5": Price(input=1, output=5),
    "claude-fable-5-1": Price(input=10, output=50),
}


def is_priced(model: str, overrides: Mapping[str, Price]) -> bool:
    return model in overrides or model in PRICES


def price_of(model: str, overrides: Mapping[str, Price]) -> Price:
    """An unlisted model is priced as the dearest listed one, so that caps err on the safe side."""
    dearest = max(PRICES.values(), key=lambda price: price.output)
    return overrides.get(model) or PRICES.get(model, dearest)
