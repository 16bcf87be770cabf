"""An action reaches only the person and the time that its author chose, in a real browser."""

import pytest
from playwright.sync_api import expect

from shortlist.hiring.intake import amendments
from shortlist.hiring.interviews import bookings
from shortlist.hiring.review import interventions
from tests.hiring.pages import scene
from tests.hiring.pages.tour import attach_cv
from tests.support import people
from tests.support.browser import PHONE, new_tab, press, sign_in

pytestmark = pytest.mark.long


def visitor(chromium, served, **options):
    return new_tab(chromium, served.database.settings.public_url, PHONE, **options)


def reviewer(chromium, served, **options):
    return sign_in(visitor(chromium, served, **options), served.database, served.reviewer)


def in_turn(served, total, count):
    ids = []
    for number in range(count):
        ids.append(served.apply(total, name=f"Person {'ABCDEFGH'[number]}"))
        served.outage("1m")
    return ids


def stages(served, ids):
    return [served.get(id).stage for id in ids]


def tap_twice(tab, button):
    """The second tap lands where the first did, on the page that the first led to."""
    tab.evaluate("document.getAnimations().forEach(a => a.finish())")
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with tab.expect_navigation():
        tab.touchscreen.tap(*spot)
    # Stopping the page's clock here keeps a slow machine from making the second tap a late one.
    tab.evaluate("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 500; })")
    under = "([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent"
    assert tab.evaluate(under, spot) is None
    tab.touchscreen.tap(*spot)
    tab.evaluate("document.getAnimations().forEach(a => a.finish())")
    return tab.evaluate(under, spot)


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_a_tick_stays_with_its_person_after_back(chromium, served, scripts):
    ids = in_turn(served, people.DECLINE, 6)
    tab = reviewer(chromium, served, java_script_enabled=scripts)
    tab.goto("/app/declines")
    for letter in "ABDF":
        tab.get_by_label(f"Person {letter}").check()
    tab.get_by_role("link", name="Open Person A").click()
    press(tab, "Invite")
    tab.go_back()
    tab.go_back()
    press(tab, "Decline 3" if scripts else "Decline")

    declining, review = "declining", "review"
    assert stages(served, ids) == ["inviting", declining, review, declining, review, declining]
    expect(tab.get_by_label("Person C")).not_to_be_checked()
    expect(tab.get_by_label("Person E")).not_to_be_checked()
    press(tab, "Undo all 3")
    assert stages(served, ids) == ["inviting", *[review] * 5]


def test_tick_all_ticks_every_proposed_decline_and_a_reload_forgets_it(chromium, served):
    in_turn(served, people.DECLINE, 3)
    tab = reviewer(chromium, served)
    tab.goto("/app/declines")
    expect(tab.locator("[data-ticked]")).to_have_text("0")
    tab.get_by_label("Tick all").check()
    tab.get_by_label("Person B").uncheck()
    expect(tab.locator("[data-ticked]")).to_have_text("2")
    tab.reload()
    expect(tab.locator("[data-ticked]")).to_have_text("0")


def test_a_reload_of_the_fill_page_ticks_nobody_again(chromium, served):
    in_turn(served, people.REVIEW, 2)
    tab = reviewer(chromium, served)
    tab.goto("/app/roles/developer/fill")
    tab.get_by_label("Person B").uncheck()
    tab.reload()
    expect(tab.locator("[data-ticked]")).to_have_text("1")
    expect(tab.get_by_label("Person B")).not_to_be_checked()


def test_a_second_tap_or_key_does_not_decide_the_next_card(chromium, served):
    ids = in_turn(served, people.REVIEW, 3)
    tab = reviewer(chromium, served)
    under_the_finger = tap_twice(tab, tab.get_by_role("button", name="Decline"))
    assert "Decline" in under_the_finger
    assert stages(served, ids) == ["declining", "review", "review"]

    with tab.expect_navigation():
        tab.keyboard.press("d")
    tab.evaluate("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 500; })")
    tab.keyboard.press("d")
    press(tab, "Undo")
    assert stages(served, ids) == ["declining", "review", "review"]


def test_back_to_a_card_that_was_decided_shows_nobody_else(chromium, served):
    first, _ = in_turn(served, people.REVIEW, 2)
    tab = reviewer(chromium, served)
    tab.goto(f"/app?at={first}")
    press(tab, "Invite")
    tab.go_back()
    expect(tab.get_by_text("Person A is no longer waiting")).to_be_visible()
    expect(tab.get_by_role("button", name="Decline")).to_have_count(0)


