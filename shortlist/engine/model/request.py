"""What every request for an answer in JSON has in common: its cost, and a reply that is no use."""

from abc import ABC, abstractmethod
from typing import Any

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.interface import Message, Prompt
from shortlist.engine.prices import Price

_LIKELY_BYTES_A_TOKEN = 3


class JsonRequest(ABC):
    max_tokens: int

    @property
    @abstractmethod
    def system(self) -> str: ...

    @property
    @abstractmethod
    def message(self) -> str: ...

    @property
    @abstractmethod
    def schema(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def likely_tokens_out(self) -> int: ...

    @property
    def prompt(self) -> Prompt:
        messages = [Message("user", [self.message])]
        return Prompt(self.system, messages, schema=self.schema, max_tokens=self.max_tokens)

    def most_cost(self, price: Price) -> float:
        return self.prompt.most_cost(price)

    def likely_cost(self, price: Price) -> float:
        return price.of(self.prompt.size // _LIKELY_BYTES_A_TOKEN, self.likely_tokens_out)


def object_of(**properties: object) -> dict[str, Any]:
    """The schema of an object with all of these keys and no other."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def thrown_away(why: str) -> Failure:
    return Failure(Kind.PASSING, f"The model's reply was thrown away: {why}.")
