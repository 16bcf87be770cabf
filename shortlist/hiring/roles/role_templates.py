"""Roles to start from, for someone who has no API key or no advert."""

from functools import cache
from importlib.resources import files

from shortlist.engine.errors import NotFound
from shortlist.hiring.roles import role_file
from shortlist.hiring.roles.role_file import RoleFile


@cache
def templates() -> dict[str, RoleFile]:
    """By slug, in the order of their titles."""
    written = [file.read_bytes() for file in (files(__package__) / "templates").iterdir()]
    roles = map(role_file.from_toml, written)
    return {role.slug: role for role in sorted(roles, key=lambda role: role.title)}


def template(slug: str) -> RoleFile:
    if slug not in templates():
        raise NotFound(f"There is no such template. These are: {', '.join(templates())}.")
    return templates()[slug]
