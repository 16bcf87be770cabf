"""What a new role starts from, and going Back from a save."""

import pytest
from playwright.sync_api import expect

from shortlist.hiring.applications import rows
from shortlist.hiring.reports.role import roles
from shortlist.hiring.scoring.request import Request
from tests.support.browser import new_tab, press, sign_in

NEW, EDIT = "/app/new-role", "/app/roles/developer/edit"
ADVERT = {"title": "Bookkeeper", "employer": "Harbour Studio"}
FIRST_TITLE = "rubric.criteria[1].title"


def file(desk, slug="developer"):
    return desk.ask(rows.role, slug).file


@pytest.fixture
def tab(chromium, served):
    tab = new_tab(chromium, served.database.settings.public_url)
    return sign_in(tab, served.database, served.reviewer)


def test_a_new_role_tells_the_model_only_what_was_typed(desk, rita):
    typed = {FIRST_TITLE: "Bookkeeping", "rubric.invite_at": "4", "rubric.review_at": "2"}

    rita.open(NEW).press("Create the role", ADVERT | typed)

    made = file(desk, "bookkeeper")
    assert Request(made.rubric.criteria, []).prompt.system.endswith(
        "criteria:\n\nbookkeeping: Bookkeeping"
    )
    assert (made.rules, made.rubric.criteria[0].keywords) == ([], [])


@pytest.mark.parametrize("template", ["Start from the example", "Copy Developer"])
def test_a_template_s_key_does_not_outlive_its_title_or_question(desk, rita, template):
    typed = {FIRST_TITLE: "Bookkeeping", "rules[2].question": "Years in accounts?"}

    rita.open(NEW).follow(template).press("Create the role", ADVERT | typed)

    made = file(desk, "bookkeeper")
    assert made.rubric.criteria[0].key == "bookkeeping"
    assert [rule.key for rule in made.rules[:2]] == ["right_to_work", "years_in_accounts"]


@pytest.mark.parametrize(("title", "key"), [("Ledgers", "ledgers"), ("Modern Python", "python")])
def test_a_retitled_criterion_keeps_its_key_only_if_that_still_fits(desk, rita, title, key):
    rita.open(EDIT).press("Save changes", {FIRST_TITLE: title}).press("Save")

    assert [c.key for c in file(desk).rubric.criteria][:4] == [key, "web", "data", "delivery"]


def test_a_template_s_levels_are_in_sight(tab):
    tab.goto(f"{NEW}?example=yes")

    expect(tab.get_by_label("Level 5").first).to_have_value("Ran Python services in production")
    expect(tab.locator(".levels input:visible")).to_have_count(30)


def test_back_from_a_save_shows_the_preview_and_the_editor_and_neither_conflicts(served, tab):
    served.apply()
    tab.goto(EDIT)
    press(tab, "Add a rule")
    tab.get_by_label("Question", exact=True).last.fill("Can you work in Leeds?")
    tab.get_by_label("Invite from").fill("99")
    press(tab, "Save changes")
    tab.get_by_label("Invite from").fill("16")
    press(tab, "Save changes")
    press(tab, "Save and screen")
    saved = file(served)

    tab.go_back()
    expect(tab.get_by_role("heading", name="Check before you save")).to_be_visible()
    press(tab, "Save and screen")
    expect(tab.get_by_text("Nothing differed")).to_be_visible()
    assert file(served) == saved

    tab.go_back()
    tab.go_back()
    expect(tab.get_by_label("Invite from")).to_have_value("16")
    tab.get_by_label("Location").fill("Leeds")
    press(tab, "Save changes")
    expect(tab.get_by_text("Saved.")).to_be_visible()
    assert file(served) == saved.model_copy(update={"location": "Leeds"})


def test_back_from_creating_a_role_and_saving_again_makes_no_second(served, tab):
    tab.goto(f"{NEW}?example=yes")
    press(tab, "Remove rule 1")
    tab.get_by_label("Title", exact=True).fill("Bookkeeper")
    tab.get_by_label("Employer").fill("Harbour Studio")
    press(tab, "Create the role")

    tab.go_back()
    press(tab, "Create the role")

    expect(tab.get_by_text("No second one was made")).to_be_visible()
    assert [role.slug for role in served.ask(roles)] == ["bookkeeper", "developer"]


def test_one_s_own_save_does_not_excuse_a_change_from_another_tab(desk, rita):
    first, second = rita.open(EDIT), rita.open(EDIT)
    first.press("Save changes", location="York")
    assert second.press("Save changes", location="Hull").status == 409

    desk.put_role(location="Bath")
    warned = first.press("Save changes", location="Leeds")
    assert (warned.status, file(desk).location) == (409, "Bath")
    warned.press("Save changes")
    assert file(desk).location == "Leeds"


def test_a_warning_names_the_fields_as_the_editor_labels_them(desk, rita):
    typed = {"timing.undo_window": "2", "timing.undo_window.unit": "d"}

    page = rita.open(EDIT).press("Save changes", typed)

    assert "“A verdict can be undone for” is over half of “Everyone hears within”" in page.text


def test_a_new_role_works_from_monday_to_friday_and_its_template_names_no_country(desk, rita):
    page = rita.open("/app/new-role").press("Use the template", template="developer")
    page.press("Create the role", title="Entwickler", employer="Hafen", timezone="Europe/Berlin")

    made = desk.ask(rows.role, "entwickler").file
    assert made.working_days == ["mon", "tue", "wed", "thu", "fri"]
    asked = " ".join(one.question for one in (*made.rules, *made.questions))
    assert "May you work" in asked and "UK" not in asked and "pounds" not in asked
