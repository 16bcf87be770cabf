"""Helps to ask the model for an answer in JSON."""

from typing import Any

from shortlist.engine.failures import Failure, Kind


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
