"""Tells whether a posting's place is one of the user's, as far as names alone can."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import pycountry

from shortlist.seeking.fit.tokens import has_phrase, words

Countries = frozenset[str]

_OTHER_NAMES = {
    "GB": ("uk", "u k", "great britain", "britain"),
    "US": ("usa", "us", "u s", "u s a"),
    "DE": ("deutschland",),
    "AE": ("uae",),
    "CZ": ("czech republic",),
    "KR": ("korea",),
    "RU": ("russia",),
    "TR": ("turkey",),
}
# Each region as the parts of the tz database that cover it.
_REGIONS = {
    ("europe", "eu", "european union", "eea"): ("Europe", "Atlantic", "Asia/Nicosia"),
    ("emea",): ("Europe", "Atlantic", "Africa", "Asia"),
    ("asia", "apac", "asia pacific"): ("Asia", "Australia", "Pacific/Auckland"),
    ("africa",): ("Africa",),
    ("americas", "north america", "south america", "latin america", "latam"): ("America",),
}
_WITH_STATES = ("US", "CA", "AU")
_EVERYWHERE = frozenset({"anywhere", "worldwide", "global", "globally"})
_NO_PLACE = _EVERYWHERE | frozenset(
    words(
        "remote hybrid onsite on site in office fully first only based home from work or and the "
        "multiple various locations location flexible distributed hq tbd n a within world "
        "time zone zones timezone timezones"
    )
)


@dataclass(frozen=True)
class _Atlas:
    countries: dict[str, Countries]
    regions: dict[str, Countries]
    wide: set[str]  # Names of areas that hold many towns.
    names: dict[str, set[str]]  # Every name, with the countries that have a place of that name.
    states: dict[str, list[tuple[str, str]]]  # "CA" gives California and the US.


@dataclass(frozen=True)
class _Place:
    spelt_out: str
    named: Countries  # The countries that it names outright.
    possible: Countries  # Those that it could be in, or none if that cannot be told.
    has_town: bool
    has_region: bool


def is_in(location: str, wanted: str, *, countries: Sequence[str], remote: bool) -> bool | None:
    """None if it may be: "United Kingdom" could mean London, and "Slough" be in any country."""
    here, there = _read(location), _read(wanted)
    if not here.possible and not here.has_town and _EVERYWHERE.intersection(words(location)):
        return True
    possible = here.possible
    if not here.named and not here.has_region:
        stated = frozenset().union(*map(_country, countries))
        possible = possible & stated or possible or stated
    may_be = not possible or not there.possible or bool(possible & there.possible)
    if _is_an_area(wanted):
        if here.named & there.possible or (possible and possible <= there.possible):
            return True
        return None if may_be else False
    town, _, area = wanted.partition(",")
    if has_phrase(here.spelt_out, town) and (may_be or not area):
        return True
    return None if may_be and (remote or not here.has_town) else False


@lru_cache(maxsize=4096)
def _is_an_area(name: str) -> bool:
    return _key(name) in _atlas().countries or _key(name) in _atlas().regions


@lru_cache(maxsize=4096)
def _country(name_or_code: str) -> Countries:
    known = _atlas().countries.get(_key(name_or_code))
    return known or frozenset([name_or_code.upper()] if len(name_or_code) == 2 else [])


@lru_cache(maxsize=4096)
def _read(location: str) -> _Place:
    atlas = _atlas()
    names = _names_in(location)
    clues = [atlas.names[name] for name in names if name in atlas.names]
    spelt_out = location
    codes = [
        code for code in re.findall(r"\b[A-Z]{2,3}\b", location) if code.lower() not in atlas.names
    ]
    for code in codes:
        states = atlas.states.get(code, [])
        spelt_out += "".join(f", {state}" for state, _ in states)
        as_a_country = {code} if pycountry.countries.get(alpha_2=code) else set()
        clues += filter(None, [{country for _, country in states} | as_a_country])
    named = frozenset().union(*(atlas.countries.get(name, ()) for name in names))
    regions = frozenset().union(*(atlas.regions.get(name, ()) for name in names))
    # Clues that disagree belong to a list of places, or to a town that shares its name.
    possible = set.intersection(*clues) or set.union(*clues) if clues else set()
    towns = set(names) - atlas.wide - _NO_PLACE - set(map(str.lower, codes))
    return _Place(
        spelt_out,
        named,
        named | regions if named else frozenset(possible),
        bool(towns),
        bool(regions),
    )


def _names_in(location: str) -> list[str]:
    """The longest name wins, so that New Mexico is not in Mexico."""
    left, names = words(location), []
    while left:
        size = next((n for n in range(5, 1, -1) if " ".join(left[:n]) in _atlas().names), 1)
        names.append(" ".join(left[:size]))
        left = left[size:]
    return names


def _key(name: str) -> str:
    return " ".join(words(re.split(r",| \[| \(", name)[0]))


@cache
def _atlas() -> _Atlas:
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines()
    zones = [(row.split("\t")[2], row[:2]) for row in table if not row.startswith("#")]
    cities = [(_key(zone.rpartition("/")[2]), code) for zone, code in zones]
    countries = {
        _key(getattr(country, field, country.name)): frozenset([country.alpha_2])
        for country in pycountry.countries
        for field in ("name", "common_name", "official_name")
        if "," not in getattr(country, field, country.name)
    }
    countries |= {name: frozenset([code]) for code, more in _OTHER_NAMES.items() for name in more}
    regions = {
        name: frozenset(code for zone, code in zones if zone.startswith(parts))
        for spellings, parts in _REGIONS.items()
        for name in spellings
    }
    names, states = defaultdict(set), defaultdict(list)
    wide = {"england", "scotland", "wales"}
    for name, code in cities:
        names[name].add(code)
    for part in pycountry.subdivisions:
        names[_key(part.name)].add(part.country_code)
        if part.country_code in _WITH_STATES:
            states[part.code[3:]].append((part.name, part.country_code))
            wide.add(_key(part.name))
    names.update({name: set(codes) for name, codes in (countries | regions).items()})
    wide = wide - {name for name, _ in cities} | countries.keys() | regions.keys()
    return _Atlas(countries, regions, wide, dict(names), dict(states))
