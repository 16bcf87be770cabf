"""The directory of boards: its copy, finding an employer by name, and the sweep's own finding."""

import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from sqlmodel import select

from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.seeking import operating, privacy
from shortlist.seeking.profile.search_file import from_fields
from shortlist.seeking.search import directory, discovery, rows, views
from shortlist.seeking.search.tables import Board, Download
from shortlist.seeking.web.fetcher import _Host
from tests.seeking.boards import Job, Reply
from tests.seeking.formats import LISTINGS
from tests.seeking.seeker import PERSON
from tests.support.site import clean_environment
from tests.support.temporal import run
from tests.support.waiting import until

WANTS = {"titles": "developer", "places": "London"}


@pytest.fixture(autouse=True)
def no_pace(monkeypatch):
    monkeypatch.setattr(_Host, "leave_alone_for", lambda host, seconds: None)


@pytest.fixture
def ada(make_seeker, boards):
    return make_seeker(directory_url=f"{boards.url}/directory")


def look_up(ada, name):
    return [one.name for one in run(directory.look_up(ada.database, name, ada.fetcher))]


def employers(boards, count, first=1, kinds=discovery.KINDS, **job):
    return [
        boards.employer(f"Firm{n}", kinds[n % len(kinds)], [Job(n, **job)])
        for n in range(first, first + count)
    ]


def found(ada):
    return {one.name: one for one in ada.ask(views.sources) if one.found_for}


def test_no_test_can_reach_the_real_directory():
    assert Settings().directory_url == clean_environment()["SHORTLIST_DIRECTORY_URL"] == "off"


def test_a_search_file_finds_employers_if_it_says_so_or_has_no_sources():
    def finds(**tables):
        return from_fields({"person": PERSON} | tables).directory.find_employers

    named = [{"url": "jobs.lever.co/acme"}]
    assert finds() and finds(sources=named, directory={"find_employers": True})
    assert not finds(sources=named) and not finds(directory={"find_employers": False})


@pytest.mark.both_engines
def test_a_name_is_found_as_people_type_it_and_only_on_a_known_board(ada):
    elsewhere = [
        "https://acme.example/jobs.json",
        f"{ada.boards.url}/private",
        "https://jobs.lever.co.example/acme",
        "https://acme.recruitee.com@acme.example/",
        "https://remoteok.com",
        "javascript:alert(1)//jobs.lever.co/acme",
    ]
    ada.boards.directory(
        ("Big Acme Holdings", "lever", "https://jobs.lever.co/big"),
        ("Acme, Inc.", "ashby", "https://jobs.ashbyhq.com/acme"),
        ("Hims & Hérs", "ashby", "https://jobs.ashbyhq.com/hims"),
        *(("Acme", "lever", url) for url in elsewhere),
    )
    assert look_up(ada, " ACME ltd") == ["Acme, Inc.", "Big Acme Holdings"]
    assert look_up(ada, "hims and hers") == ["Hims & Hérs"]
    assert look_up(ada, "%") == look_up(ada, "nobody") == []
    assert len(ada.boards.asked("ashby.csv")) == 1


def test_the_copy_is_refreshed_weekly_and_outlives_a_failed_download(ada):
    with pytest.raises(Refused, match="No list of boards is at"):
        look_up(ada, "acme")
    ada.boards.directory(("Acme", "lever", "https://jobs.lever.co/acme"))
    assert look_up(ada, "acme") == ["Acme"]

    for broken in (Reply(status=503), "<html>Sign in to this network</html>"):
        ada.ahead += timedelta(days=8)
        ada.boards.serve("directory/lever.csv", broken)
        assert look_up(ada, "acme") == ["Acme"]
        assert "could not be downloaded" in ada.ask(directory.standing).trouble

    ada.ahead += timedelta(hours=2)
    ada.boards.directory(("Acme Two", "lever", "https://jobs.lever.co/acme2"))
    assert look_up(ada, "acme") == ["Acme Two"]
    assert ada.ask(directory.standing).trouble is None


