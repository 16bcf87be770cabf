"""Makes two transactions overlap on PostgreSQL, and the changes that are set against each other."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import text

from shortlist.cv.upload import Upload
from shortlist.hiring.intake import applying
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import verdicts
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.waiting import until

BY = "Rita Reviewer"


def overlap(desk, first, second, then=lambda tx: None):
    """`second` gets as far as it can while `first` is uncommitted. Returns both outcomes."""
    waiting = text(
        "SELECT count(*) FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    with ThreadPoolExecutor() as pool:
        with desk.database.write() as tx:
            result = first(tx)
            tx.flush()
            other = pool.submit(desk.do, second)
            until(lambda: other.done() or desk.ask(lambda tx: tx.connection().scalar(waiting)))
            then(tx)
        return result, other.exception() or other.result()


def application(email="sam@example.org", role="developer"):
    cv = Upload("cv.txt", people.cv(15))
    form = {"name": "Sam Same", "email": email, "answers": people.ANSWERS, "cv": cv}
    return lambda tx: applying.apply(tx, role, **form)


def role(**changes):
    return lambda tx: editing.apply(tx, role_file.from_fields(people.role(**changes)), by=BY)


def verdict(desk, id, decision):
    given = {"by": desk.reviewer, "decision": decision, "revision": desk.row(id).revision}
    return lambda tx: verdicts.decide(tx, id, **given)


def erase(id):
    return lambda tx: erasure.erase_application(tx, id, by=BY)


def about_to_be_scored(desk, total=people.INVITE):
    id = desk.apply(total, settle=False)
    desk.check(id)
    return id
