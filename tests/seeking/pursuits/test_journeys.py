"""On real Temporal, through the commands."""

import json

import pytest

from shortlist.engine.errors import Stale
from shortlist.seeking.pursuits import deciding, tracking
from shortlist.seeking.search import costs
from shortlist.tables import every_table
from tests.seeking.boards import Job
from tests.seeking.pursuits import employer as site
from tests.seeking.pursuits.pursuer import by_mail
from tests.seeking.seeker import CV
from tests.seeking.test_commands import MARKER, seek
from tests.support.disk import bytes_on_disk
from tests.support.waiting import until

pytestmark = pytest.mark.long


def at(ada, id, stage):
    return until(lambda: (card := ada.card(id)).stage == stage and card, what=lambda: ada.card(id))


def steps(ada, id):
    history = ada.temporal.history(ada.card(id).pursuit.workflow_id)
    events = (event.activity_task_scheduled_event_attributes for event in history.events)
    names = [event.activity_type.name for event in events]
    return [name for name in names if name not in ("", "load_pursuit")], history


@pytest.mark.both_engines
def test_one_run_tells_the_story_retries_the_submission_alone_and_holds_nothing_personal(
    make_pursuer, temporal, caplog
):
    ada = make_pursuer(temporal).start_worker()
    person = {"name": f"Ada {MARKER}", "email": "ada@example.org", "cv": "cv.txt"}
    timing = {"follow_up_after": "1s"}
    [id] = ada.begin(Job(1), on="shortlist", person=person, cv=CV + MARKER, timing=timing)
    at(ada, id, "proposed")
    ada.employer.script += [(422, {"errors": {"name": MARKER}}), site.TAKE_AND_HANG_UP]
    ada.approve(id)
    assert MARKER in at(ada, id, "failed").reason
    ada.approve(id)
    workflow_id = ada.card(id).pursuit.workflow_id
    until(lambda: ada.card(id).pursuit.wants_follow_up and temporal.has_ended(workflow_id))

    taken, history = steps(ada, id)
    assert taken == [
        *("fetch_posting", "make_documents", "fetch_posting", "submit_application"),
        *("fetch_posting", "submit_application", "submit_application", "remind_to_follow_up"),
    ]
    recorded = b"".join(event.SerializeToString() for event in history.events)
    assert b"approval" in recorded and MARKER not in recorded.decode("latin1") + caplog.text
    assert len(ada.model.requests) == 1
    until(lambda: len(ada.mailbox.of("ada@example.org", "pursuit")) == 2)
    assert "1 application waits" in until(lambda: ada.mailbox.of(kind="postings"))[0].text


def test_a_durable_timer_expires_a_proposal_and_ends_its_run(make_pursuer, temporal):
    ada = make_pursuer(temporal).start_worker()
    [id] = ada.begin(by_mail(1), timing={"approval_lasts": "1s"})

    workflow_id = at(ada, id, "expired").pursuit.workflow_id
    until(lambda: temporal.has_ended(workflow_id))
    assert not ada.applications()


