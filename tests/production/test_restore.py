"""Backup and restore, with the world moving on in between."""

import shutil
from contextlib import suppress

import pytest
import typer
from sqlmodel import select
from temporalio.service import RPCError

from cli import backup
from shortlist.engine import reviewers
from shortlist.engine.erasures import Tombstone
from shortlist.engine.errors import NotFound, Refused
from shortlist.engine.model import ledger
from shortlist.engine.reviewers import Kind
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list
from shortlist.hiring.applications.state import ApplicationState, application_state
from shortlist.hiring.careers import company
from shortlist.hiring.interviews import leaving
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.privacy import erasure
from shortlist.hiring.retention import holds
from shortlist.hiring.review import interventions, timeline
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.team import members
from tests.hiring.pages.scene import booked
from tests.support import people
from tests.support.site import ok, statuses
from tests.support.temporal import run
from tests.support.visitor import Visitor
from tests.support.waiting import until

pytestmark = pytest.mark.long

BY = "Rita Reviewer"


def unknown(desk, id):
    return [mail.kind for mail in desk.get(id).mails if mail.status == "unknown"]


@pytest.mark.both_engines
@pytest.mark.parametrize("database_is_lost", [True, False])
def test_no_mail_that_went_after_the_backup_goes_again(desk, operator, database_is_lost):
    invited, waiting, declining, inviting = (desk.apply(t) for t in (20, 15, 5, 15))
    desk.decide(declining, "decline")
    desk.decide(inviting, "invite")
    unscored = desk.apply(people.INVITE, settle=False)
    operator.back_up()
    desk.wait("4d")
    sent_before = len(desk.sent)
    if database_is_lost:
        operator.lose_the_database()

    operator.restore()
    operator.resume()
    desk.wait("3d")

    assert desk.sent[sent_before:] == []
    assert {id: unknown(desk, id) for id in (invited, waiting, declining, inviting, unscored)} == {
        invited: ["reminder", "lapse"],
        waiting: ["delay"],
        declining: ["decline"],
        inviting: ["invite", "reminder", "lapse"],
        unscored: ["receipt", "invite", "reminder", "lapse"],
    }
    desk.do(resending.resend, desk.get(declining).mails[-1].id, by=BY)
    desk.wait("8d")
    assert [mail.kind for mail in desk.sent[sent_before:]] == ["decline", "expiry"]


def test_mail_that_cannot_have_gone_is_held_and_then_goes_on_its_old_deadline(desk, operator):
    invited = desk.apply(people.INVITE)
    deadline = desk.get(invited).next_deadline
    operator.back_up()
    desk.wait("1h")
    operator.lose_the_database()

    operator.restore()
    newcomer = desk.apply(settle=False)
    desk.wait("1h")
    assert desk.kinds(newcomer) == []

    operator.resume()
    desk.wait("1d")
    assert desk.kinds(newcomer) == ["receipt"]
    assert [mail.at for mail in desk.mails(invited, "reminder")] == [deadline]


def test_a_verdict_that_is_entered_again_before_resume_is_not_mailed_again(desk, operator):
    early, late, undecided = (desk.apply() for _ in range(3))
    operator.back_up()
    for id in (early, late):
        desk.decide(id, "decline")
    desk.wait("1h")
    operator.lose_the_database()
    operator.restore()

    desk.decide(early, "decline")
    desk.wait("1h")
    desk.decide(late, "decline")
    operator.resume()
    desk.decide(undecided, "decline")
    desk.wait("1h")

    assert [len(desk.mails(id, "decline")) for id in (early, late, undecided)] == [1, 1, 1]
    assert [unknown(desk, id) for id in (early, late, undecided)] == [["decline"], ["decline"], []]


def test_what_follows_an_invite_that_is_entered_again_is_not_mailed_again(desk, operator):
    id = desk.apply()
    operator.back_up()
    desk.decide(id, "invite")
    desk.wait("2d")
    operator.lose_the_database()
    operator.restore()

    desk.decide(id, "invite")
    operator.resume()
    desk.wait("3d")

    assert desk.kinds(id) == ["receipt", "invite", "reminder"]
    assert unknown(desk, id) == ["invite", "reminder", "lapse"]


