"""What the feed tells, when it tells it, and to whom."""

import io
import json
import zipfile
from datetime import timedelta

import pytest

from shortlist import backups
from shortlist.engine.errors import Conflict
from shortlist.engine.mail.tables import Mail
from shortlist.hiring.feed import publishing
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.review import interventions, offers, verdicts
from shortlist.hiring.review.tables import OfferAnswer
from tests.hiring.feed.steps import events, publish, types
from tests.hiring.interviews.rounds import interviewed
from tests.hiring.offers.steps import offer
from tests.hiring.team.conftest import Colleague
from tests.support import people
from tests.support.visitor import shared_app

SCREENED = ["received", "scored"]


def undo(desk, id):
    desk.do(verdicts.undo, id, by=desk.reviewer)


def with_its_mail_queued(desk, decision):
    desk.decide(id := desk.apply(), decision)
    desk.outage("15m")
    desk.fire("undo_until", id)
    return id, desk.get(id).mails[-1].id


@pytest.mark.both_engines
def test_a_whole_hire_is_told_in_order_with_nothing_personal(desk):
    offer(desk, id := interviewed(desk))
    desk.wait("15m")
    desk.do(offers.answer, id, desk.get(id).offers[0].id, OfferAnswer.ACCEPTED, by="Ada")

    assert types(desk) == [*SCREENED, "invited", "booked", "offered", "hired"]
    told = [event.model_dump(mode="json") for event in events(desk).items]
    assert told[-1] == {
        "id": told[-1]["id"],
        "type": "application.hired",
        "timestamp": desk.now.isoformat().replace("+00:00", "Z"),
        "data": {"application_id": id, "role": "developer", "stage": "hired"},
    }
    assert len({event["id"] for event in told}) == 6
    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export.export_application, id)))
    assert json.loads(archive.read("data.json"))["applications"][0]["events"] == told


def test_someone_who_is_imported_is_told_of_like_anyone_else(desk):
    desk.apply(imported_by="Rita")
    assert types(desk) == SCREENED


def test_a_score_says_where_it_led_and_a_repeat_is_no_news(desk):
    desk.apply(people.REVIEW, email="same@example.org")
    desk.apply(people.REVIEW, email="same@example.org")
    desk.apply(people.INVITE)
    desk.apply(answers={"right_to_work": False})

    assert types(desk) == [*SCREENED, *SCREENED, "invited", "received"]
    assert [one.data.stage for one in events(desk).items[:2]] == ["screening", "review"]


@pytest.mark.both_engines
@pytest.mark.parametrize("decision", ["invite", "decline"])
def test_a_verdict_is_told_only_once_its_mail_is_handed_over(desk, decision):
    id, mail = with_its_mail_queued(desk, decision)
    assert types(desk) == SCREENED
    desk.send(mail, refusal="451 Later")
    assert types(desk) == SCREENED
    undo(desk, id)
    desk.wait("1h")
    assert types(desk) == SCREENED

    desk.decide(id, decision)
    assert types(desk) == SCREENED
    desk.wait("15m")
    assert types(desk) == [*SCREENED, f"{decision}d"]


def test_a_mail_that_is_leaving_or_has_failed_holds_its_event_and_one_in_doubt_does_not(desk):
    id, mail = with_its_mail_queued(desk, "decline")
    desk.send(mail, refusal="550 No such user")
    assert (desk.get(id).mails[-1].status, types(desk)) == ("failed", SCREENED)

    id, mail = with_its_mail_queued(desk, "decline")
    assert desk.do(MAIL_SENDER.claim, mail, desk.row(id).email)
    assert types(desk) == SCREENED * 2
    desk.wait("1m")
    assert desk.ask(lambda tx: tx.get_one(Mail, mail)).status == "unknown"
    assert types(desk) == [*SCREENED * 2, "declined"]


def test_an_earlier_verdicts_failed_mail_does_not_hold_a_later_verdict(desk):
    id, mail = with_its_mail_queued(desk, "invite")
    desk.send(mail, refusal="550 No such user")
    desk.decide(id, "hire")
    desk.wait("15m")

    assert types(desk) == [*SCREENED, "invited", "hired"]


