import json
from datetime import timedelta

import pytest

from shortlist.cv.reading import MAX_BYTES
from shortlist.hiring.intake import amendments
from shortlist.hiring.retention import holds
from shortlist.hiring.review import listing, verdicts
from shortlist.hiring.role_changes import ending
from tests.hiring.pages import scene
from tests.support import people
from tests.support.people import DECLINE, INVITE
from tests.support.visitor import Visitor

TYPED = {
    "name": "Ada Okafor",
    "email": "ada@example.org",
    "answers.right_to_work": "Yes",
    "answers.years": "4",
    "answers.salary": "£55,000",
}
CV = ("cv.txt", people.cv(15))


def apply(visitor, changes=None, cv=CV):
    return visitor.open("/jobs/developer").press("Send my", TYPED | (changes or {}), cv=cv)


def status(desk, visitor, id):
    return visitor.open(scene.link(desk, "status", id))


def picker(desk, visitor, id, query=""):
    return visitor.open(scene.link(desk, "book", id) + query)


def slots(page):
    return [e.attributes["value"] for e in page.all("input") if e.attributes["name"] == "start"]


def test_open_roles_are_listed_for_people_programs_and_search_engines(desk, outsider):
    desk.put_role(slug="gone", title="Gone")
    desk.do(ending.close, "gone", by="Rita")
    page = outsider.open("/")
    assert (page.path, "Gone" in page.text) == ("/jobs", False)
    page, feed = page.follow("Developer"), outsider.http.get("/jobs.json")
    posting = json.loads(page.all("script")[-1].text)
    assert (posting["@type"], posting["datePosted"]) == ("JobPosting", "2027-01-04")
    assert [item["slug"] for item in feed.json()["items"]] == ["developer"]
    assert "70000" not in page.html + feed.text


def test_the_form_says_how_an_application_is_handled(outsider):
    text = outsider.open("/jobs/developer").text
    for said in ("An AI model", "A person decides every decline", "6 months after", "3 days"):
        assert said in text


def test_someone_who_asks_for_a_person_only_is_never_shown_to_the_model(desk, outsider):
    apply(outsider, {"person_only": "yes"})
    desk.settle()
    (one,) = desk.ask(listing.queue)
    assert (one.answers["salary"], one.flags, desk.asked) == (55_000, ["person_only"], [])


@pytest.mark.parametrize(
    ("changes", "cv", "code", "said"),
    [
        ({"email": "ada@example", "answers.years": "lots"}, CV, 422, "Answer with one number"),
        ({"name": ""}, CV, 422, "Your name: Fill this in."),
        ({}, None, 422, "Choose your CV"),
        ({}, ("cv.pdf", MAX_BYTES + 1), 413, "over 10 MB"),
        ({}, ("cv.pdf", MAX_BYTES * 2), 413, "over 10 MB"),
    ],
)
def test_the_form_keeps_what_was_typed_after_an_error(desk, outsider, changes, cv, code, said):
    cv = (cv[0], b"x" * cv[1]) if cv and isinstance(cv[1], int) else cv
    changes |= {"person_only": "yes"}
    page = apply(outsider, changes, cv)
    assert (page.status, said in page.text) == (code, True)
    assert {name: page.value(name) for name in TYPED | changes} == TYPED | changes
    assert not desk.ask(listing.search, "ada")


def test_applying_too_often_is_refused_and_keeps_what_was_typed(make_desk):
    visitor = Visitor(make_desk(applications_per_hour=1).database)
    apply(visitor)
    page = apply(visitor)
    assert (page.status, page.value("name")) == (429, "Ada Okafor")


def test_applying_with_another_s_address_reveals_nothing_and_changes_nothing(desk, outsider):
    first = apply(outsider)
    desk.settle()
    (before,) = desk.ask(listing.queue)
    again = apply(outsider, {"name": "Mal", "answers.years": "0"}, ("x.txt", people.cv(DECLINE)))
    desk.settle()
    assert again.html == first.html
    assert "ada@example.org" in again.text
    assert "/status/" not in again.html
    after = desk.get(before.id)
    assert (after.name, after.answers, after.total) == (before.name, before.answers, 15)


