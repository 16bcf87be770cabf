"""Reading the places out of a location, as employers and job seekers write them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import pycountry

from shortlist.seeking.fit.gazetteer import Place, gazetteer, key, without_dots

Namesakes = tuple[Place, ...]  # What one name may mean, the largest first.

WELL_KNOWN = 100_000  # People, in a place that any other words around its name cannot explain away.
_LONGEST_NAME = 6
_TOKEN = re.compile(r"[^\W_]+|[,;|/&]")
_SEPARATORS = frozenset([";", "|", "/", "&", "or", "and"])
_EVERYWHERE = frozenset(["anywhere", "worldwide", "global", "globally", "world"])
_EXCEPT = frozenset(["non", "not", "except", "excluding", "outside"])
_SURROUNDINGS = frozenset(["area", "bay", "county", "greater", "metro", "metropolitan", "region"])
# Somewhere a town is called by many of these, but a location does not mean that town.
_NO_PLACE = _EVERYWHERE | frozenset(
    """
    a all any at based city distributed first flexible from fully headquarters home hq hybrid in
    location locations multiple n of office offices on only onsite remote site tbd the to various
    within work
    """.split()  # noqa: SIM905
)
_PART_OF_A_PLACE = _SURROUNDINGS | frozenset(
    """
    campus center central centre coast downtown east eastern field midwest mountain national north
    northeast northern northwest pacific south southeast southern southwest state time valley west
    western zone cet cst est gmt ist mst pst utc
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Location:
    places: tuple[Namesakes, ...]  # The job is in each of these.
    is_everywhere: bool
    is_remote: bool
    is_open: bool  # It also offers a place that could not be told.
    is_vague: bool  # It has further words, so it may mean only a part of an area that it names.
    has_surroundings: bool  # As "Greater Boston" has.


@dataclass
class _Name:
    places: Namesakes
    start: int
    end: int


@lru_cache(maxsize=4096)
def read(text: str) -> Location:
    tokens = _TOKEN.findall(without_dots(text))
    keys = [key(token) or token for token in tokens]
    places: list[Namesakes] = []
    is_everywhere = is_open = is_vague = has_bare_remote = has_surroundings = False
    for names, rest in _alternatives(tokens, keys):
        at_home = [town for pair in pairwise(names) for town in _with_own_code(*pair, tokens)]
        found, is_qualified = _qualified(names, tokens)
        is_open |= bool(at_home) and not any(town in one for town in at_home for one in found)
        unread = rest - _NO_PLACE
        is_sure = is_qualified or any(one[0].population >= WELL_KNOWN for one in found)
        places += found
        is_vague |= bool(unread) or is_qualified
        is_open |= bool(unread) and not is_sure
        is_everywhere |= bool(rest & _EVERYWHERE) and not found and not unread
        has_bare_remote |= "remote" in rest and not found
        has_surroundings |= bool(rest & _SURROUNDINGS)
    # "Remote / US" says where it is remote, and "Boston or remote" does not.
    is_open |= not places or (has_bare_remote and all(one[0].kind == "town" for one in places))
    return Location(
        tuple(places), is_everywhere, "remote" in keys, is_open, is_vague, has_surroundings
    )


def lies_in(place: Place, area: Place) -> bool:
    if area.kind in ("town", "district"):
        return place == area
    return place.countries <= area.countries and area.region in ("", place.region)


def may_lie_in(place: Place, area: Place) -> bool:
    regions = {place.region, area.region} - {""}
    return bool(place.countries & area.countries) and len(regions) < 2


def _alternatives(tokens: list[str], keys: list[str]) -> list[tuple[list[_Name], set[str]]]:
    """For each side of an "or" or a slash: its names, and its other words."""
    sides: list[tuple[list[_Name], set[str]]] = [([], set())]
    at = 0
    while at < len(tokens):
        names, rest = sides[-1]
        if name := _name_at(tokens, keys, at):
            if keys[name.end : name.end + 1] == ["state"]:
                name.places = tuple(p for p in name.places if p.kind == "region") or name.places
            if not rest & _EXCEPT:
                names.append(name)
        elif keys[at] in _SEPARATORS:
            sides.append(([], set()))
        elif keys[at] != ",":
            rest.add(keys[at])
        at = name.end if name else at + 1
    return sides