def test_a_saved_note_offers_no_undo_of_a_verdict(chromium, served):
    id = served.apply()
    served.decide(id, "hire")
    tab = reviewer(chromium, served)
    tab.goto(f"/app/applications/{id}")
    tab.get_by_text("Add a note").click()
    tab.get_by_label("Note").fill("Starts in March.")
    press(tab, "Save the note")
    expect(tab.get_by_role("status")).to_contain_text("Your note is saved.")
    expect(tab.get_by_role("status").get_by_role("button")).to_have_count(0)
    expect(tab.get_by_text("Rita Reviewer chose to hire")).to_be_visible()


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_back_in_the_picker_restores_no_zone_and_no_slot(chromium, served, scripts):
    link = scene.link(served, "book", served.apply(people.INVITE))
    tab = visitor(chromium, served, java_script_enabled=scripts)
    tab.goto(f"{link}?tz=Europe/London")
    tab.get_by_label("Times are in").select_option("Asia/Kolkata")
    expect(tab.get_by_text("Press Change")).to_be_visible(visible=scripts)
    press(tab, "Change")
    tab.go_back()
    expect(tab.get_by_label("Times are in")).to_have_value("Europe/London")
    expect(tab.locator(".slots label").first).to_have_text("10:00")

    tab.get_by_role("radio").nth(2).check()
    press(tab, "Book")
    tab.go_back()
    expect(tab.get_by_role("heading", name="Move it")).to_be_visible()
    expect(tab.locator("[type=radio]:checked")).to_have_count(0)


def test_a_picker_left_open_changes_only_the_booking_that_it_shows(chromium, served):
    id = scene.booked(served)
    tab, other = visitor(chromium, served), visitor(chromium, served)
    for one in (tab, other):
        one.goto(scene.link(served, "book", id))
    served.do(bookings.book_by_hand, id, moved_to := scene.first_slot(served), by="Rita")

    tab.get_by_text("Cancel this time").click()
    press(tab, "Cancel it")
    other.locator("details[name=day] summary").last.click()
    other.get_by_role("radio").last.check()
    press(other, "Move to")

    for one in (tab, other):
        expect(one.get_by_role("alert")).to_contain_text("changed since you opened")
    assert served.get(id).booking.start == moved_to


def test_back_on_the_status_page_brings_no_older_answer(chromium, served):
    id = served.apply()
    tab = visitor(chromium, served)
    tab.goto(scene.link(served, "status", id))
    for years in ("7", "9"):
        tab.get_by_text("Correct your answers").click()
        tab.get_by_label("How many years").fill(years)
        press(tab, "Save my changes")
    tab.go_back()
    tab.go_back()
    tab.get_by_text("Correct your answers").click()
    expect(tab.get_by_label("How many years")).to_have_value("9")
    attach_cv(tab, people.INVITE)
    press(tab, "Save my changes")
    assert served.get(id).answers["years"] == 9


def test_back_on_an_application_brings_no_older_address_or_answer(chromium, served):
    id = served.apply()
    tab = reviewer(chromium, served)
    tab.goto(f"/app/applications/{id}")
    tab.get_by_text("Correct the answers").click()
    tab.get_by_label("How many years").fill("7")
    press(tab, "Save and screen again")
    served.do(amendments.amend, id, answers={"years": 9})
    served.do(interventions.add_note, id, "Rang.", by="Sam")
    tab.go_back()
    expect(tab.get_by_label("How many years")).to_have_value("9")


def test_with_large_text_no_step_of_the_status_page_breaks_in_mid_word(chromium, served):
    tab = visitor(chromium, served)
    tab.goto(scene.link(served, "status", served.apply()))
    tab.evaluate("document.documentElement.style.fontSize = '200%'")
    lines = """steps => steps.map((step) => {
        const range = document.createRange();
        range.selectNodeContents(step);
        return range.getClientRects().length;
    })"""
    assert tab.locator(".steps li").evaluate_all(lines) == [1, 1, 1, 1]


def test_a_second_tap_after_a_link_or_a_batch_changes_nothing(chromium, served):
    ids = in_turn(served, people.DECLINE, 2)
    tab = reviewer(chromium, served)
    for path, target in (
        (f"/app/applications/{ids[0]}", ".bar button"),
        ("/app/roles/developer/fill", ".bar button"),
        ("/app/declines", ".ticks li label"),
    ):
        tab.goto(path)
        tab.evaluate("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 500; })")
        box = tab.locator(target).last.bounding_box()
        tab.touchscreen.tap(box["x"] + 10, box["y"] + box["height"] / 2)
    expect(tab.locator("[data-ticked]")).to_have_text("0")
    assert stages(served, ids) == ["review", "review"]


def test_back_to_a_refused_form_shows_its_page(chromium, served):
    id = served.apply()
    tab = reviewer(chromium, served)
    served.decide(id, "invite")
    press(tab, "Decline")
    tab.goto("/app/roles")
    tab.go_back()
    expect(tab.get_by_text("Rita Reviewer chose to invite")).to_be_visible()
