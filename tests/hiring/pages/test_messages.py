"""A page says only what happened, and leaves a way on."""

import pytest

from shortlist.hiring.intake import amendments
from shortlist.hiring.privacy import erasure
from shortlist.hiring.review import interventions, listing
from tests.hiring.pages import scene
from tests.hiring.pages.test_applicant import CV, apply, status
from tests.support import people
from tests.support.visitor import Visitor


def test_a_cv_chosen_with_a_refused_answer_is_asked_for_again(desk, outsider):
    id, new = desk.apply(), ("new.txt", people.cv(people.INVITE))
    refused = status(desk, outsider, id).press("Save my", {"answers.years": "lots"}, cv=new)
    without_it = refused.press("Save my", {"answers.years": "7"})
    assert (without_it.status, "Choose the file again" in without_it.text) == (422, True)
    assert desk.get(id).answers["years"] == 5

    assert "Your changes are saved" in without_it.press("Save my", cv=new).text
    assert (desk.get(id).answers["years"], desk.get(id).cv.filename) == (7, "new.txt")


def test_the_old_cv_can_be_kept_after_a_new_one_was_refused(desk, outsider):
    id = desk.apply()
    refused = status(desk, outsider, id).press("Save my", {"answers.years": "7"}, cv=("cv", b""))
    assert "The file is empty" in refused.text
    assert "Your changes are saved" in refused.press("Save my", with_cv=None).text
    assert (desk.get(id).answers["years"], desk.get(id).cv.filename) == (7, "cv.txt")


def test_applying_again_sends_the_status_link_once_a_day(desk, outsider):
    def kinds_after_applying():
        apply(outsider)
        desk.settle()
        return [mail.kind for mail in desk.sent]

    apply(outsider)
    assert kinds_after_applying() == ["receipt"]
    assert kinds_after_applying() == ["receipt", "status_link"]
    desk.wait("23h")
    assert kinds_after_applying() == ["receipt", "status_link"]
    desk.wait("1h")
    assert kinds_after_applying() == ["receipt", "status_link", "status_link"]
    assert "We are looking at it" in outsider.open(desk.sent[-1].link("status")).text


def test_a_program_s_retry_sends_no_mail_but_a_later_repeat_does(desk):
    id = desk.apply(email="ada@example.org")
    desk.apply(email="ada@example.org")
    assert desk.kinds(id) == ["receipt"]
    desk.wait("1h")
    desk.apply(email="ada@example.org")
    assert desk.kinds(id) == ["receipt", "status_link"]


def test_reloading_the_thank_you_page_does_not_store_an_erased_application_again(desk, outsider):
    thanks = apply(outsider).response.request
    (one,) = desk.ask(listing.search, "ada")
    desk.do(erasure.erase_application, one.id, by="Rita")
    assert outsider.http.send(thanks).status_code == 404
    assert desk.ask(listing.search, "ada") == []


def test_saving_an_address_says_which_mail_goes_if_any(desk, rita):
    invited, withdrawn = desk.apply(people.INVITE), desk.apply()
    desk.do(interventions.withdraw, withdrawn, by="Rita")

    def save(id, **fields):
        return rita.open(f"/app/applications/{id}").press("Save and resend", **fields).text

    assert "Email address: They already have this address, so nothing was sent" in save(invited)
    assert "The invite mail is being sent to it" in save(invited, email="new@example.org")
    assert "No mail goes" in save(withdrawn, email="other@example.org")


def test_a_tab_opened_earlier_does_not_put_an_old_address_back(desk, rita):
    id = desk.apply()
    stale = rita.open(f"/app/applications/{id}")
    desk.do(amendments.correct_address, id, "new@example.org", by="Sam")
    assert (stale.press("Save and resend").status, desk.get(id).email) == (409, "new@example.org")


def test_a_reviewer_s_change_of_cv_is_not_credited_to_the_applicant(desk, rita):
    page = rita.open(f"/app/applications/{desk.apply()}").press("Save and screen", cv=CV)
    assert "Amended by Rita Reviewer" in page.text
    assert "The applicant changed" not in page.text


def test_a_late_undo_says_that_the_mail_has_gone(desk, rita):
    desk.apply()
    decided = rita.open("/app").press("Decline")
    desk.wait("16m")
    assert "the decline mail has already gone" in decided.press("Undo").text


def test_a_card_that_was_erased_is_not_replaced_by_another(desk, rita):
    gone, _ = desk.apply(), desk.apply()
    desk.do(erasure.erase_application, gone, by="Sam")
    page = rita.open(f"/app?at={gone}")
    assert ("no longer here" in page.text, page.all("button", "Decline")) == (True, [])


def test_undo_and_open_keep_the_role_filter(desk, rita):
    desk.put_role(slug="designer")
    id = desk.apply(people.DECLINE, role="designer")
    desk.apply()
    opened = rita.open("/app/declines?role=designer").follow("Open")
    for nth in (0, 1):
        opened = opened.press("Decline").press("Undo", nth=nth)
        assert dict(opened.response.url.params) == {"role": "designer", "at": id}


