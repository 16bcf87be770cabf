"""Adding people to the team, and setting the kind and the roles of each."""

from collections.abc import Collection

from sqlmodel import select

from shortlist.engine import reviewers
from shortlist.engine.errors import Invalid
from shortlist.engine.reviewers import Kind, Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles.tables import Role


def add(
    tx: Tx, name: str, email: str, kind: Kind = Kind.OWNER, roles: Collection[str] = ()
) -> tuple[Reviewer, str]:
    """Returns the person and their token."""
    person, token = reviewers.add(tx, name, email)
    person.kind, person.roles = kind, _checked(tx, kind, roles)
    return person, token


def change(tx: Tx, email: str, kind: Kind, roles: Collection[str] = ()) -> Reviewer:
    """It holds from their next request, since each request reads this row."""
    person, chosen = reviewers.by_address(tx, email), _checked(tx, kind, roles)
    if kind is not Kind.OWNER:
        reviewers.keep_another_owner(tx, person)
    person.kind, person.roles = kind, chosen
    return person


def in_words(person: Reviewer) -> str:
    if person.kind is Kind.OWNER:
        return "an owner"
    what = "a reviewer of" if person.kind is Kind.REVIEWER else "an interviewer on"
    return f"{what} {', '.join(person.roles) or 'no role'}"


def _checked(tx: Tx, kind: Kind, roles: Collection[str]) -> list[str]:
    if kind is Kind.OWNER:
        # Someone who chose roles meant to give less than everything.
        if roles:
            cause = "An owner sees every role. Choose no roles, or choose another kind."
            raise Invalid({"roles": cause})
        return []
    if not roles:
        raise Invalid({"roles": "Choose at least one role for a reviewer or an interviewer."})
    known = sorted(tx.exec(select(Role.slug)))
    if unknown := sorted(set(roles) - set(known)):
        fix = f"The roles are: {', '.join(known)}." if known else "Create it first."
        raise Invalid({"roles": f"There is no role “{unknown[0][:60]}”. {fix}"})
    return sorted(set(roles))