@pytest.mark.sqlite
def test_the_user_applies_from_the_terminal_and_forget_reaches_it_all(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    [id] = ada.begin(Job(1), on="shortlist", answers={})
    revision = json.loads(seek(ada, "show", id, "--json"))["revision"]
    shown = seek(ada, "edit", id, "--revision", revision, "--answer", "years=7654321", "--save")
    assert f"shortlist seek approve {id} --revision {revision + 1}" in shown

    stale = ada.command("seek", "approve", id, "--revision", revision)
    assert stale.returncode == 1 and ada.card(id).stage == "proposed"
    assert "Stage: confirmed" in seek(ada, "approve", id, "--revision", revision + 1, "--wait")
    assert ada.command("seek", "mark", id, "proposed").returncode == 1
    seek(ada, "mark", id, "interview")
    assert "Applied: 1. Answered: 1. Interview: 1." in seek(ada, "applications")
    seek(ada, "files", id, "sent")
    assert (ada.folder / "sent" / "cv.txt").read_text() == CV

    workflow_id = ada.card(id).pursuit.workflow_id
    seek(ada, "forget", "--yes")
    kept = bytes_on_disk((ada.folder / "data").glob("shortlist.db*"))
    assert b"pursuit_file" in kept and b"7654321" not in kept and b"Okafor" not in kept
    assert temporal.describe(workflow_id) is None


@pytest.mark.both_engines
def test_a_restore_repeats_nothing_that_went_after_its_backup(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    jobs = [by_mail(1), by_mail(2, "Cook")]
    approved, proposed = ada.begin(*jobs)
    ada.approve(approved)
    seek(ada, "backup", "copy.db")
    ada.source("acme", [*jobs, by_mail(3, "Chef")])
    ada.sweep()
    for one in ada.postings("proposed"):
        ada.send(one.id)
    went = ada.packet(proposed)

    assert "3 applications" in seek(ada, "restore", "copy.db", "--yes")
    ada.sweep()
    assert ada.stages() == {"submitted": 3} and len(ada.applications()) == 3
    assert ada.packet(proposed) == went and len(ada.card(proposed).pursuit.timeline) == 4


def test_a_revision_from_before_a_restore_approves_nothing_after_it(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    [id] = ada.begin(by_mail(1))
    seek(ada, "backup", "copy.db")
    ada.edit(id, letter="What an old tab shows.")
    seen = ada.card(id).revision

    seek(ada, "restore", "copy.db", "--yes")
    ada.edit(id, letter="Other words.")
    with pytest.raises(Stale):
        ada.do(deciding.approve, id, seen)


def test_a_restore_keeps_an_application_that_failed_after_its_backup(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    [id] = ada.begin(Job(1), on="shortlist")
    seek(ada, "backup", "copy.db")
    ada.employer.script.append((422, {"errors": {"name": "Too short."}}))
    reason = ada.send(id).reason

    seek(ada, "restore", "copy.db", "--yes")

    assert (ada.card(id).stage, ada.card(id).reason) == ("failed", reason)
    assert ada.send(id).stage == "confirmed"


def test_a_restore_onto_nothing_doubts_what_was_approved_and_warns_of_the_rest(
    make_pursuer, temporal
):
    ada = make_pursuer(temporal)
    approved, proposed = ada.begin(by_mail(1), by_mail(2, "Cook"))
    ada.approve(approved)
    seek(ada, "backup", "copy.db")
    with ada.database.write() as tx:
        for table in reversed(every_table()):
            if table.name not in ("installation", "provider"):
                tx.exec(table.delete())

    assert "Check before you approve" in seek(ada, "restore", "copy.db", "--yes")
    ada.work()
    assert ada.card(approved).stage == "unknown" and not ada.applications()
    assert "cannot know what went" in ada.card(proposed).warnings[0]
    ada.do(tracking.mark, approved, "failed")
    assert ada.send(approved).stage == "submitted"


def test_the_demo_plays_both_sides(make_pursuer, temporal):
    said = seek(make_pursuer(temporal), "demo")

    assert all(stage in said for stage in ("confirmed", "skipped", "expired", "closed", "kill -9"))
    assert "Tries that reached the employer: 2." in said
    assert "Applications in the employer's queue: 1 (Ada Okafor)." in said


@pytest.mark.both_engines
def test_what_was_spent_after_a_backup_still_counts_once_it_is_restored(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    ada.begin(by_mail(1), propose=0)
    assert ada.command("seek", "backup", "copy.db").returncode == 0
    before = ada.ask(costs.spent)
    ada.begin(by_mail(1), by_mail(2, "Python Engineer"), propose=0)
    spent = ada.ask(costs.spent)

    assert ada.command("seek", "restore", "copy.db", "--yes").returncode == 0

    assert len(ada.postings()) == 1 and ada.ask(costs.spent) == spent > before