def test_the_status_page_gives_the_date_and_looks_the_same_whatever_the_score(desk, outsider):
    ids = [desk.apply(17), desk.apply(answers={"years": 0}), desk.apply(settle=False)]
    texts = {status(desk, outsider, id).text.partition("What we have")[0] for id in ids}
    assert len(texts) == 1
    assert "Thursday 7 January 2027 at 10:00" in texts.pop()


def at(desk, stage):
    return {"review": desk.apply, "invited": lambda: desk.apply(INVITE)}.get(
        stage, lambda: scene.booked(desk)
    )()


UNDOABLE = [
    (stage, decision, mail_is_held_up)
    for stage, decision in [
        *(("review", "invite"), ("review", "decline"), ("invited", "decline")),
        *(("booked", "decline"), ("booked", "hire")),
    ]
    for mail_is_held_up in (False, True)[: 1 if decision == "hire" else 2]
]


def decide(desk, id, decision, mail_is_held_up):
    desk.decide(id, decision)
    if mail_is_held_up:
        desk.outage("16m")
        desk.do(verdicts.end_undo_window, id)
    assert desk.get(id).can_undo


@pytest.mark.parametrize(("stage", "decision", "mail_is_held_up"), UNDOABLE)
@pytest.mark.long
def test_a_verdict_that_can_be_undone_shows_nowhere(
    desk, outsider, stage, decision, mail_is_held_up
):
    id = at(desk, stage)
    before = status(desk, outsider, id).html
    decide(desk, id, decision, mail_is_held_up)
    page = status(desk, outsider, id)
    assert page.html == before
    if stage == "review":
        assert "already have" in page.press("Save my changes").text
        assert desk.get(id).can_undo
    else:
        choosing = picker(desk, outsider, id)
        moved = choosing.press("Book" if stage == "invited" else "Move", start=slots(choosing)[-1])
        assert "Monday 18 January 2027 at 16:30" in moved.text
        assert "Choose a time" in moved.press("Cancel it").text
    assert "is withdrawn" in page.press("Withdraw my application").text
    desk.wait("1h")
    assert "decline" not in desk.kinds(id)


def test_a_change_sends_an_unsent_verdict_back_to_the_reviewer(desk, outsider):
    id = desk.apply(answers={"years": 0})
    desk.decide(id, "decline")
    page = status(desk, outsider, id).press("Save my changes", {"answers.years": "10"})
    desk.wait("1h")
    assert "Your changes are saved" in page.text
    assert (desk.get(id).stage, desk.get(id).total, desk.kinds(id)) == ("review", 15, ["receipt"])


def test_a_slot_taken_during_a_decline_s_window_is_called_off_with_it(desk, outsider):
    id = desk.apply(INVITE)
    desk.decide(id, "decline")
    slot = scene.first_slot(desk) + timedelta(hours=2)
    picker(desk, outsider, id).press("Book", start=slot.isoformat())
    desk.wait("16m")
    assert "will not go ahead" in desk.mails(id, "decline")[0].text
    assert slot.isoformat() in slots(picker(desk, outsider, desk.apply(INVITE)))
    assert "no longer open" in picker(desk, outsider, id).text
    assert "not taking your application further" in status(desk, outsider, id).text


def test_a_new_cv_is_scored_and_none_is_taken_once_the_verdict_has_gone(desk, outsider):
    id = desk.apply(13)
    page = status(desk, outsider, id).press("Save my changes", cv=("new.txt", people.cv(17)))
    desk.settle()
    assert (desk.get(id).total, "new.txt" in page.text) == (17, True)
    desk.decide(id, "decline")
    desk.wait("1h")
    assert page.press("Save my changes", cv=CV).status == 409


def test_applicants_erase_themselves_after_a_confirmation(desk, outsider):
    id = desk.apply()
    link = scene.link(desk, "status", id)
    asking = outsider.open(link).follow("Erase my application")
    assert desk.get(id)
    assert "Your application is erased" in asking.press("Erase it for good").text
    assert (outsider.open(link).status, desk.ask(listing.search, "ada")) == (404, [])


