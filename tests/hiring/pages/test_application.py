import io
import json
import zipfile

from pydantic import SecretStr

from shortlist.engine.mail import notices
from shortlist.hiring.privacy import erasure
from shortlist.hiring.retention import holds
from shortlist.hiring.review import listing
from shortlist.hiring.self_service import self_service
from tests.hiring.pages import scene
from tests.support import people, providers
from tests.support.people import INVITE
from tests.support.visitor import Visitor


def page_of(rita, id):
    return rita.open(f"/app/applications/{id}")


def test_the_timeline_shows_who_did_what_and_each_mail_as_it_was_sent(desk, rita):
    id = desk.apply()
    desk.decide(id, "invite")
    desk.wait("1h")
    text = page_of(rita, id).text
    assert "Verdict: invite by Rita Reviewer" in text
    for mail in desk.mails(id):
        assert " ".join(mail.text.split()) in text


def test_after_an_interview_one_is_hired_and_another_declined_in_fitting_words(desk, rita):
    chosen, other = scene.booked(desk), scene.booked(desk)
    desk.wait("3d")
    assert "interview has passed" in rita.open("/app/attention").text
    page_of(rita, chosen).press("Hire")
    page_of(rita, other).press("Decline")
    desk.wait("1h")
    assert desk.get(chosen).stage == "hired"
    assert "talking with us" in desk.mails(other, "decline")[0].text


def test_only_what_the_stage_allows_is_offered(desk, rita):
    id = desk.apply(INVITE)
    page = page_of(rita, id)
    offered = [bool(page.all("button", word)) for word in ("Decline", "Invite", "Hire", "Reopen")]
    assert offered == [True, False, True, False]


def test_an_extended_invite_lapses_later_and_can_then_be_reopened(desk, rita):
    id = desk.apply(INVITE)
    page_of(rita, id).press("Extend", length="2d")
    desk.wait("3d")
    assert desk.get(id).stage == "invited"
    desk.wait("2d")
    page_of(rita, id).press("Reopen it")
    desk.settle()
    assert desk.kinds(id)[-2:] == ["lapse", "invite"]


def test_a_withdrawal_is_recorded_under_the_reviewer_s_name(desk, rita):
    page = page_of(rita, desk.apply()).press("They have withdrawn")
    assert "Withdrawn by Rita Reviewer" in page.text


def test_a_corrected_address_gets_the_mail_and_the_old_link_dies(desk, rita):
    id = desk.apply(INVITE)
    old_link = scene.link(desk, "book", id)
    page = page_of(rita, id).press("Save and resend", email="ada@example")
    assert (page.status, page.value("email")) == (422, "ada@example")
    page.press("Save and resend", email="right@example.org")
    desk.settle()
    assert (desk.sent[-1].to, desk.sent[-1].kind) == ("right@example.org", "invite")
    assert rita.open(old_link).status == 404


def test_a_reviewer_replaces_a_cv_on_the_applicant_s_word(desk, rita):
    id = desk.apply(13)
    page_of(rita, id).press("Save and screen again", cv=("new.txt", people.cv(17)))
    desk.settle()
    assert desk.get(id).total == 17
    assert ": 13 of 25, on 4 Jan" in page_of(rita, id).text


def test_a_booking_by_hand_is_in_the_role_s_time_zone_and_can_be_cancelled(desk, rita):
    id = desk.apply(INVITE)
    for mistyped in ("soon", "0027-07-01T10:00"):
        assert page_of(rita, id).press("Book", start=mistyped).status == 422
    page = page_of(rita, id).press("Book", start="2027-07-01T10:00")
    assert desk.get(id).booking.start.isoformat() == "2027-07-01T09:00:00+00:00"
    page.press("Cancel it")
    assert desk.get(id).stage == "invited"


def test_a_hold_is_listed_and_stops_erasure_until_it_is_lifted(desk, rita):
    id = desk.apply()
    about_to_erase = page_of(rita, id).follow("Erase")
    page_of(rita, id).press("Place a hold", reason="A dispute.")
    assert about_to_erase.press("Erase for good").status == 409
    page = rita.open("/app/privacy")
    assert "A dispute." in page.text
    assert "Nobody is kept" in page.press("Lift the hold").text


