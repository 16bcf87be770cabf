"""The cast, and the role that they apply to."""

import tomllib

from shortlist.hiring.roles import role_file

REVIEWER = ("Rita Reviewer", "rita@example.com")
ANSWERS = {"right_to_work": True, "years": 5, "salary": 50_000}
CRITERIA = ("python", "web", "data", "delivery", "ownership")
SIXTH = {"key": "security", "title": "Security", "keywords": ["security"]}
INVITE, REVIEW, DECLINE = 20, 15, 5  # Totals that take each route.


def role(timing=None, rubric=None, sixth=False, **changes):
    """The example role as fields, with a one-second undo window."""
    fields = tomllib.loads(role_file.example()) | changes
    fields["timing"] = {"undo_window": "1s"} | (timing or {})
    fields["rubric"] |= rubric or {}
    if sixth:
        fields["rubric"]["criteria"].append(SIXTH)
    return fields


def cv_lines(total, security=3):
    """What the model's stand-in scores at `total` on the five criteria."""
    levels = [(total + 4 - place) // 5 for place in range(5)]
    skills = [*zip(CRITERIA, levels, strict=True), ("security", security)]
    return ["Experience", *(f"Skill {key} is at level {level}" for key, level in skills)]


def cv(total, *more_lines):
    return "\n".join([*cv_lines(total), *more_lines]).encode()
