"""Finds who gives an interview: the round's hosts or, with none, everyone on the role."""

from collections.abc import Collection

from shortlist.engine import reviewers
from shortlist.engine.errors import Invalid
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rounds import Interviews, Round, hosts_of
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


def named(tx: Tx, role: RoleFile, round: int) -> list[Reviewer]:
    """Those whom the round names, and who have the role."""
    if not (addresses := role.round(round).hosts):
        return []
    able = {one.email: one for one in access.those_who_may(tx, Right.NOTE, role.slug)}
    return [able[address] for address in addresses if address in able]


def of(tx: Tx, slug: str, host_ids: Collection[str]) -> list[Reviewer]:
    """If its hosts have left the role, it falls to the others, so that someone hears of it."""
    able = access.those_who_may(tx, Right.NOTE, slug)
    return [one for one in able if one.id in host_ids] or able


def of_round(tx: Tx, role: RoleFile, round: int) -> list[Reviewer]:
    """Who would give this round's interview, if it were booked now."""
    return named(tx, role, round) or of(tx, role.slug, ())


def is_among(person: Reviewer, people: list[Reviewer]) -> bool:
    return any(one.id == person.id for one in people)


def refuse_strangers(tx: Tx, file: RoleFile, before: RoleFile | None) -> None:
    """A host who has left since they were named does not stop other changes to the role."""
    known = {one.email for one in reviewers.present(tx)}
    known |= {host for plan in before.every_round for host in plan.hosts} if before else set()
    rounds: list[Interviews | Round] = [file.interviews, *file.rounds]
    problems = {}
    for number, round in enumerate(rounds):
        for host in (one for one in hosts_of(round) if one not in known):
            section = f"rounds[{number}]" if number else "interviews"
            key = "host" if host == round.host else "hosts"
            problems[f"{section}.{key}"] = f"No reviewer has the address {host}. Add them first."
    if problems:
        raise Invalid(problems)
