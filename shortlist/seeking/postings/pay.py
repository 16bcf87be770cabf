"""Reads what a job pays, from a board's fields or from words."""

import math
import re
from typing import Any, Literal

from pydantic import BaseModel

Period = Literal["year", "month", "week", "day", "hour"]
IN_A_YEAR: dict[Period, int] = {"year": 1, "month": 12, "week": 52, "day": 260, "hour": 2080}

_PERIODS: dict[Period, str] = {
    "hour": r"hour(?:ly)?|hr|(?<=/)h",
    "day": r"day|daily",
    "week": r"(?<!bi-)(?<!2 )week(?:ly)?",
    "month": r"(?<!semi-)(?<![2-9] )month(?:ly)?|mo",
    "year": r"year(?:ly)?|yr|annual(?:ly)?|annum|p\.?a",
}
_SIGNS = {"CA$": "CAD", "AU$": "AUD", "NZ$": "NZD", "US$": "USD", "C$": "CAD", "A$": "AUD"}
_SIGNS |= {"S$": "SGD", "R$": "BRL", "$": "USD", "£": "GBP", "€": "EUR", "₹": "INR"}
_CODE = re.compile(r"(?<![A-Z])(?:USD|EUR|GBP|CAD|AUD|NZD|SGD|CHF|SEK|NOK|DKK|PLN|INR|BRL|MXN|JPY)")
_AMOUNT = r"(\d{1,3}(?:[,.' ]\d{2,3})*[,.' ]\d{3}(?!\d)|\d+)(?:[.,](\d\d?))? ?(k\b)?"
_RANGE = re.compile(rf"{_AMOUNT}(?:[^\d+(]{{0,5}}(?:-|–|—|to)[^\d+(]{{0,5}}{_AMOUNT})?", re.I)
_MOST_AN_HOUR, _LEAST_A_YEAR = 200, 20_000


class Pay(BaseModel, frozen=True):
    min: int | float | None
    max: int | float | None
    currency: str | None
    period: Period


def pay_of(least: Any, most: Any, currency: Any, period: Any = None) -> Pay | None:
    """None where it cannot be told, since a wrong figure could rule a posting out."""
    low, high = _number(least), _number(most)
    top = high or low
    if not top or not (per := period_in(str(period)) if period else _evident_period(top)):
        return None
    code = currency.strip().upper() if isinstance(currency, str) else ""
    return Pay(min=low, max=high, currency=code if code.isalpha() else None, period=per)


def pay_in(words: str) -> Pay | None:
    """From such words as "$80k - $100k", "65 USD an hour" or "up to €70.000"."""
    code = _CODE.search(words)
    currency = code[0] if code else next((_SIGNS[sign] for sign in _SIGNS if sign in words), None)
    if not currency or not (found := _RANGE.search(words)):
        return None
    first = _amount(found[1], found[2], found[3])
    period = period_in(re.split(r"[+,;(]|plus|and", words[found.end() :])[0])
    if found[4]:
        second = _amount(found[4], found[5], found[6])
        return pay_of(
            first * 1000 if found[6] and first < 1000 else first, second, currency, period
        )
    is_most = re.search(r"up to", words, re.I)
    is_least = re.search(r"from|at least|[\dk]\+", words, re.I)
    return pay_of(None if is_most else first, None if is_least else first, currency, period)


def period_in(words: str) -> Period | None:
    found = (name for name, said in _PERIODS.items() if re.search(rf"\b(?:{said})\b", words, re.I))
    return next(found, None)


def _evident_period(amount: float) -> Period | None:
    return "hour" if amount <= _MOST_AN_HOUR else "year" if amount >= _LEAST_A_YEAR else None


def _amount(whole: str, fraction: str | None, thousands: str | None) -> float:
    digits = re.sub(r"\D", "", whole)
    return float(f"{digits}.{fraction or 0}") * (1000 if thousands else 1)


def _number(value: Any) -> int | float | None:
    if written := isinstance(value, str) and re.fullmatch(_AMOUNT, value.strip(), re.I):
        value = _amount(*written.groups())
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        return None
    return int(value) if value == int(value) else round(value, 2)
