"""Filling a role: who starts ticked, and what reopening or a late arrival does."""

from shortlist.cv.upload import Upload
from shortlist.hiring.admin.news import news
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import applying
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.replies_and_cvs.tables import Note
from shortlist.hiring.role_changes import ending
from tests.support import people

FILL = "/app/roles/developer/fill"


def ticked(page):
    boxes = (e.attributes for e in page.elements if "checked" in e.attributes)
    return {box["name"].removeprefix("tick.") for box in boxes}


def test_an_unread_reply_and_an_import_that_was_never_contacted_start_unticked(desk, rita):
    plain, wrote = desk.apply(), desk.apply()
    note = Note(key="k", message_id="", sender="ada2@example.org", subject="", text="Any news?")
    desk.do(lambda tx: replies.keep(tx, rows.lock_application(tx, wrote), note, {}))
    person = {"name": "Ben Roth", "email": "ben@example.org", "answers": {}}
    desk.do(applying.apply, "developer", **person, cv=Upload("cv.txt", b"CV"), imported_by="Rita")

    page = rita.open(FILL)

    assert ticked(page) == {plain}
    assert "nobody has read it yet" in page.text and "never contacted" in page.text
    assert "wait to be released" not in page.press("Close the role").visitor.open("/app").text


def test_after_an_undo_the_same_people_are_ticked(desk, rita):
    chosen, spared = desk.apply(), desk.apply()

    rita.open(FILL).press("Close the role", {f"tick.{spared}": None}).press("Undo")

    assert ticked(rita.open(FILL)) == {chosen}


def test_reopening_takes_back_the_declines_that_have_not_gone(desk, rita):
    waiting, invited = desk.apply(), desk.apply(people.INVITE)
    rita.open(FILL).press("Close the role", {f"tick.{invited}": None})
    desk.wait("1m")

    again = rita.open(FILL)
    assert ticked(again) == set()
    chosen = {f"tick.{invited}": str(desk.row(invited).revision)}
    page = again.press("Close the role", chosen).press("Reopen")
    desk.wait("1h")

    assert "Took back 2 declines" in page.text
    assert [desk.get(id).stage for id in (waiting, invited)] == ["review", "invited"]
    assert "decline" not in desk.kinds(waiting) + desk.kinds(invited)


def test_a_late_arrival_is_not_a_proposed_invite(desk, rita):
    id = desk.apply(people.INVITE, settle=False)
    desk.do(ending.fill, "developer", {}, by=desk.reviewer)
    desk.settle()

    for path in ("/app", f"/app/applications/{id}"):
        text = rita.open(path).text.partition("Where it stands")[0]
        assert "Role is filled" in text and "Proposed invite" not in text
    assert not [one for one in desk.ask(news) if one.key.startswith("strong")]


def test_a_page_from_before_another_fill_does_not_decline_whom_that_one_spared(desk, rita):
    _, spared = desk.apply(), desk.apply()
    earlier = rita.open(FILL)
    rita.open(FILL).press("Close the role", {f"tick.{spared}": None})

    refused = earlier.press("Close the role")

    assert (refused.status, ticked(refused), desk.get(spared).stage) == (409, set(), "review")