def test_a_hire_is_told_when_its_undo_window_ends_and_a_slow_clock_cannot_then_undo_it(desk):
    desk.decide(id := desk.apply(), "hire")
    desk.outage("14m")
    assert types(desk) == SCREENED
    desk.outage("1m")
    assert types(desk) == [*SCREENED, "hired"]

    desk.now -= timedelta(seconds=1)
    with pytest.raises(Conflict, match="too late"):
        undo(desk, id)


@pytest.mark.parametrize("how", ["undone", "reopened", "erased"])
def test_a_hire_that_ends_within_its_window_is_never_told(desk, how):
    desk.decide(id := desk.apply(), "hire")
    if how == "undone":
        undo(desk, id)
    else:
        desk.do(
            interventions.reopen if how == "reopened" else erasure.erase_application, id, by="R"
        )
    desk.outage("1h")

    assert types(desk) == SCREENED + ["erased"] * (how == "erased")


def test_a_decline_that_a_withdrawal_overtakes_is_never_told(desk):
    desk.decide(id := desk.apply(), "decline")
    desk.do(interventions.withdraw, id, by="Ada")
    desk.wait("1h")

    assert types(desk) == [*SCREENED, "withdrawn"]


@pytest.mark.both_engines
def test_events_outlast_an_erasure_by_thirty_days(desk):
    gone, stays = desk.apply(), desk.apply()
    desk.do(erasure.erase_application, gone, by="Rita")
    desk.outage("29d")
    desk.do(publishing.delete_those_of_the_erased)
    assert types(desk) == [*SCREENED * 2, "erased"]
    cursor = events(desk).next_cursor

    desk.outage("2d")
    desk.do(publishing.delete_those_of_the_erased)
    assert {event.data.application_id for event in events(desk).items} == {stays}
    desk.do(interventions.withdraw, stays, by="Ada")
    assert [event.type for event in events(desk, cursor).items] == ["application.withdrawn"]


@pytest.mark.postgresql
def test_a_reader_misses_no_event_that_commits_after_a_later_one(desk):
    slow, quick = desk.apply(), desk.apply()
    cursor = events(desk).next_cursor

    with desk.database.write() as tx:
        interventions.withdraw(tx, slow, by="Ada")
        tx.flush()
        desk.do(interventions.withdraw, quick, by="Ada")
        first = events(desk, cursor)
    second = events(desk, first.next_cursor)

    assert [[e.data.application_id for e in one.items] for one in (first, second)] == [
        [quick],
        [slow],
    ]


def test_a_cursor_from_before_a_restore_misses_nothing_new(desk, tmp_path):
    id = desk.apply()
    backups.take(desk.database, tmp_path / "backup.db")
    desk.apply(), desk.apply()
    cursor = events(desk).next_cursor

    desk.outage("1m")
    with (
        backups.opened(desk.database.settings, tmp_path / "backup.db") as (source, _),
        source.read() as old,
        desk.database.write() as tx,
    ):
        backups.replace_rows(old.connection(), tx.connection())
    desk.do(interventions.withdraw, id, by="Ada")

    assert events(desk, cursor).items[-1].type == "application.withdrawn"


def test_the_route_pages_within_the_callers_roles_and_keeps_its_cursor(desk):
    desk.put_role(slug="designer", title="Product designer")
    own, _, erased = desk.apply(), desk.apply(role="designer"), desk.apply()
    desk.do(erasure.erase_application, erased, by="Rita")
    publish(desk)
    kim = Colleague(desk, "Kim", "interviewer", "developer")

    found, cursor = [], ""
    while (page := kim.send("GET", f"/api/v1/events?limit=2&after={cursor}").json())["items"]:
        found, cursor = found + page["items"], page["next_cursor"]

    assert [one["data"]["application_id"] for one in found] == [own] * 2 + [erased] * 3
    assert page == {"items": [], "next_cursor": cursor}
    for wrong in ("after=x", "after=-1", f"after={'9' * 30}", "after=²", "limit=0", "limit=1001"):
        assert kim.send("GET", f"/api/v1/events?{wrong}").status_code == 422
    assert kim.http.get("/api/v1/events").status_code == 401


def test_the_openapi_document_has_the_feed_and_the_webhook():
    document = shared_app().openapi()
    posted = document["webhooks"]["event"]["post"]

    assert "/api/v1/events" in document["paths"]
    assert [one["name"] for one in posted["parameters"]] == [
        f"webhook-{part}" for part in ("id", "timestamp", "signature")
    ]
    assert len(document["components"]["schemas"]["EventType"]["enum"]) == 9