def _name_at(tokens: list[str], keys: list[str], at: int) -> _Name | None:
    """The longest name wins, so that New Mexico is not in Mexico."""
    known, word = gazetteer(), keys[at]
    for end in range(min(at + _LONGEST_NAME, len(keys)), at + 1, -1):
        if places := known.names.get(" ".join(keys[at:end]).replace("&", "and")):
            return _Name(places, at, end)
    follows_a_comma = at > 0 and keys[at - 1] == ","
    is_last = at + 1 == len(keys) or not keys[at + 1].isalnum()
    # "IN" and "OR" are states after a comma, and words anywhere else.
    is_a_state = follows_a_comma and len(word) == 2 and (is_last or tokens[at].isupper())
    is_a_word = any(word in some for some in (_NO_PLACE, _PART_OF_A_PLACE, _SEPARATORS, _EXCEPT))
    places = () if is_a_word else known.names.get(word, ())
    if is_a_state or (not is_a_word and (tokens[at].isupper() or len(tokens) == 1)):
        places += known.codes.get(word.upper(), ())
    return _Name(places, at, at + 1) if places else None


def _qualified(names: list[_Name], tokens: list[str]) -> tuple[list[Namesakes], bool]:
    """In "Columbus, GA" the state says which town is meant, and is no second place."""
    spent = set()
    # From the right, so that a country narrows its region before that narrows its town.
    for first, second in reversed(list(pairwise(names))):
        if inside := _inside(first, second):
            first.places = inside
            spent.add(second.start)
        elif (inside := _inside(second, first)) and not _hides_a_city(inside, second):
            second.places = inside
            spent.add(first.start)
        elif tokens[first.end : second.start] == [","] and _is_a_namesake(first, second, names):
            spent.add(first.start)
    kept = [_largest_first(name.places) for name in names if name.start not in spent]
    return kept, bool(spent)


def _with_own_code(name: _Name, after: _Name, tokens: list[str]) -> list[Place]:
    """In "Barcelona, CT" the code may be of the city's own region, and not of Connecticut."""
    code = " ".join(tokens[after.start : after.end])
    cities = [one for one in name.places if one.kind == "town" and one.population >= WELL_KNOWN]
    return [
        city
        for city in cities
        if any(f"{country}-{code}" in _region_codes() for country in city.countries)
    ]


@cache
def _region_codes() -> frozenset[str]:
    return frozenset(region.code for region in pycountry.subdivisions)


def _inside(name: _Name, areas: _Name) -> Namesakes:
    order = ("town", "district", "region", "country")
    pairs = [
        (place, area)
        for place in name.places
        for area in areas.places
        if {place.kind, area.kind} <= {*order} and order.index(place.kind) < order.index(area.kind)
    ]
    # A list of cities is not a city and a district that shares its name with the next.
    inside = [place for place, area in pairs if lies_in(place, area)] or [
        place
        for place, area in pairs
        if area.kind == "district" and not _is_a_city(areas) and may_lie_in(place, area)
    ]
    return tuple(dict.fromkeys(inside))


def _is_a_namesake(name: _Name, area: _Name, names: list[_Name]) -> bool:
    """Whether it is a village of the region after it, as in "Liverpool, IL"."""
    kinds = {place.kind for place in area.places}
    is_small = all(place.population < WELL_KNOWN for place in name.places)
    is_a_town = all(place.kind in ("town", "district") for place in name.places)
    is_a_pair = is_a_town and len(names) == 2 and not _is_a_city(area)
    return "region" in kinds and (is_small or is_a_pair)


def _hides_a_city(inside: Namesakes, name: _Name) -> bool:
    """In "US, London" the country begins a list, and does not mean London in Ohio."""
    return _is_a_city(name) and all(one.population < WELL_KNOWN for one in inside)


def _is_a_city(name: _Name) -> bool:
    return any(one.kind == "town" and one.population >= WELL_KNOWN for one in name.places)


def _largest_first(places: Namesakes) -> Namesakes:
    """Of a country, a city and a region that are named after each other, the first stands."""

    def gives_way(place: Place, other: Place) -> bool:
        if place.kind == other.kind or not may_lie_in(place, other):
            return False
        if place.kind == "region" and other.kind == "town":
            return other.population >= WELL_KNOWN
        return other.kind == "country" or (place.kind, other.kind) == ("district", "town")

    kept = dict.fromkeys(one for one in places if not any(gives_way(one, p) for p in places))
    return tuple(sorted(kept, key=lambda place: -place.population))