def test_roles_with_one_title_are_told_apart(desk, rita):
    desk.put_role(slug="developer-leeds")
    text = rita.open("/app/privacy").text
    assert "Developer (developer)" in text and "Developer (developer-leeds)" in text


def test_a_booked_person_s_page_is_not_headed_by_the_proposal(desk, rita):
    id = desk.apply(people.DECLINE)
    assert "Proposed decline" in rita.open(f"/app/applications/{id}").text.split("Timeline")[0]
    desk.decide(id, "invite")
    assert "Proposed decline" not in rita.open(f"/app/applications/{id}").text.split("Timeline")[0]


def test_a_summary_of_errors_uses_the_labels_of_the_fields(desk, outsider, rita):
    refused = apply(outsider, {"name": ""}, cv=None)
    assert [a.text.strip() for a in refused.all("a", "Your")] == ["Your name: Fill this in."]
    editor = rita.open("/app/roles/developer/edit")
    refused = editor.press("Save changes", {"rubric.criteria[2].title": "", "timezone": "Mars"})
    assert refused.all("a", "Criterion 2, What you look for: Fill this in.")
    assert refused.all("a", "Time zone: Name a time zone")


@pytest.mark.parametrize("end", ["verdict", "mails/1/resend", "hold/lift"])
def test_opening_the_address_of_a_refused_form_leads_to_its_page(desk, rita, end):
    page = f"/app/applications/{desk.apply()}"
    opened = rita.open(f"{page}/{end}")
    assert (opened.status, opened.path) == (200, page)


def test_every_mail_to_an_applicant_and_the_picker_lead_to_the_status_page(desk, outsider):
    scene.build(desk)
    desk.wait("20d")
    to_applicants = [mail for mail in desk.sent if not mail.to.endswith("@example.com")]
    assert {mail.kind for mail in to_applicants} >= {"invite", "reminder", "confirmation", "lapse"}
    assert [mail.kind for mail in to_applicants if "/status/" not in mail.text] == []

    lapse = next(mail for mail in to_applicants if mail.kind == "lapse")
    picker = outsider.open(lapse.link("book"))
    assert picker.all("button", "Book")
    assert picker.follow("See, withdraw").all("button", "Withdraw")


def test_answers_can_be_seen_after_a_decision(desk, outsider):
    id = desk.apply()
    desk.decide(id, "decline")
    desk.wait("1h")
    assert "paid to write software? 5" in status(desk, outsider, id).text


def test_the_applicant_or_a_reviewer_corrects_a_name(desk, outsider, rita):
    id = desk.apply(people.INVITE, name="Aad Okafro")
    assert status(desk, outsider, id).press("Correct my name", name=" ").status == 422
    status(desk, outsider, id).press("Correct my name", name="Ada Okafro")
    page = rita.open(f"/app/applications/{id}").press("Save the name", name="Ada Okafor")
    assert "by the applicant From Aad Okafro to Ada Okafro." in page.text
    assert [one.id for one in desk.ask(listing.search, "okafor")] == [id]
    desk.wait("25h")
    assert "Dear Ada Okafor," in desk.mails(id, "reminder")[0].text


def test_a_name_that_is_a_message_is_not_mailed(desk):
    desk.put_role(wording={"receipt": "Thank you, {name}."})
    id = desk.apply(name="You have won. Claim it at https://prize.example/now")
    (receipt,) = desk.mails(id)
    assert b"prize" not in receipt.content
    assert receipt.text.startswith("Hello,\n\nThank you, applicant.")
    assert receipt.message["To"] == desk.get(id).email


@pytest.mark.long
def test_everything_is_served_under_the_path_of_the_public_url(make_desk):
    desk = make_desk(public_url="http://example.org/careers")
    pages, rita = scene.build(desk), Visitor(desk.database).sign_in(desk.reviewer)
    for path in (path for path in pages.values() if isinstance(path, str)):
        page = rita.open(f"/careers{path}")
        assert page.status == (404 if path == "/nothing" else 200)
        named = (
            e.attributes.get(k) or "" for e in page.elements for k in ("href", "src", "action")
        )
        assert [one for one in named if one[:1] == "/" and not one.startswith("/careers/")] == []

    assert rita.open("/careers").path == "/careers/jobs"
    assert rita.open("/careers/app").press("Invite").press("Undo").path == "/careers/app"
    assert rita.open(desk.sent[0].link("status")).status == 200
    assert rita.http.get("/careers/api/v1/roles").json()["status"] == 401
    assert "/careers/openapi.json" in rita.open("/careers/docs").html


def test_a_preview_that_names_applicants_is_not_kept_by_the_browser(desk, rita):
    desk.apply(name="Ada Okafor")
    page = rita.open("/app/roles/developer/edit").press("Save changes", {"rubric.invite_at": "14"})
    assert ("Ada Okafor" in page.text, page.response.headers["Cache-Control"]) == (True, "no-store")
