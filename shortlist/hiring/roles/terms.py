"""The role file's workplace, country and pay."""

import re
from typing import Annotated, Literal, Self

import pycountry
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from shortlist.engine.section import Section
from shortlist.hiring.roles.questions import as_a_word
from shortlist.hiring.roles.rules import as_number

WORKPLACES = {"onsite": "On site", "hybrid": "Hybrid", "remote": "Remote"}
PERIODS = {
    "year": "a year",
    "month": "a month",
    "week": "a week",
    "day": "a day",
    "hour": "an hour",
}
_SIGNS = {"GBP": "£", "EUR": "€", "USD": "$", "INR": "₹", "CAD": "CA$", "AUD": "A$", "NZD": "NZ$"}


def country_name(code: str) -> str:
    found = pycountry.countries.lookup(code)
    return str(getattr(found, "common_name", found.name))


def countries() -> list[tuple[str, str]]:
    named = ((one.alpha_2, country_name(one.alpha_2)) for one in pycountry.countries)
    return sorted(named, key=lambda pair: pair[1].replace("Å", "A"))


def _country(typed: str) -> str:
    code = typed.strip().upper().replace("UK", "GB")
    if pycountry.countries.get(alpha_2=code) is None:
        raise ValueError('Give the country’s two letters, like "GB", "US" or "DE".')
    return code


def _currency(typed: str) -> str:
    """The list of currencies is not consulted: one that is withdrawn must still open."""
    code = next((code for code, sign in _SIGNS.items() if sign == typed.strip()), typed.strip())
    if not re.fullmatch(r"[A-Za-z]{3}", code):
        raise ValueError('Give the currency’s three letters, like "GBP", "USD" or "EUR".')
    return code.upper()


def _amount(typed: object) -> int | float:
    if not isinstance(typed, str | int | float):
        raise ValueError("Give a number.")
    if (amount := round(as_number(typed), 2)) <= 0:
        raise ValueError("Give an amount above 0, or leave this out.")
    return amount


def _workplace(typed: object) -> object:
    return re.sub(r"[ _-]", "", typed.lower()) if isinstance(typed, str) else typed


Country = Annotated[str, AfterValidator(_country)]
Workplace = Annotated[Literal["remote", "hybrid", "onsite"], BeforeValidator(_workplace)]
Period = Annotated[Literal["year", "month", "week", "day", "hour"], BeforeValidator(as_a_word)]
Amount = Annotated[int | float, BeforeValidator(_amount)]


class Pay(Section):
    min: Amount | None = None
    max: Amount | None = None
    currency: Annotated[str, AfterValidator(_currency)] = Field(examples=["GBP"])
    period: Period = "year"

    @property
    def in_words(self) -> str:
        low, high = (self._money(amount) if amount else "" for amount in (self.min, self.max))
        if low and high:
            amount = low if low == high else f"{low} – {high}"
        else:
            amount = f"From {low}" if low else f"Up to {high}"
        return f"{amount} {PERIODS[self.period]}"

    def _money(self, amount: float) -> str:
        sign = _SIGNS.get(self.currency, f"{self.currency} ")
        return f"{sign}{amount:,.2f}".removesuffix(".00")

    @model_validator(mode="after")
    def _amounts_are_in_order(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("Give the lowest pay, the highest, or both.")
        if self.min and self.max and self.min > self.max:
            raise ValueError("The lowest pay is above the highest. Swap them.")
        return self
