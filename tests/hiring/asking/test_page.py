from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from cli import asking
from cli.main import app
from shortlist.engine import reviewers
from shortlist.hiring.asking.assistant import ASSISTANT
from shortlist.hiring.review import interventions
from tests.hiring.asking.script import say, use
from tests.support.visitor import Visitor


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def test_with_no_key_the_page_and_the_command_say_how_to_get_a_model(make_desk, tmp_path):
    desk = make_desk(anthropic_api_key=None)

    page = Visitor(desk.database).sign_in(desk.reviewer).open("/app/ask")
    command = CliRunner().invoke(app, ["ask"], env={"SHORTLIST_DATA_DIR": str(tmp_path)})

    assert page.follow("Choose one").path == "/app/setup/model" and not page.all("button", "Ask")
    assert "needs ANTHROPIC_API_KEY" in str(command.exception)


def test_a_question_that_no_worker_takes_says_so_and_can_be_stopped_and_deleted(desk, rita):
    desk.put_role(slug="designer", title="Designer")
    assert "Write your question" in rita.open("/app/ask").press("Ask").text

    page = rita.open("/app/ask").press("How is this role going?", role="designer")
    assert "Ask about Designer" in page.text and "Refresh" in page.response.headers
    desk.outage("5s")
    page = rita.open(page.path)
    assert "No worker has answered" in page.text

    page = page.press("Stop")
    assert "Stopped" in page.text and "Refresh" not in page.response.headers
    assert "Your conversations" in rita.open("/app/ask").text
    assert "Your conversations" not in page.press("Delete it").text


def test_roles_that_share_a_title_are_told_apart(desk, talk, rita):
    desk.put_role(title="Developer")
    desk.put_role(slug="leeds", title="Developer")
    desk.apply(role="leeds", name="Priya Shah")

    assert talk.ask("Invite Priya").answer == (
        "Nobody of that name has applied for Developer (developer). "
        "Start a conversation about Developer (leeds) to ask about them."
    )
    assert "Ask about Developer (developer)" in rita.open(f"/app/ask/{talk.id}").text
    start = rita.open("/app/ask")
    assert ">Developer (leeds)</option>" in start.response.text
    assert "Developer (developer) · 1 question" in start.text


def test_a_page_that_is_out_of_date_neither_confirms_nor_asks(desk, talk, rita):
    id = desk.apply()
    talk.ask("Invite the first", use("search"), use("propose_verdict", ref=1, decision="invite"))
    page = rita.open(f"/app/ask/{talk.id}")
    desk.do(interventions.withdraw, id, by="the applicant")

    assert "Nothing was done. The applicant withdrew." in page.press("Confirm invite").text
    assert page.press("Confirm invite").status == 409

    talk.ask("Newest first", use("search", order="newest"))
    refused = page.press("Ask", question="Open the first")
    assert (refused.status, refused.value("question")) == (409, "Open the first")


def test_a_question_that_is_refused_while_another_runs_stays_on_the_page(talk, rita):
    talk.ask("Who is waiting?")
    page = rita.open(f"/app/ask/{talk.id}")
    talk.put("Who is best?")

    refused = page.press("Ask", question="Who knows Rust?")

    assert "What you typed was not saved Who knows Rust?" in refused.text
    assert "refresh" not in refused.response.headers


def test_another_reviewer_gets_no_page_and_a_form_from_elsewhere_confirms_nothing(desk, talk, rita):
    id, path = desk.apply(), f"/app/ask/{talk.id}"
    talk.ask("Invite the first", use("search"), use("propose_verdict", ref=1, decision="invite"))
    sam = Visitor(desk.database).sign_in(desk.do(reviewers.add, "Sam", "sam@example.com")[0])

    assert sam.open(path).status == 404
    assert rita.open(path).press("Confirm invite", csrf="").status == 403
    assert desk.get(id).verdicts == []


def test_the_command_goes_on_after_a_yes_that_came_too_late(desk, talk, monkeypatch, capsys):
    id = desk.apply()
    talk.script.replies += [use("search"), use("propose_verdict", ref=1, decision="invite")]
    talk.script.replies += [say("Still here.")]

    def typed():
        yield "Invite the first"
        desk.outage("11m")
        desk.do(ASSISTANT.expire_proposal, talk.id)
        yield from ("y", "Are you there?", "")

    lines = typed()
    monkeypatch.setattr("builtins.input", lambda _: next(lines))
    monkeypatch.setattr(asking, "time", SimpleNamespace(sleep=lambda _: talk.work()))
    asking._converse(asking._Talk(desk.database, desk.reviewer, "developer", talk.id))

    said = capsys.readouterr().out
    assert "no longer waiting" in said and "Still here." in said
    assert desk.get(id).verdicts == []
