"""The writes that share one of SQLite's transactions."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy.exc import IntegrityError, InvalidRequestError, OperationalError

from shortlist.engine.errors import Conflict
from shortlist.engine.faults import Fault, scopes
from shortlist.engine.store import group_commit
from tests.support.waiting import until

pytestmark = pytest.mark.sqlite


@pytest.fixture
def together(desk, monkeypatch):
    """Runs operations as one group, and returns each one's result or error."""
    monkeypatch.setattr(group_commit, "_MOST_SECONDS_FOR_A_GROUP", 60)

    async def run(*operations):
        with desk.database.write():
            writes = asyncio.gather(*map(desk.database.do, operations), return_exceptions=True)
            await asyncio.sleep(0)
        return await writes

    return lambda *operations: asyncio.run(run(*operations))


def adding(scope, reason=""):
    def add(tx):
        tx.add(Fault(scope=scope, reason=reason, since=tx.now))
        tx.flush()
        return scope

    return add


def fill_the_disk(tx):
    sql = tx.connection().connection.cursor().execute
    sql("PRAGMA max_page_count=1")
    try:
        adding("large", "x" * 10_000_000)(tx)
    finally:
        sql(f"PRAGMA max_page_count={2**30}")


def committed(desk):
    with closing(sqlite3.connect(desk.database.url.database)) as other:
        return {scope for (scope,) in other.execute("SELECT scope FROM fault")}


def test_a_later_write_sees_an_earlier_one_which_nobody_else_sees_yet(desk, together):
    assert together(adding("a"), scopes, lambda tx: committed(desk)) == ["a", {"a"}, set()]
    assert committed(desk) == {"a"}


def test_a_write_that_is_refused_leaves_nothing_and_spares_the_others(desk, together):
    def refused(tx):
        adding("refused")(tx)
        raise Conflict("No.")

    first, refusal, clash, last = together(adding("a"), refused, adding("a"), adding("b"))

    assert (first, type(refusal), type(clash), last) == ("a", Conflict, IntegrityError, "b")
    assert committed(desk) == {"a", "b"}


def test_a_full_disk_fails_every_write_so_far_and_is_named_in_the_log(desk, together, caplog):
    first, full, later = together(adding("a"), fill_the_disk, adding("b"))

    assert (type(first), type(full), later) == (OperationalError, OperationalError, "b")
    assert committed(desk) == {"b"}
    assert "Make room on its disk" in caplog.text and desk.database.has_failed


def test_a_write_that_catches_a_full_disk_cannot_hide_the_loss_of_its_group(desk, together):
    def catching(tx):
        try:
            fill_the_disk(tx)
        except OperationalError:
            raise Conflict("No.") from None

    first, _, later = together(adding("a"), catching, adding("b"))

    assert (type(first), later, committed(desk)) == (OperationalError, "b", {"b"})


def test_a_transaction_that_was_rolled_back_writes_no_more(desk):
    with pytest.raises(InvalidRequestError), desk.database.write() as tx:
        tx.rollback()
        adding("a")(tx)

    assert committed(desk) == set()


def test_a_request_waits_for_one_write_and_not_for_the_whole_group(desk, monkeypatch):
    monkeypatch.setattr(group_commit, "_MOST_SECONDS_FOR_A_GROUP", 60)
    database, order = desk.database, []

    def until_a_request_waits(tx):
        order.append("slow")
        until(database._writers.has_a_waiter)

    def request():
        until(lambda: order)
        with database.write():
            order.append("request")

    async def write():
        usual = database.do(until_a_request_waits), database.do(lambda tx: order.append("next"))
        await asyncio.gather(*usual, asyncio.to_thread(request))

    asyncio.run(write())

    assert order == ["slow", "request", "next"]


async def test_an_urgent_write_goes_ahead_of_those_that_wait_and_is_committed_at_once(desk):
    database, has_begun, is_queued = desk.database, threading.Event(), threading.Event()
    slow = asyncio.create_task(database.do(lambda tx: has_begun.set() or is_queued.wait(60)))
    await asyncio.to_thread(has_begun.wait, 60)

    usual = asyncio.create_task(database.do(lambda tx: committed(desk)))
    urgent = asyncio.create_task(database.do_first(adding("a")))
    second = asyncio.create_task(database.do_first(lambda tx: committed(desk)))
    await asyncio.sleep(0)
    is_queued.set()

    assert await asyncio.gather(slow, urgent, second, usual) == [True, "a", {"a"}, {"a"}]
