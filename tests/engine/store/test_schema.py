import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import get_args

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect
from sqlmodel import SQLModel, text

from server import startup
from shortlist import migrations
from shortlist.engine import outbox
from shortlist.engine.errors import Conflict, Refused
from shortlist.hiring.applications.stages import Decision
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.review import listing, verdicts
from shortlist.hiring.search.tables import INDEX
from shortlist.seeking.privacy import TABLES as forgotten_with_a_search
from shortlist.tables import is_modelled

pytestmark = pytest.mark.both_engines


def test_the_migrations_build_exactly_the_models(desk):
    with desk.database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_modelled})
        assert compare_metadata(context, SQLModel.metadata) == []
        assert migrations.is_latest(connection)


def test_erasure_accounts_for_every_table():
    accounted = {"thread", *erasure.ERASED_BY_APPLICATION, *erasure.HOLDS_NOTHING_OF_APPLICANTS}
    accounted |= {table.__tablename__ for table in forgotten_with_a_search}
    accounted |= {*erasure.ERASED_BY_ADDRESS, *erasure.ERASED_LATER}

    assert {*accounted, *erasure.ERASED_BY_MENTION} == set(SQLModel.metadata.tables)
    for name in erasure.HOLDS_NOTHING_OF_APPLICANTS:
        table = SQLModel.metadata.tables[name]
        assert "application_id" not in table.columns
        parents = {key.column.table.name for key in table.foreign_keys}
        assert parents <= set(erasure.HOLDS_NOTHING_OF_APPLICANTS), name
    for name in set(erasure.ERASED_BY_MENTION) - {"conversation"}:
        keys = SQLModel.metadata.tables[name].foreign_keys
        assert ("conversation.id", "CASCADE") in {(k.target_fullname, k.ondelete) for k in keys}


# Where in an export's `data.json` the rows of each table are.
EXPORTED_AS = {
    "thread": "applications",
    "event": "applications.timeline.events",
    "mail": "applications.timeline.mails",
    "reply": "applications.timeline.replies",
    "scorecard": "applications.scorecards",
    "booking": "applications.bookings",
    "verdict": "applications.verdicts",
    "offer": "applications.offers",
    "tag": "applications.tags",
    "score": "applications.earlier_scores",
    "feed_event": "applications.events",
    "scoring_call": "applications.cost_usd",
    "submission": "applications.submissions",
    "attachment": "applications.attachments",
    **dict.fromkeys(("cv", "cv_file"), "applications.files"),
    **dict.fromkeys(("conversation", "conversation_mention", "turn"), "applications.conversations"),
    **dict.fromkeys(("arrival", "arrival_file"), "unconfirmed_cvs"),
    **dict.fromkeys(("errand", "errand_file"), "tried_cvs"),
}
# Hashes and search words that are made from exported rows, and pointers to reviewers' digests.
NOT_EXPORTED = {"recall", "passage", "mail_mention"}


def test_export_accounts_for_every_table_that_erasure_reaches():
    erased = {"thread", *erasure.ERASED_BY_APPLICATION, *erasure.ERASED_BY_MENTION}

    assert {*EXPORTED_AS, *NOT_EXPORTED} == {
        *erased,
        *erasure.ERASED_BY_ADDRESS,
        *erasure.ERASED_LATER,
    }
    for path in EXPORTED_AS.values():
        shape = export._Export
        for name in path.split("."):
            field = shape.model_fields[name].annotation
            shape = next(iter(get_args(field)), field)


def test_a_backup_knows_every_table_whichever_modules_its_command_has_loaded(desk):
    program = "from shortlist.tables import every_table; print(*every_table())"

    copied = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    made = inspect(desk.database.engine).get_table_names()
    assert set(copied) == {
        name for name in made if name != "alembic_version" and not name.startswith(INDEX)
    }


def test_the_same_application_at_the_same_moment_is_one_application(desk):
    emails = ["ada@example.org", "ADA@example.org", "Ada@Example.Org"] * 3

    with ThreadPoolExecutor(9) as pool:
        ids = set(pool.map(lambda email: desk.apply(email=email, settle=False), emails))

    desk.settle()
    assert len(ids) == 1 and [mail.kind for mail in desk.sent] == ["receipt"]


def test_of_two_verdicts_on_one_revision_exactly_one_wins(desk):
    seen = desk.get(desk.apply())

    def give(decision):
        try:
            desk.do(
                verdicts.decide,
                seen.id,
                by=desk.reviewer,
                decision=decision,
                revision=seen.revision,
            )
        except Conflict:
            return False
        return True

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(give, [Decision.INVITE, Decision.DECLINE])) == [False, True]
    assert len(desk.get(seen.id).verdicts) == 1


def test_an_event_comes_round_again_until_it_is_marked_delivered(desk):
    desk.apply(settle=False)
    taken = desk.do(outbox.lease_due, 10)
    assert [fact.kind for fact in taken] == ["role_created", "applied"]
    assert desk.do(outbox.lease_due, 10) == []

    desk.do(outbox.mark_delivered, [taken[1].id])
    desk.now += timedelta(minutes=1)

    assert [fact.kind for fact in desk.do(outbox.lease_due, 10)] == ["role_created"]


def test_paging_misses_nobody_when_rows_share_an_instant_or_go(desk):
    ids = sorted(desk.apply(settle=False) for _ in range(5))
    first = desk.ask(listing.page, "developer", None, 2, None)
    desk.do(erasure.erase_application, ids[1], by="Rita Reviewer")

    rest = desk.ask(listing.page, "developer", None, 3, first.next_cursor)

    assert ([a.id for a in first.items + rest.items], rest.next_cursor) == (ids, None)


def test_search_ignores_case_and_accents_and_takes_wildcards_as_text(desk):
    id = desk.apply(name="José García", email="jg_1@example.org", settle=False)
    desk.apply(email="jgx1@example.org", settle=False)

    def found(text):
        return [a.id for a in desk.ask(listing.search, text)]

    assert found("garcia JOSE") == found("JG_1@") == [id]
    assert found("%") == found("' OR 1=1 --") == found("\0") == []


def test_a_database_of_a_newer_release_is_refused_with_the_fix(desk):
    desk.do(lambda tx: tx.exec(text("UPDATE alembic_version SET version_num = '9999'")))

    with pytest.raises(Refused, match="Upgrade Shortlist"):
        startup.prepare(desk.database)


def test_erasure_loads_each_table_that_it_names_and_a_worker_none_of_the_job_search():
    loads = (
        "import sys; from sqlmodel import SQLModel; from shortlist.hiring.privacy import erasure;"
        "print(set(erasure.ERASED_BY_APPLICATION) - set(SQLModel.metadata.tables));"
        "import server.worker.hiring; print('shortlist.seeking' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", loads], capture_output=True, text=True)
    assert done.stdout.split() == ["set()", "False"], done.stderr
