"""Erasure reaches every copy, at any stage, and nothing brings one back."""

import json
import zipfile

import pytest

from shortlist.engine import installation
from shortlist.hiring.applications.state import Start
from tests.hiring.api.test_webhooks import FIRST, MOVED, Calcom
from tests.support import people
from tests.support.disk import bytes_on_disk
from tests.support.site import ok
from tests.support.temporal import run
from tests.support.waiting import until
from workflows.engine import names
from workflows.hiring.applicant import ApplicantWorkflow

pytestmark = [pytest.mark.long, pytest.mark.ci]

PLACES = ("name", "address", "answer", "file", "cv", "note", "booking", "stray")
MARKERS = [f"zq7{place}".encode() for place in PLACES]
RULES = [*people.role()["rules"], {"key": "city", "question": "Where?", "equals": "Leeds"}]


def markers_on_disk(site):
    files = [*site.folder.glob("data/*"), *site.folder.glob("temporal.db*"), site.log]
    held = bytes_on_disk(files).lower()
    return {marker for marker in MARKERS if marker in held}


def checked_receipts(site):
    def complete():
        found = ok(site.api.get("/erasures"))
        return found and all(receipt["checked_at"] for receipt in found) and found

    return until(complete, 120)


def is_gone_from_temporal(site, workflow_id):
    return site.temporal.describe(workflow_id) is None and site.temporal.runs(workflow_id) == []


def marked_applications_at_every_stage(site):
    calcom, numbers = Calcom(site), iter(range(100))

    def apply(total, stage, city="Leeds"):
        id = site.apply(
            name="Ada Zq7name",
            email=f"zq7address{next(numbers)}@example.org",
            answers={"city": city},
            filename="zq7file.txt",
            cv=people.cv(total, "Worked at Zq7cv"),
        )
        site.act(id, "notes", note="Zq7note")
        return site.at(id, stage)["id"]

    def decided(decision, stage):
        site.decide(id := apply(people.REVIEW, "review"), decision, note="Zq7note")
        return site.at(id, stage)["id"]

    def booked():
        id = apply(people.INVITE, "invited")
        token = site.booking_token(id)
        ok(calcom.send(calcom.event("CREATED", id, FIRST, token, "zq7booking@example.net")))
        return site.at(id, "booked")["id"]

    def timing(**timing):
        site.put_role(rules=RULES, timing=timing)

    timing(remind_after="1s", lapse_after="2s", answer_within="3s", review_expires_after="3s")
    apply(people.INVITE, "lapsed"), apply(people.REVIEW, "expired")
    timing()
    apply(people.REVIEW, "review", city="Zq7answer")
    apply(people.INVITE, "invited"), booked()
    decided("decline", "declined")
    site.decide(booked(), "hire")
    site.act(apply(people.REVIEW, "review"), "withdraw")
    timing(undo_window="1h")
    decided("invite", "inviting"), decided("decline", "declining")
    site.model.gate.clear()
    apply(people.REVIEW, "screening")
    ok(calcom.send(calcom.event("CREATED", "stray", FIRST, email="zq7stray@example.net")))
    return site.everyone()


@pytest.mark.sqlite
@pytest.mark.parametrize("killed", [False, True], ids=["undisturbed", "worker killed"])
def test_when_retention_ends_no_marker_and_no_history_is_left(make_site, own_temporal, killed):
    site = make_site(own_temporal)
    site.spawn_worker()
    site.put_role(slug="other")
    other = site.at(site.apply(role="other"), "review")
    applications = marked_applications_at_every_stage(site)
    assert len({application["stage"] for application in applications}) == 11
    assert markers_on_disk(site) == set(MARKERS)
    assert not any(is_gone_from_temporal(site, t["workflow_id"]) for t in applications)

    site.put_role(rules=RULES, timing={"keep_for": "3s"})
    ok(site.api.post("/roles/developer/close"))
    if killed:
        until(lambda: ok(site.api.get("/erasures")))
        site.kill_worker()
        assert ok(site.api.get("/erasures"))[0]["checked_at"] is None
        site.spawn_worker()
    (receipt,) = checked_receipts(site)
    site.model.gate.set()

    assert markers_on_disk(site) == set()
    assert all(
        is_gone_from_temporal(site, application["workflow_id"]) for application in applications
    )
    assert (receipt["by"], receipt["rows"]["thread"]) == ("the retention period", 11)
    assert receipt["runs"] >= 11
    assert site.get(other["id"]) == other and not site.temporal.has_ended(other["workflow_id"])
    assert site.mailbox.of(people.REVIEWER[1], "retention")


