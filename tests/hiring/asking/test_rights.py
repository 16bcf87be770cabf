"""Asking gives nobody more than their pages do."""

import pytest

from shortlist.engine.errors import Forbidden, NotFound
from shortlist.engine.reviewers import Kind
from shortlist.hiring.asking.transcript import headings
from shortlist.hiring.team import members
from tests.hiring.asking.script import on_named, results, use
from tests.support import people


def become(desk, kind, *roles):
    desk.reviewer = desk.do(members.change, people.REVIEWER[1], kind, roles)


def test_a_conversation_follows_what_its_reviewer_may_see_and_do(desk, talk):
    desk.put_role(slug="designer", title="Product designer")
    desk.do(members.add, "Sam", "sam@example.com")
    id = desk.apply(name="Amara Okafor")
    desk.apply(role="designer", name="Jonas Weber")
    become(desk, Kind.REVIEWER, "developer")

    assert talk.ask("Open Jonas Weber").answer.startswith("Nobody of that name")
    assert "designer" not in talk.read().model_dump_json()
    talk.ask("What if we invite from 10?", use("preview_rubric", invite_at=10))
    assert "Only an owner" in results(talk.last)[0]["content"]

    talk.ask("Invite Amara Okafor", on_named("propose_verdict", decision="invite"))
    become(desk, Kind.INTERVIEWER, "developer")
    with pytest.raises(Forbidden):
        talk.confirm()
    talk.ask("Invite Amara Okafor", on_named("propose_verdict", decision="invite"))
    assert talk.read().proposal is None and desk.get(id).verdicts == []
    talk.ask("Note on Amara Okafor: calm", on_named("propose_note", note="Calm."))
    assert talk.confirm().carried_out

    become(desk, Kind.REVIEWER, "designer")
    assert desk.ask(headings, desk.reviewer) == []
    with pytest.raises(NotFound):
        talk.read()
