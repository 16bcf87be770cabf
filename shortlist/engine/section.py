"""The base model of role files, search files and their sections."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict

from shortlist.engine.errors import Invalid


class Section(BaseModel):
    # A misspelt key that was ignored would quietly leave its default in force.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _key(value: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", value):
        raise ValueError("Use up to 40 small letters, digits and _, starting with a letter.")
    return value


Key = Annotated[str, AfterValidator(_key)]


def refuse_repeats(keys: Iterable[str], what: str) -> None:
    for key, count in Counter(keys).items():
        if count > 1:
            raise ValueError(f"The key '{key}' is repeated. Give each {what} its own key.")


def from_utf8(data: bytes, field: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid({field: "This is not UTF-8 text. Save it as UTF-8."}) from None


def toml_fields(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(from_utf8(data, "file"))
    except tomllib.TOMLDecodeError as error:
        raise Invalid({"file": f"This is not valid TOML: {error}."}) from None
