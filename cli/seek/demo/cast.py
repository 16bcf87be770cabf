"""Holds the demo's job seeker, employer and postings, all of which are invented."""

import tomllib
from typing import Any

from shortlist.hiring.roles import role_file

CV = """# Ada Okafor
ada@example.org

## Work
### Developer, Quay Logistics, 2021 to 2026
- Ran the rota for incidents, and mentored two juniors
- Moved the team to Docker and continuous integration
- Built Python services with Django and FastAPI for 40,000 customers a day
- Redesigned the PostgreSQL schema, which cut checkout time from 900 ms to 120 ms

### Junior developer, Tidewater Press, 2019 to 2021
- Delivered a booking product in TypeScript and React
"""
SEARCH: dict[str, Any] = {
    "person": {"name": "Ada Okafor", "email": "ada@example.org", "cv": "cv.md"},
    "wants": {"titles": ["developer", "engineer"], "places": ["London"]},
    "answers": {"right_to_work": True, "years": 6, "salary": 60_000},
    "documents": {"tailor_cv": True},
}
ROLE = tomllib.loads(role_file.example()) | {
    "location": "London",
    "description": "We build web services.\n\nRequirements\n\n- Python and Django\n- PostgreSQL",
}


def _job(id: int, title: str, place: str, *asks: str) -> dict[str, Any]:
    """As Greenhouse lists one."""
    return {
        "id": id,
        "title": title,
        "company_name": "Lantern Freight" if id % 2 else "Lantern Ferries",
        "absolute_url": f"https://lantern.example/jobs/{id}",
        "location": {"name": place},
        "content": f"<h3>Requirements</h3><ul>{''.join(f'<li>{ask}</li>' for ask in asks)}</ul>",
    }


TO_SKIP = _job(1, "Frontend Developer", "London", "TypeScript", "React")
TO_CLOSE = _job(2, "Platform Engineer", "London", "Docker", "Python")
TO_EXPIRE = _job(3, "Backend Engineer", "London", "FastAPI", "PostgreSQL")
_OTHERS = [
    _job(4, "Embedded Engineer", "London", "Must have 10 years of Rust", "Python"),
    _job(5, "Python Developer", "Lisbon, Portugal", "Python"),
    _job(6, "Account Manager", "London", "Sales"),
]
FIRST_DAY = [TO_SKIP, TO_CLOSE, *_OTHERS]
SECOND_DAY = [TO_SKIP, TO_EXPIRE, *_OTHERS]
