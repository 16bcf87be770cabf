"""Reads schema.org's JobPosting, as it is found in pages and in some feeds."""

import html
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from shortlist.engine.markup import text_of, unescaped
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import at, many
from shortlist.seeking.postings.pay import Pay, pay_of
from shortlist.seeking.postings.posting import Posting, Workplace, instant, place, workplace_in

_SECTIONS = {
    "responsibilities": "Responsibilities",
    "qualifications": "Qualifications",
    "skills": "Skills",
    "experienceRequirements": "Experience",
    "educationRequirements": "Education",
    "jobBenefits": "Benefits",
    "incentiveCompensation": "Incentives",
}


def job_postings(document: Document) -> list[dict[str, Any]]:
    blocks = [document.json]
    for script in document.html.css('script[type*="ld+json" i]'):
        # One broken block, perhaps about something else, must not hide the others.
        with suppress(ValueError, RecursionError):
            blocks.append(json.loads(script.text().strip().rstrip(";"), strict=False))
    return list(_within(blocks))


def has_expired(job: dict[str, Any]) -> bool:
    ends = instant(job.get("validThrough"))
    # A bare date lasts to the end of its day, in a zone that is not given.
    return ends is not None and ends < datetime.now(UTC) - timedelta(hours=36)


def posting_from(job: dict[str, Any], url: str) -> Posting:
    addresses = [at(spot, "address") or _name(spot) for spot in many(job.get("jobLocation"))]
    countries = [_name(at(address, "addressCountry")) for address in addresses]
    areas = [a for a in many(job.get("applicantLocationRequirements")) if _name(a) not in countries]
    locations = [*map(_place, addresses), *map(_name, areas)]
    return Posting(
        title=html.unescape(job.get("title") or job["name"]),
        company=html.unescape(_name(job.get("hiringOrganization"))),
        url=url,
        locations=locations,
        countries=countries + [_name(area) for area in areas if at(area, "@type") == "Country"],
        workplace=_workplace(job) or workplace_in(*locations),
        pay=_pay(job),
        posted_at=job.get("datePosted"),
        text=_whole_text(job),
    )


def _within(value: Any) -> Iterator[dict[str, Any]]:
    for node in many(value):
        if any(str(kind).endswith("JobPosting") for kind in many(at(node, "@type"))):
            yield node
        elif isinstance(node, list):
            yield from _within(node)
        else:
            for key in ("@graph", "mainEntity", "itemListElement", "item"):
                yield from _within(at(node, key))


def _name(value: Any) -> str:
    """A thing may be given as its name, as an object with one, or as a list of either."""
    if isinstance(value, list):
        return place(*map(_name, value))
    if isinstance(value, dict):
        return _name(value.get("name") or value.get("description"))
    return value if isinstance(value, str) else ""


def _place(address: Any) -> str:
    keys = ("addressLocality", "addressRegion", "addressCountry")
    return place(*(_name(at(address, key)) for key in keys)) or _name(address)


def _workplace(job: dict[str, Any]) -> Workplace | None:
    if "TELECOMMUTE" in str(job.get("jobLocationType")).upper():
        return "remote"
    # schema.org has no word for hybrid or on-site work, so a Shortlist says it of the place.
    said = (
        p for spot in many(job.get("jobLocation")) for p in many(at(spot, "additionalProperty"))
    )
    return workplace_in(*(at(one, "value") for one in said if at(one, "name") == "workplace"))


def _pay(job: dict[str, Any]) -> Pay | None:
    salary = next(iter(many(job.get("baseSalary"))), None)
    value = at(salary, "value")
    figures = value if isinstance(value, dict) else salary
    exact = at(figures, "value") if isinstance(figures, dict) else figures
    least, most = at(figures, "minValue"), at(figures, "maxValue")
    return pay_of(
        *((least, most) if least or most else (exact, exact)),
        currency=at(salary, "currency") or job.get("salaryCurrency"),
        period=at(figures, "unitText") or at(salary, "unitText"),
    )


def _whole_text(job: dict[str, Any]) -> str:
    text = _text(job.get("description"))
    for key, heading in _SECTIONS.items():
        if (section := _text(job.get(key))) and "".join(section.split()) not in "".join(
            text.split()
        ):
            text += f"\n{heading}\n{section}"
    return text


def _text(value: Any) -> str:
    parts = [_name(part).replace("\\n", "\n") for part in many(value)]
    return text_of(*(unescaped(p) if "&lt;/" in p or "&lt;br" in p else p for p in parts))