def test_an_employer_is_followed_by_name_and_a_feed_with_a_tap(ada):
    ada.boards.directory(ada.boards.employer("Acme", "rippling", [Job(1)]))
    ada.start()
    page = ada.visitor().open("/app/sources")
    assert "needs your own free key" in page.text and not page.all("button", "Follow Adzuna")
    results = page.press("Look it up", name="acme")

    assert "Added." in results.press("Follow Acme").text
    assert "one of your sources" in results.press("Follow Acme").text
    after = page.press("Follow Jobicy")

    assert {one.name for one in ada.ask(views.sources)} == {"Acme", "Jobicy"}
    assert "under the MIT licence" in after.text and not after.all("button", "Follow Jobicy")
    assert "no such name" in page.press("Look it up", name="nobody").text


@pytest.mark.long
def test_adzunas_key_is_entered_on_the_page_kept_out_of_sight_and_removed_with_it(ada):
    ada.boards.publish("adzuna", "acme", [Job(1)])
    ada.start_worker().start(wants=WANTS, directory={"find_employers": False})
    page = ada.visitor().open("/app/sources")
    assert page.press("Save the key", app_id="me", app_key="two words").status == 422

    page.press("Save the key", app_id="me", app_key=" s3cret "), ada.rest()

    [posting] = ada.postings()
    assert ada.boards.seen[0].query["app_key"] == "s3cret"
    assert "Jobs by Adzuna" in page.visitor.open(f"/app/postings/{posting.id}").text
    after = page.visitor.open("/app/sources")
    assert "s3cret" not in f"{after.html} {ada.ask(views.sources)} {ada.state()}"
    assert "needs your own free key" in after.press("Remove").text


@pytest.mark.both_engines
@pytest.mark.long
@pytest.mark.ci
def test_a_sweep_follows_boards_within_the_limits_and_keeps_only_a_date_of_the_rest(
    ada, monkeypatch
):
    monkeypatch.setattr(discovery, "_FIRST_ROUND", 6)
    boards = ada.boards
    rest = employers(boards, 4, 10, title="Nurse") + employers(boards, 4, 20, place="Lisbon")
    gone = ("Gone", "lever", "https://jobs.lever.co/gone")
    avoided = ("Evil Corp", *boards.employer("other", "lever", [Job(30)])[1:])
    boards.directory(*employers(boards, 8), *rest, gone, avoided)
    limits = {"propose_a_sweep": 3, "score_a_sweep": 6}

    now = ada.start_worker().start(wants=WANTS | {"not_companies": "Evil"}, limits=limits)

    assert "Looked at 17 boards, and followed 8 of them." in now.sweep.in_words
    assert found(ada)["Firm3"].found_for == "“Python Developer” (London)"
    stages = [one.stage for one in ada.postings()]
    assert len(stages) == 8 and (stages.count("found"), stages.count("scored")) == (2, 3)
    assert not boards.asked("other")

    archive = io.BytesIO()
    ada.ask(privacy.export, archive)
    assert len(json.loads(ZipFile(archive).read("directory.json"))) == 17
    assert "Looked at" not in ada.sweep().sweep.in_words
    ada.do(privacy.forget)
    assert ada.ask(lambda tx: [*tx.exec(select(Board)), *tx.exec(select(Download))]) == []


@pytest.mark.long
def test_the_users_own_sources_are_proposed_before_any_board_is_looked_at(ada):
    ada.boards.directory(*employers(ada.boards, 2, first=5, kinds=["ashby"]))
    at_the_download, listing = [], ada.boards.replies["directory/ashby.csv"]
    ada.boards.serve(
        "directory/ashby.csv",
        lambda _: at_the_download.append(ada.ask(rows.open_sweep).proposed) or listing,
    )
    ada.start_worker().start(
        ada.source("acme", [Job(1), Job(2, "Web Developer")]),
        directory={"find_employers": True},
        limits={"propose_a_sweep": 5},
    )
    assert len(at_the_download[0]) == 1
    proposed = [one for one in ada.postings() if one.stage in ("preparing", "proposed")]
    assert sorted(one.company.lower() for one in proposed) == ["acme", "firm5", "firm6"]


