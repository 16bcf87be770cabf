"""What every request for an answer in JSON has in common: its cost, and a reply that is no use."""

import json
from abc import ABC, abstractmethod
from typing import Any

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model import cost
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

    def most_cost(self, price: Price) -> float:
        return cost.most_cost(price, self._sent, self.max_tokens)

    def likely_cost(self, price: Price) -> float:
        return price.of(len(self._sent.encode()) // _LIKELY_BYTES_A_TOKEN, self.likely_tokens_out)

    @property
    def _sent(self) -> str:
        return self.system + self.message + json.dumps(self.schema)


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
