"""The job search applies to a real Shortlist, at HTTP."""

import pytest
from sqlmodel import select

from shortlist.engine.errors import Invalid
from shortlist.hiring.applications.tables import ApplicationRow
from tests.hiring.careers.form import QUESTIONS
from tests.hiring.pages.tour import served_desk
from tests.support import people


@pytest.fixture
def harbour(tmp_path):
    (folder := tmp_path / "harbour").mkdir()
    with served_desk(folder) as desk:
        yield desk


def test_the_user_answers_every_kind_of_question_that_a_role_can_ask(ada, harbour):
    asked = [one | {"required": True} for one in QUESTIONS]
    harbour.put_role(questions=asked, description="Requirements\nPython services")
    saved = people.ANSWERS | {"Portfolio link": "example.org/ada", "days": "any", "phone": "ask"}
    source = {"url": f"{harbour.database.settings.public_url}/jobs.json"}
    ada.start(source, answers=saved, limits={"propose_a_sweep": 1})
    ada.sweep()
    [id] = [one.id for one in ada.postings("proposed")]
    assert [one.key for one in ada.packet(id).unanswered] == ["notice", "why"]

    with pytest.raises(Invalid, match="over 500 characters"):
        ada.edit(id, given={"notice": "x" * 501})
    ada.edit(id, given={"notice": "A month", "why": "Ports.\n\nAnd boats."})
    assert "“Phone number”: Give a phone number" in ada.send(id).reason
    ada.edit(id, given={"phone": "+44 20 7946 0958"})
    assert ada.send(id).stage == "confirmed"

    received = harbour.get(harbour.ask(lambda tx: tx.exec(select(ApplicationRow.id)).one()))
    assert received.answers == people.ANSWERS | {
        "notice": "A month",
        "why": "Ports.\n\nAnd boats.",
        "portfolio": "https://example.org/ada",
        "phone": "+44 20 7946 0958",
        "days": "Any",
        "letter": ada.packet(id).letter.file.filename,
    }