@pytest.mark.parametrize("restores", [1, 2])
def test_a_decline_that_the_replaced_database_knows_of_is_never_repeated(desk, operator, restores):
    id = desk.apply()
    operator.back_up()
    desk.decide(id, "decline")
    desk.wait("1h")

    for _ in range(restores):
        operator.restore()
    operator.resume()
    desk.decide(id, "decline")
    desk.wait("1h")

    assert (len(desk.mails(id, "decline")), unknown(desk, id)) == (1, ["decline"])


def test_what_another_host_does_while_the_question_stands_is_not_undone(
    desk, operator, monkeypatch
):
    erased, declined = desk.apply(), desk.apply()
    operator.back_up()

    def runs_on(question):
        desk.do(erasure.erase_application, erased, by=BY)
        erasure_list.path(operator.settings).write_text("")
        desk.decide(declined, "decline")
        desk.wait("1h")
        return True

    monkeypatch.setattr(typer, "confirm", runs_on)
    backup.restore(operator.file)

    with pytest.raises(NotFound):
        desk.get(erased)
    assert desk.row(declined).maybe_sent == ["decline"]


@pytest.mark.both_engines
@pytest.mark.parametrize("what_is_lost", ["the database", "the list"])
def test_whoever_was_erased_after_the_backup_stays_erased(desk, operator, what_is_lost):
    erased, kept = desk.apply(name="Erin Erased"), desk.apply()
    desk.do(holds.hold, erased, "A dispute.", by=BY)
    operator.back_up()
    latecomer = desk.apply()
    desk.do(holds.lift_hold, erased, by=BY)
    for id in (erased, latecomer):
        desk.do(erasure.erase_application, id, by=BY)
    if what_is_lost == "the database":
        operator.lose_the_database()
    else:
        erasure_list.path(operator.settings).unlink()

    operator.restore()

    with pytest.raises(NotFound):
        desk.get(erased)
    assert desk.get(kept).stage == "review"
    graves = desk.ask(lambda tx: set(tx.exec(select(Tombstone.key))))
    assert graves == {f"applicant/developer/{id}" for id in (erased, latecomer)}
    assert graves == erasure_list.read(erasure_list.path(operator.settings))


def test_with_no_word_of_erasures_a_restore_asks_for_the_list(desk, operator, tmp_path):
    erased = desk.apply()
    operator.back_up()
    desk.do(erasure.erase_application, erased, by=BY)
    operator.lose_the_database()
    elsewhere = shutil.move(erasure_list.path(operator.settings), tmp_path / "copy.txt")

    with pytest.raises(Refused, match="--erased FILE"):
        operator.restore()
    operator.restore(erased=[elsewhere])

    with pytest.raises(NotFound):
        desk.get(erased)


@pytest.mark.sqlite
def test_a_move_from_sqlite_to_postgresql_keeps_every_row_and_holds_nothing(
    desk, operator, postgresql, tmp_path
):
    ids = [desk.apply(total) for total in (20, 15, 5)]
    desk.decide(ids[2], "decline")
    before = [desk.get(id) for id in ids]
    operator.back_up()
    desk.database.close()
    moved = {"database_url": postgresql.new_database(), "data_dir": tmp_path / "new host"}
    operator.settings = Settings(**operator.settings.model_dump() | moved)

    operator.restore(move=True)

    desk.connect(operator.settings)
    assert [desk.get(id) for id in ids] == before
    desk.do(interventions.add_note, ids[0], "New rows get new ids.", by=BY)
    desk.wait("1h")
    assert desk.kinds(ids[2]) == ["receipt", "decline"]


def test_the_database_that_a_restore_replaces_is_kept_and_can_be_put_back(desk, operator):
    operator.back_up()
    id = desk.apply()
    operator.restore()

    (operator.file,) = operator.settings.folder.glob("replaced-*.db")
    desk.outage("1m")
    operator.restore(move=True)

    assert desk.get(id).stage == "review"


