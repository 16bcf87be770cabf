"""Marks the sentences in Python code that applicants read, and translates them.

An operation does not know who will read its refusal. So a marked sentence is an ordinary English
string for the API, commands and staff pages, and an applicant's page or mail translates it.
"""

from collections.abc import Callable
from gettext import NullTranslations
from typing import Self

from shortlist.engine.language import languages


class Translatable(str):
    """English text that can be written again in the current language."""

    write: Callable[[], str]

    @classmethod
    def of(cls, write: Callable[[], str], english: str | None = None) -> Self:
        with languages.using(languages.ENGLISH):
            self = cls(english or write())
        self.write = write
        return self

    def __str__(self) -> str:
        """So that it is still translatable after `str(error)`."""
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str.__str__(self),)


def translatable(text: str, /, **values: object) -> str:
    """`text` has placeholders like %(name)s. A value is text, translatable text or a count."""
    return Translatable.of(lambda: _filled(gettext(text), values))


def with_english_detail(english: str, otherwise: str) -> str:
    """For a message that quotes a library, whose words other languages must do without."""
    return Translatable.of(lambda: translated(otherwise), english)


def words(listed: str) -> list[str]:
    """A translatable list with commas, in English and in the current language. Longest first."""
    both = {word.strip().lower() for word in f"{listed},{translated(listed)}".split(",")}
    return sorted(both - {""}, key=lambda word: (-len(word), word))


def colon() -> str:
    # Translators: It follows a label, as in "Name: Fill this in."
    return pgettext("after a label", ":")


def translated(text: str) -> str:
    """In the current language. A sentence with no placeholder is also found after it was stored."""
    if languages.current() == languages.ENGLISH or not text:
        return text
    return text.write() if isinstance(text, Translatable) else gettext(text)


def gettext(text: str) -> str:
    return _catalogue().gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue().ngettext(one, many, count)


def pgettext(context: str, text: str) -> str:
    """For what is not a sentence, such as a date's pattern. `context` tells the translator."""
    return _catalogue().pgettext(context, text)


def _catalogue() -> NullTranslations:
    return languages.catalogue(languages.current())


def _filled(text: str, values: dict[str, object]) -> str:
    return text % {name: _written(value) for name, value in values.items()}


def _written(value: object) -> object:
    if isinstance(value, int):
        # Constants are written in English as their modules load, which must not load Babel.
        if languages.current() == languages.ENGLISH:
            return f"{value:,}"
        from babel.numbers import format_decimal

        return format_decimal(value, locale=languages.locale(languages.current()))
    return value.write() if isinstance(value, Translatable) else value
