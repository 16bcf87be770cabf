"""Reads what a job pays, from a board's fields or from words."""

import math
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

Period = Literal["year", "month", "week", "day", "hour"]
IN_A_YEAR: dict[Period, int] = {"year": 1, "month": 12, "week": 52, "day": 260, "hour": 2080}

_PERIODS: dict[Period, str] = {
    "hour": r"hour(?:ly)?|hr|(?<=/)h",
    "day": r"day|daily",
    "week": r"(?<!bi-)(?<!2 )week(?:ly)?",
    "month": r"(?<!semi-)(?<![2-9] )(?<!twice a )(?<!twice )month(?:ly)?|mo",
    "year": r"year(?:ly)?|yr|annual(?:ly)?|annum|p\.?a",
}
_SIGNS = {"CA$": "CAD", "AU$": "AUD", "NZ$": "NZD", "US$": "USD", "C$": "CAD", "A$": "AUD"}
_SIGNS |= {"S$": "SGD", "R$": "BRL", "$": "USD", "£": "GBP", "€": "EUR", "₹": "INR"}
CODES: tuple[str, ...] = (
    "USD",
    "EUR",
    "GBP",
    "CAD",
    "AUD",
    "NZD",
    "SGD",
    "CHF",
    "SEK",
    "NOK",
    "DKK",
    "PLN",
    "INR",
)
CODES += ("BRL", "MXN", "JPY", "HKD", "AED", "ZAR", "CZK", "HUF", "RON", "ILS")
_CODE = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(CODES)})(?![A-Za-z])")
_CURRENCY = rf"(?:(?:{_CODE.pattern} ?)?(?:{'|'.join(map(re.escape, _SIGNS))})|{_CODE.pattern})"
_AMOUNT = r"(\d{1,3}(?:[,.' ]\d{2,3})*[,.' ]\d{3}(?!\d)|\d+)(?:[.,](\d\d?))? ?([kK]\b)?"
_PER = r"(?: ?(?:/ ?|per |an? )[a-z]{1,5}| p\.?a\.?| annually)?"
_SUM = re.compile(
    rf"(?:{_CURRENCY} ?)?(?<![\d,.]){_AMOUNT}(?: ?{_CURRENCY}(?!\d))?"
    rf"(?:{_PER} ?(?:[-–—−~]+|to|and|bis|à) ?(?:{_CURRENCY} ?)?{_AMOUNT}(?: ?{_CURRENCY})?)?"
)
_NOT_PAY = re.compile(r"\+? ?(?:%|(?:mm?|bn?|t|[mb]illions?|trillion|lpa|lakhs?|l)\b)", re.I)
_AT_LEAST = re.compile(
    r"\b(?:from|at least|start\w*(?: \w+)?|min\w*(?: \w+){0,2}|over|ab"
    r"|above|more than|(?:excess|upwards|north) of)\W*$",
    re.I,
)
_OR_MORE = re.compile(rf"{_PER} ?(?:(?:or|and) (?:more|up|above|higher|over)|upwards?|minimum)\b")
STRONG = ("USD", "EUR", "GBP", "CAD", "AUD", "NZD", "SGD", "CHF")
_MOST_AN_HOUR, _LEAST_A_YEAR, _NO_YEARS_PAY = 200, 20_000, 10_000


class Pay(BaseModel, frozen=True):
    min: int | float | None
    max: int | float | None
    currency: str | None
    period: Period

    @property
    def yearly(self) -> float:
        """The most that it names, for a year at full time."""
        return (self.max or self.min or 0) * IN_A_YEAR[self.period]


