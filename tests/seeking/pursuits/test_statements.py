"""Work on many postings or applications reads them in batches, and not one by one."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import event
from sqlmodel import col, select

from shortlist.engine.outbox import Event
from shortlist.seeking.pursuits import restoring, sheet, views
from shortlist.seeking.search import keeping
from shortlist.seeking.search import views as postings
from shortlist.seeking.search.tables import Stage, StoredSource
from tests.seeking.boards import jobs

MANY = 30


def in_few_queries(ada, operation, *arguments):
    statements = []

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    event.listen(ada.database.engine, "before_cursor_execute", note)
    result = ada.do(operation, *arguments)
    event.remove(ada.database.engine, "before_cursor_execute", note)
    assert 0 < sum(one.startswith("SELECT") for one in statements) < MANY
    return result


@pytest.mark.both_engines
def test_a_sheet_is_recorded_exported_and_restored_and_only_its_new_rows_need_a_workflow(ada):
    ada.start()
    old = [f"Firm {n},Cook,{f'firm{n}.example/cook' * (n % 2)},2025-01-01" for n in range(MANY)]
    typed = "\n".join(["company,title,url,date", *old, *old[:2], "Quay,Cook,,"])

    said = in_few_queries(ada, sheet.record_all, typed.encode())

    assert said.startswith(f"Recorded {MANY + 1} applications. You had 2 already")
    signalled = select(Event).where(Event.subject == "pursuit", col(Event.signal).is_not(None))
    assert len(ada.ask(lambda tx: tx.exec(signalled).all())) == 1
    cards = in_few_queries(ada, views.every_card)
    assert len(cards) == MANY + 1 and cards[-1] == ada.card(cards[-1].id)
    kept = in_few_queries(ada, restoring.to_keep)
    in_few_queries(ada, restoring.carry_over, kept, datetime.now(UTC))
    assert ada.card(cards[-1].id) == cards[-1]


def test_a_boards_postings_are_listed_and_closed(ada):
    ada.begin(*jobs(MANY), propose=0, limits={"score_a_sweep": 0})
    listed = in_few_queries(ada, lambda tx: [*postings.in_order(tx, "", None)])
    assert [one.id for one in listed] == [one.id for one in ada.postings(Stage.FOUND)]

    def close(tx):
        return keeping.close_unlisted(tx, tx.exec(select(StoredSource)).one(), set())

    assert in_few_queries(ada, close) == MANY