def test_erasure_in_the_middle_of_scoring_or_sending_stops_all_later_mail(site):
    site.model.gate.clear()
    scoring = site.at(site.apply(people.INVITE, email="scoring@example.org"), "screening")
    until(lambda: site.model.requests)
    ok(site.api.delete(f"/applications/{scoring['id']}"))
    site.model.gate.set()

    def erase_as_the_invite_is_about_to_go(address):
        if site.mailbox.of(address):
            ok(site.api.post("/erasures", json={"email": address}))

    site.mailbox.on_rcpt = erase_as_the_invite_is_about_to_go
    site.apply(people.INVITE, email="sending@example.org")
    until(lambda: len(ok(site.api.get("/erasures"))) == 2)

    checked_receipts(site)
    assert site.everyone() == []
    assert [mail.kind for mail in site.mailbox.received] == ["receipt", "receipt"]
    assert site.api.get(f"/applications/{scoring['id']}").status_code == 404


def test_no_late_signal_or_webhook_brings_an_erased_person_back(site):
    calcom = Calcom(site)
    erased = site.at(site.apply(people.INVITE), "invited")
    id, token = erased["id"], site.booking_token(erased["id"])
    ok(calcom.send(calcom.event("CREATED", "first", FIRST, token)))
    ok(site.api.delete(f"/applications/{id}"))
    checked_receipts(site)

    ok(calcom.send(calcom.event("RESCHEDULED", "second", MOVED, rescheduleUid="first")))
    ok(calcom.send(calcom.event("CREATED", "third", MOVED, token)))
    with site.database.read() as tx:
        queue = names.task_queue(installation.row(tx).name)
    late = site.temporal.client.start_workflow(
        ApplicantWorkflow.run, Start(id, "invited"), id=erased["workflow_id"], task_queue=queue
    )
    run(late)

    until(lambda: is_gone_from_temporal(site, erased["workflow_id"]), 90)
    assert site.everyone() == ok(site.api.get("/attention")) == []


def test_erasure_asked_for_while_temporal_is_down_completes_when_it_is_back(
    make_site, own_temporal
):
    site = make_site(own_temporal)
    site.put_role()
    site.start_worker()
    erased = site.at(site.apply(), "review")
    own_temporal.kill()

    assert ok(site.api.delete(f"/applications/{erased['id']}"))["checked_at"] is None
    own_temporal.start()

    assert checked_receipts(site)[0]["runs"] == 1
    assert is_gone_from_temporal(site, erased["workflow_id"])


def test_the_same_persons_other_application_stays_whole_and_forgets_the_erased_one(site):
    site.put_role(slug="other")
    first = site.at(site.apply(email="sam@example.org"), "review")
    second = site.at(site.apply(email="sam@example.org", role="other"), "review")
    assert [earlier["id"] for earlier in second["earlier"]] == [first["id"]]

    assert site.command("erase", first["id"], "--yes").returncode == 0

    assert site.get(second["id"]) == second | {"earlier": []}
    assert site.api.get(f"/applications/{second['id']}/cv").content == people.cv(people.REVIEW)


def test_a_hold_outlasts_the_date_until_it_is_lifted_and_reopening_stops_the_clock(site):
    held, other = site.apply(), site.apply()
    ok(site.api.put(f"/applications/{held}/hold", json={"reason": "A dispute."}))
    ok(site.api.post("/roles/developer/close"))
    ok(site.api.post("/roles/developer/reopen"))
    assert site.put_role(timing={"keep_for": "1s"})["retention"]["erase_at"] is None

    ok(site.api.post("/roles/developer/close"))

    until(lambda: site.api.get(f"/applications/{other}").status_code == 404)
    (hold,) = ok(site.api.get("/holds"))
    assert (hold["id"], hold["by"], hold["reason"]) == (held, "Rita Reviewer", "A dispute.")
    assert site.api.delete(f"/applications/{held}").status_code == 409
    ok(site.api.delete(f"/applications/{held}/hold"))
    until(lambda: site.everyone() == [])


def test_shortening_keep_for_moves_the_date_and_reviewers_are_warned_a_week_before(site):
    site.apply()
    ok(site.api.post("/roles/developer/close"))

    site.put_role(timing={"keep_for": f"{7 * 86_400 + 3}s"})

    (warning,) = until(lambda: site.mailbox.of(people.REVIEWER[1], "retention"))
    assert "1 application will be erased" in warning.text and len(site.everyone()) == 1


def test_an_export_holds_scores_notes_mail_and_files(site):
    id = site.apply(email="sam@example.org", filename="../履歴書.txt")
    site.at(id, "review")
    site.decide(id, "decline", note="Too junior.")

    assert site.command("export", "SAM@example.org").returncode == 0

    archive = zipfile.ZipFile(site.folder / "export.zip")
    (record,) = json.loads(archive.read("data.json"))["applications"]
    assert (record["total"], record["verdicts"][0]["note"]) == (15, "Too junior.")
    assert "Thank you for applying" in record["timeline"]["mails"][0]["text"]
    assert archive.read(record["files"][0]["path"]) == people.cv(15)
    assert not any(".." in name for name in archive.namelist())