def test_an_applicant_s_receipt_tells_of_no_score_and_no_unsent_verdict(desk, outsider, rita):
    declined, missed_a_rule = desk.apply(), desk.apply(answers={"years": 0})
    desk.decide(declined, "decline")
    first, second = (
        status(desk, outsider, id).follow("Erase my").press("Erase it for good")
        for id in (declined, missed_a_rule)
    )
    ids = [page.path.rpartition("/")[2] for page in (first, second)]
    assert first.text.replace(ids[0], "") == second.text.replace(ids[1], "")
    assert "Verdicts 1" in rita.open(f"/app/receipts/{ids[0]}").text


def test_a_held_application_stays_and_the_reviewer_sees_the_request(desk, outsider, rita):
    id = desk.apply()
    desk.do(holds.hold, id, "A private reason.", by="Rita")
    page = status(desk, outsider, id).follow("Erase my").press("Erase it for good")
    assert (page.status, "private reason" in page.text) == (409, False)
    assert "Erasure asked for by the applicant" in rita.open(f"/app/applications/{id}").text


def test_a_link_works_for_its_own_purpose_only(desk, outsider):
    link = scene.link(desk, "book", desk.apply(INVITE))
    assert outsider.open(link.replace("/book/", "/status/")).status == 404


def test_slots_and_the_confirmation_are_in_the_applicant_s_time_zone(desk, outsider):
    id = desk.apply(INVITE)
    page = picker(desk, outsider, id).press("Change", tz="Asia/Kolkata")
    assert slots(page)[0] == "2027-01-05T15:30:00+05:30"
    assert page.press("Book").status == 422
    assert "at 15:30 (Asia/Kolkata)" in page.press("Book", start=slots(page)[0]).text
    desk.settle()
    assert "at 15:30" in desk.mails(id, "confirmation")[0].text
    assert picker(desk, outsider, id, "?tz=Nowhere/../x").status == 200


def test_two_people_never_get_one_slot(desk, outsider):
    first, second = (picker(desk, outsider, desk.apply(INVITE)) for _ in range(2))
    wanted = slots(first)[0]
    first.press("Book", start=wanted)
    page = second.press("Book", start=wanted)
    assert (page.status, "no longer free" in page.text, wanted in slots(page)) == (409, True, False)


def test_an_interview_that_has_passed_cannot_be_cancelled(desk, outsider):
    id = scene.booked(desk)
    page = picker(desk, outsider, id)
    desk.wait("2d")
    assert (page.press("Cancel it").status, desk.get(id).stage) == (409, "booked")


def test_with_no_free_slot_the_page_says_that_the_invitation_stays_open(desk, outsider):
    desk.put_role(interviews={"starts": "09:00", "ends": "09:10"})
    assert "stays open" in picker(desk, outsider, desk.apply(INVITE)).text


def test_a_role_with_a_booking_link_hands_over_with_the_token(desk, outsider):
    desk.put_role(booking_url="https://cal.example/harbour/intro")
    link = scene.link(desk, "book", desk.apply(INVITE))
    answer = outsider.http.get(link, follow_redirects=False)
    assert answer.headers["location"].startswith("https://cal.example/harbour/intro?")
    assert f"utm_content={link.rpartition('/')[2]}" in answer.headers["location"]
    assert answer.headers["referrer-policy"] == "no-referrer"


def test_a_page_opened_earlier_does_not_undo_a_correction_made_since(desk, outsider):
    id = desk.apply()
    page = status(desk, outsider, id)
    desk.do(amendments.amend, id, answers={"salary": 60_000}, by="Rita")

    page.press("Save my", {"answers.years": "7"}, cv=("new.txt", people.cv(16)))

    assert desk.get(id).answers == people.ANSWERS | {"salary": 60_000, "years": 7}


def test_asking_later_for_a_person_only_is_shown_from_the_form_and_done_from_her_link(
    desk, outsider
):
    id = desk.apply(email=TYPED["email"])
    apply(outsider, {"person_only": "yes"})
    assert "repeat_person_only" in desk.get(id).flags and desk.get(id).total == 15

    status(desk, outsider, id).press("Save my", person_only="yes")
    desk.put_role(sixth=True)
    desk.settle()

    now = desk.get(id)
    assert (now.stage, now.total, len(desk.asked)) == ("review", None, 1)
    assert "person_only" in now.flags and "repeat_person_only" not in now.flags
