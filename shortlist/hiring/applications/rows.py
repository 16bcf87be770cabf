"""Finding and locking rows.

Every change locks the application's row, looks at it, and only then writes. So when a verdict meets
a timer or a re-score, one of them wins and the other sees that it lost. Locks are always taken in
the order bookings, roles by slug, applications by id. On SQLite the transaction itself is the lock.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, text
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from shortlist.engine import installation
from shortlist.engine.errors import NotFound
from shortlist.engine.language.messages import translatable
from shortlist.engine.store.database import Tx
from shortlist.engine.store.transaction import is_postgresql
from shortlist.hiring.applications import links
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.roles.tables import Role

_NO_APPLICATION = translatable("There is no such application.")

ID, APPLIED_AT = col(ApplicationRow.id), col(ApplicationRow.applied_at)


def of_role(slug: str, *which: Any) -> SelectOfScalar[ApplicationRow]:
    """The query for a role's applications."""
    return select(ApplicationRow).where(ApplicationRow.role == slug, *which)


def at_stage(stages: Collection[Stage]) -> ColumnElement[bool]:
    return col(ApplicationRow.stage).in_(stages)


def has_applications(tx: Tx, slug: str) -> bool:
    return tx.exec(select(ID).where(ApplicationRow.role == slug).limit(1)).first() is not None


def role(tx: Tx, slug: str) -> Role:
    return _role(tx.get(Role, slug))


def lock_role(tx: Tx, slug: str) -> Role:
    return _role(tx.get(Role, slug, with_for_update={"key_share": True}, populate_existing=True))


def share_role(tx: Tx, slug: str) -> Role:
    """Keeps the role, and so its rubric version, as it is until this transaction ends."""
    return _role(tx.get(Role, slug, with_for_update={"read": True}, populate_existing=True))


def share_roles_of(tx: Tx, application_ids: Collection[str]) -> None:
    """For a change across several roles, which must lock them all before any application."""
    slugs = select(ApplicationRow.role).where(ID.in_(application_ids)).distinct()
    for slug in sorted(tx.exec(slugs)):
        share_role(tx, slug)


def application(tx: Tx, application_id: str) -> ApplicationRow:
    if (found := tx.get(ApplicationRow, application_id)) is None:
        raise NotFound(_NO_APPLICATION)
    return found


def application_by_address(tx: Tx, slug: str, email: str) -> ApplicationRow | None:
    return tx.exec(of_role(slug, ApplicationRow.email_key == email.lower())).first()


def lock_application(tx: Tx, application_id: str) -> ApplicationRow:
    found = tx.get(ApplicationRow, application_id, with_for_update=True, populate_existing=True)
    if found is None:
        raise NotFound(_NO_APPLICATION)
    return found


def lock_applications(tx: Tx, ids: Collection[str]) -> dict[str, ApplicationRow]:
    """Those that are still there."""
    theirs = select(ApplicationRow).where(ID.in_(ids)).order_by(ID).with_for_update()
    return {one.id: one for one in tx.exec(theirs.execution_options(populate_existing=True))}


def lock_application_and_role(tx: Tx, application_id: str) -> tuple[ApplicationRow, Role]:
    """For a change that a new rubric version must either see or come before."""
    shared = share_role(tx, application(tx, application_id).role)
    return lock_application(tx, application_id), shared


def lock_every_application(tx: Tx) -> None:
    """Waits for each change to an application that is under way, and keeps new ones waiting."""
    if is_postgresql(tx):
        tx.connection().execute(text("LOCK TABLE thread IN EXCLUSIVE MODE"))


def lock_every_application_and_share_roles(tx: Tx) -> None:
    for slug in sorted(tx.exec(select(Role.slug))):
        share_role(tx, slug)
    lock_every_application(tx)


def hold_off_erasure(tx: Tx, application_ids: Collection[str]) -> set[str]:
    """Returns those who are still there. Erasing one now waits, and so finds what mentions them."""
    theirs = select(ID).where(ID.in_(application_ids)).order_by(ID)
    return set(tx.exec(theirs.with_for_update(read=True, key_share=True)))


def application_by_link(tx: Tx, purpose: links.Purpose, token: str) -> ApplicationRow:
    application_id, link_round = links.read_token(tx.settings, purpose, token) or ("", 0)
    found = tx.get(ApplicationRow, application_id)
    if found is None or found.link_round != link_round:
        raise NotFound(translatable("This link no longer works."))
    return found


def lock_bookings(tx: Tx) -> None:
    """All roles share the reviewers' time, so bookings take turns."""
    installation.lock(tx)


def role_names(tx: Tx) -> dict[str, str]:
    """Each role's title by its slug. Where two roles share a title, the slug tells them apart."""
    titles = {role.slug: role.file.title for role in tx.exec(select(Role))}
    shared = Counter(title.casefold() for title in titles.values())
    return {
        slug: f"{title} ({slug})" if shared[title.casefold()] > 1 else title
        for slug, title in titles.items()
    }


def usual_zone(tx: Tx) -> ZoneInfo:
    """For a time that belongs to no role: the zone of the newest one."""
    newest = tx.exec(select(Role).order_by(col(Role.created_at).desc()).limit(1)).first()
    return newest.file.zone if newest else ZoneInfo("UTC")


def _role(found: Role | None) -> Role:
    if found is None:
        raise NotFound(translatable("There is no such role."))
    return found
