"""Invented postings."""

import html
import uuid
from dataclasses import dataclass, field

POSTED = "2026-03-02T09:00:00+00:00"


@dataclass
class Job:
    """Real boards never give two postings one id, so neither should a test."""

    id: int
    title: str | None = "Python Developer"
    place: str = "London"
    about: str = "We make tools for harbours."
    asks: tuple = ("Python & PostgreSQL", "Docker")
    extra: dict = field(default_factory=dict)  # Replaces keys of the board's own item.

    @property
    def html(self):
        return f"<p>{html.escape(self.about)}</p><h3>Requirements</h3><ul>{self.items}</ul>"

    @property
    def items(self):
        return "".join(f"<li>{html.escape(ask)}</li>" for ask in self.asks)

    @property
    def text(self):
        return "\n".join([self.about, "Requirements", *self.asks])

    @property
    def uuid(self):
        return str(uuid.UUID(int=self.id))


def jobs(count, first=1):
    return [Job(number) for number in range(first, first + count)]
