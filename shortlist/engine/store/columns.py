"""Column types that behave alike on SQLite and PostgreSQL."""

import json
import secrets
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import JSON, Dialect, Enum, Index, String, TextClause, TypeDecorator
from sqlmodel import Field


class Document(TypeDecorator[Any]):
    """A typed value kept as JSON. Assign a new value to change it; edits in place are not seen."""

    impl = JSON
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        """Built when it is needed, since a command reads few of the tables that it declares."""
        return TypeAdapter(self.shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(value)


class FrozenDocument(Document):
    """For an immutable value that most transactions read, and that is slow to validate."""

    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__(shape)
        self._read = lru_cache(64)(self._validated)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], Any]:
        # SQLite gives the text. PostgreSQL's driver has already parsed it.
        return lambda v: self._read(v if isinstance(v, str) else json.dumps(v), dialect)

    def _validated(self, text: str, dialect: Dialect) -> Any:
        return self.process_result_value(json.loads(text), dialect)


def document(shape: Any, **options: Any) -> Any:
    is_frozen = getattr(shape, "model_config", {}).get("frozen")
    return Field(sa_type=(FrozenDocument if is_frozen else Document)(shape), **options)


def word(words: type[StrEnum], **options: Any) -> Any:
    """An enum kept as plain text, so that a new word needs no migration."""
    column = Enum(words, native_enum=False, length=32, values_callable=lambda e: list(map(str, e)))
    return Field(sa_type=column, **options)


class Words(TypeDecorator[str]):
    """For an engine's column whose words a side chooses. They come back as the side's enum."""

    impl = String(32)
    cache_ok = True

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[str, str] = {}

    def learn(self, words: type[StrEnum]) -> None:
        self._known.update({word.value: word for word in words})

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return self._known.get(value, value)


def index_where(name: str, condition: TextClause, *columns: str) -> Index:
    """Finds a few rows among many. A query must state the condition in the same words.

    Its migration builds it on both databases. To name PostgreSQL here would load that dialect.
    """
    return Index(name, *columns, sqlite_where=condition)


def new_id() -> str:
    """Random, so that an id says nothing about a person."""
    return secrets.token_hex(10)


def random_id() -> Any:
    return Field(default_factory=new_id, primary_key=True)
