"""Checks who may see and do what, for pages, routes, commands, mail and Ask alike.

`admit` says whether a person may do one thing. `narrow` then hides the rows of other roles from
every query that reads for them, so a list or a count cannot forget to leave those out.
"""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Any

from sqlalchemy import event, exists
from sqlalchemy.orm import LoaderCriteriaOption, Mapper, ORMExecuteState, with_loader_criteria
from sqlmodel import SQLModel, col, select
from sqlmodel.main import default_registry

from shortlist.engine import reviewers
from shortlist.engine.errors import Forbidden, NotFound
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Event
from shortlist.engine.reviewers import Kind, Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.roles.tables import Role


class Right(StrEnum):
    READ = "read"
    NOTE = "note"  # Leaving notes and scorecards.
    DECIDE = "decide"  # Verdicts, mail to applicants, and putting their applications right.
    MANAGE = "manage"  # Roles, the team, personal data and the installation.


_RIGHTS = {
    Kind.OWNER: {Right.READ, Right.NOTE, Right.DECIDE, Right.MANAGE},
    Kind.REVIEWER: {Right.READ, Right.NOTE, Right.DECIDE},
    Kind.INTERVIEWER: {Right.READ, Right.NOTE},
}
_WHAT_THEY_DO = {
    Kind.REVIEWER: "Only an owner may do this.",
    Kind.INTERVIEWER: "An interviewer may read applications, and leave notes and scorecards, "
    "but may not do this.",
}
_VIEWER, _READ_ONLY = "viewer", "read_only"
# Found by its token, since a mail's scanner may have wrapped the link in one of its own.
_APPLICANTS_LINK = re.compile(r"(?<!\S)\S*?[0-9a-f]{20}\.\d+\.\S+")


def may(person: Reviewer, right: Right, role: str | None = None) -> bool:
    """With no `role`: whether they may do it in the roles that they see."""
    sees_it = role is None or person.kind is Kind.OWNER or role in person.roles
    return person.removed_at is None and sees_it and right in _RIGHTS[person.kind]


def those_who_may(tx: Tx, right: Right, role: str) -> list[Reviewer]:
    return [person for person in reviewers.present(tx) if may(person, right, role)]


def admit(
    tx: Tx,
    person: Reviewer,
    right: Right,
    *,
    role: str | None = None,
    application_id: str | None = None,
    mail_id: str | None = None,
) -> None:
    """Refuses, unless they have the right. What they may not see is the same as what is not there.

    Name whatever the action is about. An owner is always let through, to the action's own checks.
    """
    if may(person, Right.MANAGE):
        return
    if role is not None and not may(person, Right.READ, role):
        raise NotFound("There is no such role.")
    if application_id is not None and not visible(tx, person, [application_id]):
        raise NotFound("There is no such application.")
    if mail_id is not None:
        theirs = select(Mail.id).where(Mail.id == mail_id, _mail_of(person.id, person.roles))
        if tx.exec(theirs).first() is None:
            raise NotFound("There is no such mail.")
    if not may(person, right):
        raise Forbidden(_WHAT_THEY_DO.get(person.kind, "You are no longer on the team."))


def visible(tx: Tx, person: Reviewer, application_ids: Collection[str]) -> set[str]:
    """Those of these applications that exist, in a role that the person sees."""
    found = select(rows.ID, ApplicationRow.role).where(rows.ID.in_(application_ids))
    return {id for id, role in tx.exec(found) if may(person, Right.READ, role)}


def narrow(tx: Tx, person: Reviewer, *, read_only: bool = False) -> None:
    """Makes this a transaction of one person's.

    One that writes still finds every row, since a booking must not clash with another role's.
    What it may change is for `admit` to say, and what it shows afterwards is for `viewer_may`.
    With `read_only` it shows nothing with which its reader could make a change.
    """
    tx.info[_VIEWER], tx.info[_READ_ONLY] = person, read_only
    if tx.writes or may(person, Right.MANAGE):
        return
    whose = person.id, tuple(person.roles)

    @event.listens_for(tx, "do_orm_execute")
    def hide_the_rest(query: ORMExecuteState) -> None:
        if query.is_select and not query.is_column_load:
            # Asked each time, since a table's module may have been imported only just now.
            only_theirs = _only_theirs(*whose, default_registry.mappers)
            query.statement = query.statement.options(*only_theirs)


def viewer_may(tx: Tx, right: Right, role: str | None = None) -> bool:
    """A transaction that is nobody's is a worker's or the operator's, who see everything."""
    person: Reviewer | None = tx.info.get(_VIEWER)
    return person is None or may(person, right, role)


def without_links(tx: Tx, text: str) -> str:
    """Whoever has an applicant's own link can book, withdraw or erase in their name."""
    if viewer_may(tx, Right.MANAGE) and not tx.info.get(_READ_ONLY):
        return text
    return _APPLICANTS_LINK.sub("[their private link]", text)


@lru_cache(64)
def _only_theirs(
    person_id: str, roles: tuple[str, ...], mappers: frozenset[Mapper[Any]]
) -> list[LoaderCriteriaOption]:
    return [
        with_loader_criteria(entity, condition, include_aliases=True, propagate_to_loaders=False)
        for entity, condition in _conditions(person_id, roles, mappers)
    ]


def _conditions(
    person_id: str, roles: tuple[str, ...], mappers: Collection[Mapper[Any]]
) -> Iterator[tuple[type[SQLModel], Any]]:
    """Any table with a `role` or an `application_id` is covered, so a new one is too."""
    application = SQLModel.metadata.tables["thread"].alias("owning_application")
    for mapper in sorted(mappers, key=lambda one: one.class_.__name__):
        entity = mapper.class_
        if entity is Role:
            yield entity, col(Role.slug).in_(roles)
        elif entity is Mail:
            yield entity, _mail_of(person_id, roles)
        elif "role" in mapper.columns:
            # As an expression, or SQLite would choose the index on `role` over a better one.
            yield entity, entity.role.concat("").in_(roles)
        elif "application_id" in mapper.columns:
            theirs = exists().where(
                application.c.id == entity.application_id, application.c.role.in_(roles)
            )
            yield entity, theirs | col(Event.subject_id).in_(roles) if entity is Event else theirs


def _mail_of(person_id: str, roles: Collection[str]) -> Any:
    """What went to a colleague can say more than this person may know."""
    not_a_colleagues = col(Mail.reviewer_id).is_(None) | (col(Mail.reviewer_id) == person_id)
    return col(Mail.role).in_(roles) & not_a_colleagues
