"""A long queue, made by copying rows."""

from datetime import timedelta

from sqlmodel import SQLModel, func, select

from shortlist.engine.store.columns import new_id
from tests.support import people


def add_waiting(desk, count):
    """One in three is a proposed decline, and one in twenty has a CV that cannot be read."""
    tables = [SQLModel.metadata.tables[name] for name in ("thread", "cv", "score")]
    with desk.database.read() as tx:
        first = tx.exec(select(func.count()).select_from(tables[0])).one()
    if not first:
        desk.apply(people.REVIEW, name="Applicant 0")
        first, count = 1, count - 1
    with desk.database.write() as tx:
        run = tx.connection().execute
        application, cv, score = (dict(run(table.select()).first()._mapping) for table in tables)
        copies = []
        for n in range(first, first + count):
            id, cv_id = new_id(), new_id()
            own = {
                "id": id,
                "name": f"Applicant {n}",
                "email_key": f"{n}@example.org",
                "cv_id": cv_id,
                "score_id": 1_000 + n,
                "due_at": application["due_at"] + timedelta(seconds=n),
                "route": "review" if n % 3 else "decline",
                "problem": None if n % 20 else "The file is a scan.",
            }
            of = {"application_id": id}
            copies.append(
                (application | own, cv | of | {"id": cv_id}, score | of | {"id": 1_000 + n})
            )
        for table, values in zip(tables, zip(*copies, strict=True), strict=True):
            run(table.insert(), list(values))
