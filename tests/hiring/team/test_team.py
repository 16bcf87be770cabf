"""Setting who sees what, and how that reaches batches, mail and commands."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from sqlmodel import select
from typer.testing import CliRunner

from cli.main import app
from shortlist.engine import reviewers
from shortlist.engine.errors import Conflict, Forbidden, Invalid, NotFound
from shortlist.engine.faults import MODEL, stop_mail_after_restore
from shortlist.engine.reviewers import Kind
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.review import digest
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.team import access, members
from tests.hiring.pages import scene
from tests.hiring.team.conftest import Colleague
from tests.support import people


@pytest.fixture(autouse=True)
def second_role(desk):
    desk.put_role(slug="designer", title="Product designer", spend_cap_usd=5)


def test_a_change_on_the_team_page_holds_at_once_for_someone_who_is_signed_in(desk, rita):
    here, there = desk.apply(), desk.apply(role="designer")
    kim = Colleague(desk, "Kim", "reviewer", "developer")
    open_before = kim.open(f"/app/applications/{here}")

    changed = rita.open("/app/reviewers").press(
        "Save access", {"role.designer": "yes"}, kind="interviewer"
    )
    assert "Kim is now an interviewer on designer, developer." in changed.text
    assert open_before.press("Invite").status == 403
    noted = kim.open(f"/app/applications/{there}").press("Save the note", note="Calm and clear.")
    assert "Note by Kim: Calm and clear." in noted.text

    changed = changed.press("Save access", {"role.developer": None})
    assert kim.open(f"/app/applications/{here}").status == 404
    assert kim.send("GET", f"/api/v1/applications/{here}").status_code == 404
    refused = changed.press("Save access", {"role.designer": None})
    assert refused.status == 422 and "at least one role" in refused.text

    assert "Kim is now an owner." in changed.press("Save access", kind="owner").text
    assert kim.open("/app/privacy").status == 200


def test_ticking_a_role_for_a_new_owner_is_refused_since_less_was_meant(desk, rita):
    fields = {"name": "Kim", "email": "kim@example.com", "role.designer": "yes"}
    refused = rita.open("/app/reviewers").press("Add", fields, kind="owner")
    assert "An owner sees every role" in refused.text
    assert len(desk.ask(reviewers.present)) == 1
    assert "Interviewer: Product designer" in refused.press("Add", kind="interviewer").text


def test_someone_who_is_no_owner_sees_and_replaces_only_their_own_token(desk):
    kim = Colleague(desk, "Kim", "reviewer", "developer")
    own = kim.open("/app/reviewers")
    assert people.REVIEWER[1] not in own.html
    assert own.press("Replace the token", reviewer=people.REVIEWER[1]).status == 403
    assert "Your new API token" in own.press("Replace the token").text


@pytest.mark.both_engines
def test_the_last_owner_stays_even_if_two_leave_at_once(desk):
    desk.do(members.add, "Kim", "kim@example.com", Kind.REVIEWER, ["developer"])
    desk.do(members.add, "Sam", "sam@example.com")

    def leave(how):
        try:
            desk.do(*how)
        except Conflict as error:
            return "last owner" in str(error)
        return False

    removal = reviewers.remove, "sam@example.com"
    demotion = members.change, people.REVIEWER[1], Kind.REVIEWER, ["developer"]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(leave, [removal, demotion])) == [False, True]
    assert len(desk.ask(reviewers.owners)) == 1


def test_an_earlier_application_shows_only_to_those_who_see_its_role(desk):
    earlier = desk.apply(role="designer", email="ada@example.org")
    id = desk.apply(email="ada@example.org")
    kim = Colleague(desk, "Kim", "reviewer", "developer")
    sam = Colleague(desk, "Sam", "interviewer", "developer", "designer")
    path, stale = f"/api/v1/applications/{id}", {"decision": "invite", "revision": 99}

    for person, is_shown in ((kim, False), (sam, True)):
        assert (earlier in person.send("GET", path).text) == is_shown
        assert (earlier in person.send("POST", f"{path}/notes", {"note": "Hm."}).text) == is_shown
        assert ("Applied before" in person.open(f"/app/applications/{id}").text) == is_shown
    assert kim.send("POST", f"{path}/verdict", stale).json()["application"]["earlier"] == []


def test_an_id_in_a_body_reaches_no_other_role(desk):
    own, other, declined = (
        desk.apply(people.DECLINE, role=role) for role in ("developer", "designer", "designer")
    )
    desk.decide(declined, "decline")
    kim = Colleague(desk, "Kim", "reviewer", "developer")
    before = desk.get(other), desk.get(declined)

    def seen(*ids):
        return {"items": [{"id": id, "revision": desk.row(id).revision} for id in ids]}

    batch = kim.send("POST", "/api/v1/declines", seen(own, other)).json()
    assert batch == {"decided": [own], "left_out": [other]}
    assert kim.send("POST", "/api/v1/declines/undo", seen(declined)).json()["decided"] == []
    unticked = {"seen": [f"{own}:1", f"{other}:1"], "has_ticks": "yes", f"tick.{own}": "1"}
    assert kim.send("POST", "/app/declines", **unticked).status_code == 303
    resend = f"/app/applications/{own}/mails/{before[0].mails[0].id}/resend"
    assert kim.send("POST", resend).status_code == 404
    assert kim.send("POST", "/app/ask", role="designer", question="Who?").status_code == 404
    assert (desk.get(other), desk.get(declined)) == before


def test_mail_goes_only_to_those_whom_it_concerns(desk):
    for name, kind, role in (
        ("kim", Kind.REVIEWER, "developer"),
        ("ian", Kind.INTERVIEWER, "developer"),
        ("dee", Kind.REVIEWER, "designer"),
        ("lou", Kind.REVIEWER, "developer"),
    ):
        desk.do(members.add, name, f"{name}@example.com", kind, [role])
    desk.apply(name="Ada Okafor")
    scene.unmatched_booking(desk)
    desk.do(lambda tx: faults.reach_cap(tx, rows.role(tx, "designer")))
    desk.do(digest.queue_digest, "developer")
    # Lou's digest is already queued.
    desk.do(members.change, "lou@example.com", Kind.REVIEWER, ["designer"])
    scene.booked(desk)
    desk.do(faults.raise_fault, MODEL, "The model’s key was refused.")
    desk.settle()

    def to(kind):
        return {mail.to.partition("@")[0]: mail.text for mail in desk.sent if mail.kind == kind}

    assert to("digest").keys() == {"rita", "kim"}
    assert to("fault").keys() == {"rita"}
    assert to("interview").keys() == {"rita", "kim", "ian"}
    assert all(words in to("digest")["rita"] for words in ("Ada Okafor", "Unmatched", "designer"))
    assert "Ada Okafor" in to("digest")["kim"]
    assert not any(words in to("digest")["kim"] for words in ("Unmatched", "designer"))


def test_only_an_owner_reads_the_links_that_act_for_an_applicant(desk):
    id = desk.apply(people.INVITE)
    link, path = scene.link(desk, "status", id), f"/api/v1/applications/{id}/timeline"
    assert link in Colleague(desk, "Sam", "owner").send("GET", path).text
    shown = Colleague(desk, "Ian", "interviewer", "developer").send("GET", path).text
    assert "[their private link]" in shown and link.rpartition(".")[2] not in shown


@pytest.mark.sqlite
def test_commands_set_access_and_keep_to_it(desk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHORTLIST_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("SHORTLIST_SECRET_KEY", "k" * 32)
    own, other = desk.apply(), desk.apply(role="designer")

    def run(line):
        return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout

    def invite(id):
        return run(f"verdict {id} invite --revision {desk.row(id).revision} --as kim@example.com")

    with pytest.raises(Invalid, match="The roles are: designer, developer"):
        run("reviewer add Kim kim@example.com --role devloper")
    added = json.loads(
        run("reviewer add Kim kim@example.com --role developer --interviewer --json")
    )
    assert (added["kind"], added["roles"]) == ("interviewer", ["developer"])
    assert [one["id"] for one in json.loads(run("queue --json --as kim@example.com"))] == [own]
    assert len(json.loads(run("queue --json"))) == 2
    with pytest.raises(Forbidden):
        invite(own)

    assert "now a reviewer of developer" in run("reviewer set kim@example.com --role developer")
    assert "inviting" in invite(own)
    with pytest.raises(NotFound):
        invite(other)
    with pytest.raises(Forbidden):
        run(f"erase {own} --yes --as kim@example.com")
    with pytest.raises(Conflict, match="last owner"):
        run(f"reviewer remove {people.REVIEWER[1]}")


def test_nobody_is_added_without_a_kind(desk, rita):
    page = rita.open("/app/reviewers").press("Add", name="Sam", email="sam@example.com")

    assert "Choose a kind" in page.text and len(desk.ask(reviewers.present)) == 1


def test_while_mail_is_paused_no_page_says_that_mail_is_on_its_way(desk, rita):
    desk.apply()
    desk.do(stop_mail_after_restore, desk.now)

    added = rita.open("/app/reviewers").press(
        "Add", name="Sam", email="s@example.com", kind="owner"
    )

    assert "no link was sent" in added.text and "on its way" not in added.text
    assert "But mail is paused" in rita.open("/app").press("Invite").text


def test_a_table_that_is_imported_after_someones_first_read_is_narrowed_too(desk, monkeypatch):
    here, _ = desk.apply(), desk.apply(role="designer")
    kim, _ = desk.do(members.add, "Kim", "kim@example.com", Kind.REVIEWER, ["developer"])
    so_far = frozenset(one for one in access.default_registry.mappers if one.class_ is not Score)
    with desk.database.read() as tx:
        with monkeypatch.context() as before_the_import:
            before_the_import.setattr(access, "default_registry", SimpleNamespace(mappers=so_far))
            access.narrow(tx, kim)
            assert rows.has_applications(tx, "developer")
        assert [score.application_id for score in tx.exec(select(Score))] == [here]
