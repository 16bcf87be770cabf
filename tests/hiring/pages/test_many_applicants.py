"""What goes through a whole role asks the database no more for a longer list."""

import pytest
from sqlalchemy import event

from benchmarks.copies import copy_application
from shortlist.hiring.applications import rows
from shortlist.hiring.asking import search, tools
from shortlist.hiring.review.attention import attention
from shortlist.hiring.review.digest import digest
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.hiring.offers.steps import offer
from tests.support import people


def the_views(tx):
    """How many people each has found."""
    role, changed = rows.role(tx, "developer"), role_file.from_fields(people.role(sixth=True))
    return [
        editing.preview(tx, changed).model_calls,
        len(search.find(tx, role, tools.Search(cv_words=["python"], stages=["review"])).matches),
        sum("deadline has passed" in item.why for item in attention(tx)),
        len(digest(tx, role).waiting + digest(tx, role).at_risk),
    ]


@pytest.mark.both_engines
def test_a_preview_a_search_the_attention_list_and_a_digest_make_no_query_for_each_person(desk):
    waiting, offered = desk.apply(), desk.apply()
    offer(desk, offered)
    desk.wait("15m")
    desk.outage("8d")
    statements = []
    event.listen(desk.database.engine, "before_cursor_execute", lambda *_: statements.append(1))
    assert desk.ask(the_views) == [1] * 4
    for_one_each = len(statements)

    desk.do(copy_application, waiting, 4), desk.do(copy_application, offered, 4)
    statements.clear()

    assert desk.ask(the_views) == [5] * 4
    assert len(statements) == for_one_each
