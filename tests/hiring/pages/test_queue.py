from urllib.parse import unquote

import pytest
from sqlalchemy import event

from shortlist.cv.upload import Upload
from shortlist.engine.faults import MODEL, scopes
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.intake import amendments
from shortlist.hiring.scoring.tables import Score
from tests.hiring.pages import crowd, scene
from tests.support import people
from tests.support.people import DECLINE


def in_turn(desk, *totals):
    ids = []
    for total in totals:
        ids.append(desk.apply(total))
        desk.outage("1h")
    return ids


def on_card(page):
    return page.all("article")[0].attributes["data-application"]


def test_time_left_is_given_to_the_nearest_unit(desk, rita):
    desk.apply()
    desk.decide(desk.apply(), "invite")
    desk.outage("5s")
    text = rita.open("/app").text
    assert "3 days left" in text and "the mail goes in 15 minutes" in text
    desk.outage("30h")
    assert "42 hours left" in rita.open("/app").text


def test_the_most_urgent_card_comes_first_with_all_that_a_verdict_needs(desk, rita):
    first, _ = in_turn(desk, 15, 17)
    page = rita.open("/app/")
    assert on_card(page) == first
    for needed in ("15 of 25", "Rubric v1", "3 days left", "May you work in the UK?Yes"):
        assert needed in page.text
    assert page.all("a", "Skill python is at level 3")[0].attributes["href"] == "#line-2"
    assert "<mark>Skill python is at level 3</mark>" in page.html
    assert "<mark>Experience" not in page.html


def test_a_verdict_is_recorded_with_its_note_and_total_and_the_next_card_follows(desk, rita):
    skipped, second, third = in_turn(desk, 15, 15, 15)
    page = rita.open("/app").follow("SkipJ").press("Invite", note="Strong on data.", total="19")
    (verdict,) = desk.get(second).verdicts
    assert (verdict.by, verdict.note, verdict.total) == ("Rita Reviewer", "Strong on data.", 19)
    assert on_card(page) == third
    assert on_card(page.press("Decline")) == skipped


def test_an_undo_brings_the_card_back_and_no_mail_goes(desk, rita):
    first, _ = in_turn(desk, 15, 15)
    assert on_card(rita.open("/app").press("Decline").press("Undo")) == first
    desk.wait("1h")
    assert desk.kinds(first) == ["receipt"]


def test_a_stale_tab_decides_nothing_shows_what_happened_and_keeps_its_note(desk, rita):
    id = desk.apply()
    stale = rita.open("/app")
    rita.open("/app").press("Invite")
    page = stale.press("Decline", note="A long\nthought.")
    assert (page.status, desk.get(id).stage) == (409, "inviting")
    assert "changed since you looked" in page.text
    assert "Rita Reviewer chose to invite" in page.text
    assert "A long thought." in page.press("Save the note").text


def test_a_stale_undo_does_not_take_back_a_later_verdict(desk, rita):
    id = desk.apply()
    stale = rita.open("/app").press("Decline")
    rita.open("/app").press("Undo").press("Invite")
    assert (stale.press("Undo").status, desk.get(id).stage) == (409, "inviting")


def test_a_total_out_of_range_is_explained_and_the_note_is_kept(desk, rita):
    id = desk.apply()
    for total, why in (("26", "from 0 to 25"), ("high", "whole number")):
        page = rita.open("/app").press("Invite", note="Keep me.", total=total)
        assert (page.status, page.value("note"), page.value("total")) == (422, "Keep me.", total)
        assert why in page.text
    assert desk.get(id).stage == "review"


def test_a_note_decides_nothing_and_shows_on_the_card(desk, rita):
    id = desk.apply()
    page = rita.open("/app").press("Save the note", note="Rang them.")
    assert (on_card(page), desk.get(id).stage) == (id, "review")
    assert "Note by Rita Reviewer: Rang them." in page.text


def test_declines_go_together_and_one_that_changed_is_left_out_by_name(desk, rita):
    low, changed, unticked = in_turn(desk, DECLINE, DECLINE, DECLINE)
    missed = desk.apply(answers={"years": 1})
    page = rita.open("/app").follow("4 proposed declines")
    assert "5/25" in page.text
    assert "paid to write software? 1 (the rule asks for at least 2)" in page.text
    assert "Python 1: Skill python is at level 1" in page.text
    ticked = {f"tick.{id}": desk.get(id).revision for id in (low, changed, missed)}
    desk.do(amendments.amend, changed, answers={"years": 9})

    page = page.press("Decline", ticked)
    assert "Declined 2 applicants" in page.text
    assert f"changed after you looked: {desk.get(changed).name}" in page.text
    by = [[v.by for v in desk.get(id).verdicts] for id in (low, missed, changed, unticked)]
    assert by == [["Rita Reviewer"], ["Rita Reviewer"], [], []]


def test_no_proposed_decline_is_ticked_for_you(desk, rita):
    desk.apply(DECLINE), desk.apply(answers={"years": 1})
    page = rita.open("/app/declines").press("Decline")
    assert (page.status, "Tick at least one" in page.text) == (400, True)