@pytest.mark.parametrize(
    "everything_is_lost",
    [
        pytest.param(True, marks=pytest.mark.sqlite),
        pytest.param(False, marks=pytest.mark.postgresql),
    ],
    ids=["with the data folder and Temporal's data gone", "with Temporal ahead of the rows"],
)
def test_open_applications_resume_with_their_deadlines_and_links(request, site, everything_is_lost):
    invited, waiting, erased = (site.apply(total) for total in (20, 15, 15))
    before = {invited: site.at(invited, "invited"), waiting: site.at(waiting, "review")}
    site.at(erased, "review")
    with site.database.read() as tx:
        states = {id: application_state(tx, id) for id in before}
    file, data = site.folder / "backup.db", site.folder / "data"
    assert site.command("backup", file).returncode == 0
    site.book(invited)
    site.act(waiting, "extend", length="3d")
    ok(site.api.delete(f"/applications/{erased}"))
    site.at(invited, "booked")
    site.stop_worker()
    erasures = shutil.copy(data / "erased.txt", site.folder)
    if everything_is_lost:
        site.database.close()
        shutil.rmtree(data)
        site.temporal = request.getfixturevalue("own_temporal")

    restored = site.command("restore", file, "--erased", erasures, "--yes")

    assert "Run `shortlist resume`" in restored.stdout, restored.stderr
    site.change_settings()
    assert site.api.get(f"/applications/{erased}").status_code == 404
    for id, shown in before.items():
        assert site.get(id)["next_deadline"] == shown["next_deadline"]
        until(lambda id=id: state_of_run(site, before[id]) == states[id])
    site.book(invited)
    ok(site.api.post("/resume"))
    assert statuses(site.at(invited, "booked"), "confirmation") == ["unknown"]
    assert site.kinds(invited) == ["receipt", "invite", "confirmation"]
    until(lambda: all(receipt["checked_at"] for receipt in ok(site.api.get("/erasures"))), 120)


def state_of_run(site, shown):
    handle = site.temporal.client.get_workflow_handle(shown["workflow_id"])
    with suppress(RPCError):
        state = run(handle.query("state", result_type=ApplicationState))
        return state.model_copy(update={"number": 0})
    return None


@pytest.mark.both_engines
def test_attached_files_and_the_companys_look_come_back_from_a_backup(desk, operator):
    desk.put_role(questions=[{"key": "letter", "question": "Cover letter", "kind": "file"}])
    letter = Attached("letter.pdf", bytes(range(256)))
    id = desk.apply(answers={"letter": letter})
    desk.do(company.set_logo, b"\x89PNG")
    operator.back_up()
    operator.lose_the_database()

    operator.restore()

    assert desk.ask(timeline.attachment, id, letter.digest) == (letter.filename, letter.data)
    assert desk.ask(company.logo) == b"\x89PNG"


@pytest.mark.both_engines
def test_nobody_gets_back_access_that_they_lost_after_the_backup(desk, operator, capsys):
    kim, _ = desk.do(members.add, "Kim", "kim@example.com")
    sam, _ = desk.do(members.add, "Sam", "sam@example.com")
    desk.put_role(interviews={"host": kim.email})
    id, session = booked(desk), desk.do(reviewers.begin_session, desk.reviewer)
    operator.back_up()
    desk.do(leaving.remove, kim.email)
    desk.put_role(slug="later")
    desk.do(leaving.change, sam.email, Kind.INTERVIEWER, ["later"])
    desk.do(reviewers.sign_out, desk.reviewer)

    operator.restore()

    team = {one.name: (one.kind, one.roles) for one in desk.ask(reviewers.present)}
    assert team == {BY: ("owner", []), "Sam": ("interviewer", [])}
    rita = Visitor(desk.database).sign_in(desk.ask(reviewers.by_address, people.REVIEWER[1]))
    assert "Sam" in rita.open("/app/reviewers").text
    assert desk.ask(reviewers.by_session, session) is None
    assert desk.ask(leaving.coming_interviews, kim) == [] and desk.get(id).stage == "booked"
    assert "Kim stays removed." in capsys.readouterr().out


@pytest.mark.both_engines
def test_what_was_spent_after_the_backup_still_counts_against_a_cap(desk, operator):
    desk.apply()
    operator.back_up()
    lost = desk.apply()
    spent = desk.ask(ledger.totals, ledger.of_role("developer", ledger.Purpose.SCORE))

    operator.restore()

    kept = desk.ask(ledger.totals, ledger.of_role("developer", ledger.Purpose.SCORE))
    assert kept.calls == 2 and kept.cost_usd == spent.cost_usd > 0
    assert desk.ask(ledger.totals, ledger.ModelCall.subject_id == lost).calls == 0