class Sum(NamedTuple):
    """An amount of money or a range of them, and where it stands in its sentence."""

    least: float | None
    most: float | None
    currency: str
    period: Period | None
    start: int
    end: int
    is_first: bool

    @property
    def is_a_range(self) -> bool:
        return bool(self.least and self.most and self.least < self.most)

    def pay(self, period: Period | None = None) -> Pay | None:
        """`period` is from words further off, and gives way to an amount that is plainly yearly."""
        top = self.most or self.least or 0
        if top >= _LEAST_A_YEAR and self.currency in ("USD", "EUR", "GBP"):
            period = None
        if (self.period or period) == "year" and top < _NO_YEARS_PAY:
            return None
        return pay_of(self.least, self.most, self.currency, self.period or period)


def pay_of(least: Any, most: Any, currency: Any, period: Any = None) -> Pay | None:
    """None where it cannot be told, since a wrong figure could rule a posting out."""
    low, high = _number(least), _number(most)
    if not (top := high or low):
        return None
    code = currency.strip().upper() if isinstance(currency, str) else ""
    # 45,000 kronor are a month's pay, and 45,000 dollars a year's.
    is_unclear = code not in ("", *STRONG) and _LEAST_A_YEAR <= top < _LEAST_A_YEAR * 10
    per = period_in(str(period)) if period else None if is_unclear else _evident_period(top)
    # Boards offer "a year" first, and employers leave it so for an hourly wage.
    if per == "year" and top < _NO_YEARS_PAY:
        per = _evident_period(top)
    if not per:
        return None
    return Pay(min=low, max=high, currency=code if code.isalpha() else None, period=per)


def pay_in(words: str) -> Pay | None:
    """From such words as "$80k - $100k", "65 USD an hour" or "up to €70.000"."""
    first = next(sums_in(words), None) or next(sums_in(words, _currency_in(words)), None)
    return first and first.pay()


def sums_in(words: str, currency: str | None = None) -> Iterator[Sum]:
    """A number is money only beside its currency, unless `currency` is given."""
    is_first = True
    for found in _SUM.finditer(words):
        before, after = words[: found.start()][-40:], words[found.end() :][:40]
        if not (own := _currency_in(found[0]) or currency) or _NOT_PAY.match(after):
            continue
        if own == "USD" and "USD" not in found[0] and (code := _CODE.search(after[:20])):
            own = code[0]
        least: float | None = _amount(found[1], found[2], found[3])
        most = least
        second = _amount(found[4], found[5], found[6]) if found[4] else 0
        if least and second >= least:
            most = second
            least *= 1000 if least < 1000 and second >= least * 200 else 1
        elif least and 0 < second < 1000 <= least <= second * 1000:
            most = second * 1000
        elif re.search(r"(?:up to|max\w*(?: of)?)\W*$", before, re.I):
            least = None
        elif after[:1] == "+" or _OR_MORE.match(after) or _AT_LEAST.search(before):
            most = None
        period = period_in(re.split(r"[+,;(.]|plus|and|with", after.replace("p.a", "pa"))[0][:30])
        yield Sum(least, most, own, period or period_in(found[0]), *found.span(), is_first)
        is_first = False


def _currency_in(words: str) -> str | None:
    code = _CODE.search(words)
    return code[0] if code else next((_SIGNS[sign] for sign in _SIGNS if sign in words), None)


def period_in(words: str) -> Period | None:
    found = (name for name, said in _PERIODS.items() if re.search(rf"\b(?:{said})\b", words, re.I))
    return next(found, None)


def _evident_period(amount: float) -> Period | None:
    return "hour" if amount <= _MOST_AN_HOUR else "year" if amount >= _LEAST_A_YEAR else None


def _amount(whole: str, fraction: str | None, thousands: str | None) -> float:
    digits = re.sub(r"\D", "", whole)
    amount = float(f"{digits}.{fraction or 0}")
    return (
        amount * 1000 if thousands and amount < _NO_YEARS_PAY else amount
    )  # Some write "90,000K".


def _number(value: Any) -> int | float | None:
    if written := isinstance(value, str) and re.fullmatch(_AMOUNT, value.strip(), re.I):
        value = _amount(*written.groups())
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        return None
    return int(value) if value == int(value) else round(value, 2)
