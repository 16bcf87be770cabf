"""Finds who gives an interview: the round's host or, with none, everyone on the role."""

from shortlist.engine import reviewers
from shortlist.engine.errors import Invalid
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


def named(tx: Tx, role: RoleFile, round: int) -> Reviewer | None:
    address = role.round(round).host
    able = access.those_who_may(tx, Right.NOTE, role.slug)
    return next((one for one in able if one.email == address), None)


def of(tx: Tx, slug: str, host_id: str | None) -> list[Reviewer]:
    """If its host has left the role, it falls to the others, so that someone hears of it."""
    able = access.those_who_may(tx, Right.NOTE, slug)
    return [one for one in able if one.id == host_id] or able


def of_round(tx: Tx, role: RoleFile, round: int) -> list[Reviewer]:
    """Who would give this round's interview, if it were booked now."""
    host = named(tx, role, round)
    return of(tx, role.slug, host.id if host else None)


def is_among(person: Reviewer, people: list[Reviewer]) -> bool:
    return any(one.id == person.id for one in people)


def refuse_strangers(tx: Tx, file: RoleFile, before: RoleFile | None) -> None:
    """A host who has left since they were named does not stop other changes to the role."""
    known = {None, *(one.email for one in reviewers.present(tx))}
    known |= {plan.host for plan in before.every_round} if before else set()
    if problems := {
        "interviews.host" if plan.number == 1 else f"rounds[{plan.number - 1}].host": (
            f"No reviewer has the address {plan.host}. Add them first."
        )
        for plan in file.every_round
        if plan.host not in known
    }:
        raise Invalid(problems)
