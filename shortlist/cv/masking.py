"""Hides who the applicant is from the model."""

import re
from collections.abc import Sequence


def mask(lines: Sequence[str], *, name: str, email: str) -> list[str]:
    parts = "|".join(map(re.escape, name.split())) or "(?!)"
    names = re.compile(rf"\b(?:{parts})(?: (?:{parts}))*\b", re.IGNORECASE)
    return [names.sub("[name]", re.sub(r"\S+@\S+", "[email]", line)) for line in lines]