def test_a_keyword_total_says_so_wherever_it_shows(desk, rita):
    id = desk.apply(DECLINE)
    with desk.database.write() as tx:
        tx.get_one(Score, rows.application(tx, id).score_id).scorer = KEYWORD_SCORER
    for path in ("", "/declines", "/search?q=ada", "/roles/developer", "/roles/developer/report"):
        assert "keyword matches" in rita.open(f"/app{path}").text.lower(), path


def test_the_original_downloads_byte_for_byte_and_never_as_a_page(desk, rita):
    data = b"<html><script>alert(1)</script>\r\n"
    desk.apply(cv=Upload('履歴書 "x".html', data))
    answer = rita.open("/app").follow("Download the original").response
    assert answer.content == data
    assert unquote(answer.headers["content-disposition"]).endswith("''履歴書 \"x\".html")
    assert answer.headers["content-disposition"].startswith("attachment")
    assert answer.headers["content-type"] == "application/octet-stream"
    assert "sandbox" in answer.headers["content-security-policy"]


def test_search_finds_a_name_without_its_accents_and_part_of_an_address(desk, rita):
    desk.apply(name="Tomás Ribeiro", email="tr@harbour.example")
    desk.apply(name="Someone Else")
    for words in ("ribeiro tomas", "@HARBOUR"):
        text = rita.open("/app/search").press("Search", q=words).text
        assert ("Tomás Ribeiro" in text, "Someone Else" in text) == (True, False)


def test_a_mail_in_doubt_is_resent_or_dismissed_from_needs_attention(desk, rita):
    resent, dismissed = in_turn(desk, people.INVITE, people.INVITE)
    for id in (resent, dismissed):
        scene.set_mail(desk, id, "invite", "unknown")
    page = rita.open("/app/attention").press("Resend").press("No need")
    desk.settle()
    assert "Nothing needs attention" in page.text
    assert [desk.kinds(id).count("invite") for id in (resent, dismissed)] == [2, 1]


def test_failed_scoring_is_retried_from_needs_attention(desk, rita):
    id = desk.apply()
    with desk.database.write() as tx:
        application = rows.application(tx, id)
        application.flags, application.problem = [Flag.SCORING_FAILED], "The model was overloaded."
    page = rita.open("/app/attention")
    assert "overloaded" in page.text
    page.press("Retry scoring")
    assert desk.row(id).step == "check"


def test_each_flag_about_a_booking_needs_attention_until_it_is_seen_to(desk, rita):
    for flag in (Flag.NO_FREE_SLOT, Flag.LATE_BOOKING, Flag.CANCEL_OUTSIDE_BOOKING):
        id = desk.apply(people.INVITE)
        with desk.database.write() as tx:
            rows.application(tx, id).flags = [flag]
        assert flag.meaning in rita.open("/app/attention").text
    page = rita.open("/app/attention").press("Seen to").press("Seen to")
    assert (page.all("button", "Seen to"), len(page.all("a", "Add interview hours"))) == ([], 1)


def test_an_unmatched_booking_is_given_to_someone(desk, rita):
    id = desk.apply(people.INVITE)
    scene.unmatched_booking(desk)
    page = rita.open("/app/attention")
    assert page.press("Match").status == 422
    page.press("Match", {page.all("select")[0].attributes["name"]: id})
    assert desk.get(id).stage == "booked"


def test_an_unmatched_booking_is_discarded(desk, rita):
    scene.unmatched_booking(desk)
    assert "Nothing needs attention" in rita.open("/app/attention").press("Discard").text


def test_a_fault_shows_on_every_page_until_work_is_resumed(desk, rita):
    desk.do(faults.raise_fault, MODEL, "The key was refused.")
    assert "The key was refused." in rita.open("/app/roles").text
    assert "Work is paused" not in rita.open("/app").press("Resume").text
    assert not desk.ask(scopes)


def test_every_card_can_be_reached_page_by_page(desk, rita):
    crowd.add_waiting(desk, 60)
    page, seen = rita.open("/app"), []
    while True:
        seen += [a.attributes["href"] for a in page.all("a", "Applicant ")]
        if not page.all("a", "Less urgent"):
            break
        page = page.follow("Less urgent")
    assert len({href[-20:] for href in seen}) == 60


@pytest.mark.sqlite
def test_the_database_does_no_more_for_a_queue_five_times_as_long(desk, rita):
    """Counts SQLite's own steps, which no load on the machine can change."""
    steps = []

    @event.listens_for(desk.database.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 10)

    def work():
        steps.clear()
        for path in ("/app", "/app?role=developer"):
            assert "999+" in rita.open(path).text
        return len(steps)

    crowd.add_waiting(desk, 1_100)
    short = work()
    crowd.add_waiting(desk, 4_400)
    assert 0 < work() < short * 1.1


def test_a_note_is_saved_beside_what_an_undo_put_back_in_the_form(desk, rita):
    id = desk.apply()
    decided = rita.open(f"/app/applications/{id}").press("Decline", total="9", paragraph="A.\r\nB.")

    saved = decided.press("Undo").press("Save the note", note="Ring them first.")

    assert "Your note is saved" in saved.text and "A.\nB." in saved.html
    assert saved.press("Save the note", note="Rang.", total="11").status == 422