@pytest.mark.long
def test_a_dropped_employer_stays_away_and_a_named_one_becomes_the_users_own(ada):
    ada.boards.directory(*employers(ada.boards, 3, kinds=["lever"]))
    ada.start_worker().start(wants=WANTS, limits={"propose_a_sweep": 3})
    page = ada.visitor().open("/app/sources")

    page.press("Drop for good Firm1"), page.press("Drop for good Firm1")
    ada.start({"url": "jobs.lever.co/Firm2"}, wants={}, directory={"find_employers": True})
    ada.boards.publish("lever", "firm3", [Job(9, "Nurse")])
    ada.wake_after(days=15)

    assert ada.stages()["skipped"] == 1
    assert set(found(ada)) == {"Firm3"} and len(ada.ask(views.sources)) == 2
    ada.start(wants=WANTS), ada.sweep()
    assert found(ada) == {}


@pytest.mark.long
def test_a_host_that_turns_shortlist_away_is_left_alone_and_stops_no_other(ada, monkeypatch):
    monkeypatch.setattr("activities.seeking.discovery.BOARDS_AT_ONCE", 1)
    boards = ada.boards
    boards.directory(*employers(boards, 4, kinds=["lever"]), *employers(boards, 2, 5, ["ashby"]))
    for n in range(1, 5):
        boards.serve(LISTINGS["lever"].format(f"firm{n}"), Reply(status=429))

    now = ada.start_worker().start(wants=WANTS)

    assert len(boards.asked("api.lever.co")) == 1 and set(found(ada)) == {"Firm5", "Firm6"}
    assert len(boards.asked("api.ashbyhq.com")) == 2
    assert "left for a later sweep" in now.stopped
    employers(boards, 4, kinds=["lever"])
    assert ada.sweep().stopped is None and len(found(ada)) == 6


@pytest.mark.long
def test_without_the_list_the_rest_works_and_the_pages_say_why(ada):
    ada.boards.serve("directory/lever.csv", Reply(status=500))
    ada.start_worker().start(ada.source("acme", [Job(1)]))
    assert not ada.boards.asked("directory")

    ada.do(operating.find_employers, True), ada.rest()

    assert ada.stages() == {"scored": 1}
    for path in ("/app", "/app/sources?name=acme"):
        assert "could not be downloaded. The site is in trouble" in ada.visitor().open(path).text


@pytest.mark.long
def test_the_commands_find_follow_and_drop(ada):
    ada.boards.directory(("Acme", "lever", "https://jobs.lever.co/acme"))
    item = {"name": "Acme", "url": "https://jobs.lever.co/acme", "kind": "lever"}
    assert json.loads(ada.command("seek", "find", "acme", "--json").stdout) == {"items": [item]}
    ada.start()
    assert "Added" in ada.command("seek", "follow", item["url"]).stdout
    assert "Dropped" in ada.command("seek", "drop", "jobs.lever.co/acme").stdout
    assert ada.ask(views.sources) == []


@pytest.mark.long
@pytest.mark.parametrize("interruption", ["restart", "pause"])
def test_a_look_that_is_interrupted_goes_on_from_where_it_was(ada, monkeypatch, interruption):
    monkeypatch.setattr("activities.seeking.discovery.BOARDS_AT_ONCE", 1)
    ada.boards.directory(*employers(ada.boards, 8, kinds=["ashby"]))
    ada.boards.delay = 0.4
    ada.start(wants=WANTS)
    ada.start_worker()
    until(lambda: len(found(ada)) >= 2)

    if interruption == "restart":
        ada.stop_worker(), ada.start_worker()
    else:
        ada.do(operating.pause), ada.do(operating.resume)
    ada.rest()

    assert ada.stages() == {"scored": 8} and len(found(ada)) == 8
    if interruption == "restart":
        assert len(ada.boards.asked("api.ashbyhq.com")) <= 9