def test_erasing_asks_first_and_gives_a_receipt_that_names_nobody(desk, rita):
    id = desk.apply(name="Zelda Unique")
    page = page_of(rita, id).follow("Erase").press("Erase for good")
    assert "Applications 1" in page.text
    assert "Zelda" not in page.html
    assert page_of(rita, id).status == 404
    desk.do(erasure.sign_off, page.path.rpartition("/")[2])
    assert "found nothing left" in rita.open("/app/privacy").follow("1 application").text
    assert rita.open(page.path.replace("/app/receipts", "/erased")).status == 404


def test_all_under_an_address_is_exported_and_then_erased(desk, rita):
    desk.put_role(slug="designer")
    ids = [desk.apply(role=role, email="ada@example.org") for role in ("developer", "designer")]
    other = desk.apply()
    assert rita.open("/app/privacy").press("Find", email="nobody@example.org").status == 422
    page = rita.open("/app/privacy").press("Find", email="ADA@example.org")

    def exported(download):
        data = json.loads(zipfile.ZipFile(io.BytesIO(download.response.content)).read("data.json"))
        return sorted(one["id"] for one in data["applications"])

    assert exported(page.press("Export it all")) == sorted(ids)
    assert exported(page_of(rita, other).follow("Export their data")) == [other]
    page.press("Erase it all")
    assert [one.id for one in desk.ask(listing.search, "ada")] == [other]


def trial(make_desk):
    desk = make_desk(smtp_url=None)
    return desk, Visitor(desk.database).sign_in(desk.reviewer), desk.apply(INVITE)


def set_a_mail_server(desk):
    desk.database.settings.smtp_url = SecretStr(providers.mail_server().url)


def test_captured_mail_can_be_read_and_goes_only_when_a_person_says_so(make_desk):
    desk, rita, id = trial(make_desk)
    page = rita.open("/app").follow("Read what was captured")
    assert "No mail is being sent" in page.text
    assert "Choose a time" in page.follow(f"{desk.database.settings.public_url}/book/").text

    set_a_mail_server(desk)
    desk.settle()
    assert desk.kinds(id) == []
    page = rita.open("/app").follow("Choose whether").press("Send captured mail")
    desk.settle()
    assert desk.kinds(id) == ["invite"]
    assert "during the trial" not in page.text


def test_a_trial_s_mail_can_be_put_aside_for_good(make_desk):
    desk, rita, id = trial(make_desk)
    set_a_mail_server(desk)
    assert "during the trial" not in rita.open("/app/mail").press("Never send it").text
    desk.settle()
    assert desk.kinds(id) == []


def test_a_captured_sign_in_link_is_shown_to_no_other_reviewer(make_desk):
    desk, rita, _ = trial(make_desk)
    page = rita.open("/app/reviewers").press(
        "Add", name="Sam", email="sam@example.com", kind="owner"
    )
    assert "Give Sam this link" in page.text
    desk.do(notices.mail_sign_in_link, "sam@example.com")
    desk.settle()
    assert "/sign-in/" not in rita.open("/app/mail").html


def test_a_request_for_erasure_that_a_hold_blocks_needs_attention(desk, rita):
    id = desk.apply()
    desk.do(holds.hold, id, "A dispute.", by="Rita")

    desk.do(self_service.erase, id)

    page = rita.open("/app/attention")
    assert "They asked for erasure" in page.text
    assert "Nothing needs attention" in page.press("Seen to").text


def test_a_name_is_found_whichever_apostrophe_is_typed(desk, rita):
    desk.apply(name="Sam O'Brien")

    assert "Sam O'Brien" in rita.open("/app/search?q=o’brien").text


def test_the_next_card_follows_a_verdict_that_was_first_refused(desk, rita):
    desk.apply(), desk.apply()

    page = rita.open("/app").press("Invite", total="99").press("Invite", total="20")

    assert page.path == "/app"
