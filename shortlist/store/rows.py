"""Finding and locking rows.

Every change to a thread locks its row, looks at it, and only then writes. So when a verdict meets
a timer or a re-score, one of them wins and the other sees that it lost. Locks are always taken in
the order diary, roles by slug, threads by id. On SQLite the transaction itself is the lock.
"""

from collections import Counter
from collections.abc import Collection
from zoneinfo import ZoneInfo

from sqlalchemy import text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import make_transient_to_detached
from sqlmodel import SQLModel, col, select

from shortlist import links
from shortlist.errors import NotFound
from shortlist.scoring.scorer import scorer_name
from shortlist.store.database import Tx
from shortlist.store.tables import Installation, Reviewer, Role, Thread

_NO_THREAD = "There is no such application."


def role(tx: Tx, slug: str) -> Role:
    return _role(tx.get(Role, slug))


def lock_role(tx: Tx, slug: str) -> Role:
    return _role(tx.get(Role, slug, with_for_update={"key_share": True}, populate_existing=True))


def share_role(tx: Tx, slug: str) -> Role:
    """Keeps the role, and so its rubric version, as it is until this transaction ends."""
    return _role(tx.get(Role, slug, with_for_update={"read": True}, populate_existing=True))


def share_roles_of(tx: Tx, application_ids: Collection[str]) -> None:
    """For a change to threads of several roles, which must have all the roles before any thread."""
    slugs = select(Thread.role).where(col(Thread.id).in_(application_ids)).distinct()
    for slug in sorted(tx.exec(slugs)):
        share_role(tx, slug)


def thread(tx: Tx, application_id: str) -> Thread:
    if (found := tx.get(Thread, application_id)) is None:
        raise NotFound(_NO_THREAD)
    return found


def lock_thread(tx: Tx, application_id: str) -> Thread:
    tx.flush()
    found = tx.get(Thread, application_id, with_for_update=True, populate_existing=True)
    if found is None:
        raise NotFound(_NO_THREAD)
    return found


def lock_thread_and_role(tx: Tx, application_id: str) -> tuple[Thread, Role]:
    """For a change that a new rubric version must either see or come before."""
    shared = share_role(tx, thread(tx, application_id).role)
    return lock_thread(tx, application_id), shared


def lock_every_thread(tx: Tx) -> None:
    """Waits for each change to a thread that is under way, and keeps new ones waiting."""
    if _is_postgresql(tx):
        tx.connection().execute(text("LOCK TABLE thread IN EXCLUSIVE MODE"))


def add_if_new(tx: Tx, row: SQLModel) -> bool:
    """False if a row has its unique key, even one that is being added at this same moment.

    Catching the violation would not do: PostgreSQL writes the key, such as an address, to its log.
    """
    tx.flush()
    table = SQLModel.metadata.tables[str(row.__tablename__)]
    insert = postgresql.insert(table) if _is_postgresql(tx) else sqlite.insert(table)
    values = {name: getattr(row, name) for name in type(row).model_fields}
    unless_there = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    if not tx.connection().execute(unless_there, values).rowcount:
        return False
    make_transient_to_detached(row)
    tx.add(row)
    return True


def thread_by_link(tx: Tx, purpose: links.Purpose, token: str) -> Thread:
    application_id, link_round = links.read_token(tx.settings, purpose, token) or ("", 0)
    found = tx.get(Thread, application_id)
    if found is None or found.link_round != link_round:
        raise NotFound("This link no longer works.")
    return found


def lock_diary(tx: Tx) -> None:
    """All roles share the reviewers' time, so bookings take turns."""
    tx.get(Installation, 1, with_for_update=True)


def reviewers(tx: Tx) -> list[Reviewer]:
    present = select(Reviewer).where(col(Reviewer.removed_at).is_(None))
    return list(tx.exec(present.order_by(col(Reviewer.added_at), col(Reviewer.id))))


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


def installation(tx: Tx) -> Installation:
    return tx.get_one(Installation, 1)


def scorer(tx: Tx) -> str:
    """The scorer that the worker uses, which this process's own settings may not show."""
    return installation(tx).scorer or scorer_name(tx.settings)


def sends_mail(tx: Tx) -> bool:
    recorded = installation(tx).sends_mail
    return tx.settings.smtp_url is not None if recorded is None else recorded


def _is_postgresql(tx: Tx) -> bool:
    return tx.connection().dialect.name == "postgresql"


def _role(found: Role | None) -> Role:
    if found is None:
        raise NotFound("There is no such role.")
    return found
