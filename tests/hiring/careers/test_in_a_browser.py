"""From an empty installation to a cover letter on the card, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.hiring.careers.form import ADVERT, TERMS, drafted, logo
from tests.support import browser, model
from tests.support.browser import PHONE, press

LETTER = "Dear Harbour Studio,\n\nI have run an office of forty for six years."


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


@pytest.mark.long
def test_a_founder_publishes_an_advert_and_reads_a_cover_letter(chromium, make_site):
    site = make_site()
    site.start_worker()
    site.model.script.append(model.message(drafted()))
    desk = browser.sign_in(browser.new_tab(chromium, site.url), site.database, site.reviewer)

    desk.get_by_role("link", name="Careers page").click()
    desk.get_by_label("Name").fill("Harbour Studio")
    desk.get_by_label("Colour", exact=True).fill("#0b6b58")
    desk.get_by_label("Logo").set_input_files(file("logo.png", logo()))
    press(desk, "Save")

    desk.goto("/app/new-role")
    desk.get_by_label("Description").fill(ADVERT)
    desk.get_by_role("button", name="Draft from the advert").click()
    expect(desk.get_by_text("From the advert: The right to work in the UK")).to_be_visible()
    assert "[9] - The right to work in the UK" in site.model.requests[0]["messages"][0]["content"]
    assert browser.accessibility_findings(desk) == []
    for question, kind in (("Cover letter", "Long text"), ("A reference", "A file")):
        press(desk, "Add a question")
        desk.get_by_label("What you ask").last.fill(question)
        desk.get_by_label("Kind of answer").last.select_option(label=kind)
    press(desk, "Preview the advert")
    expect(desk.get_by_role("heading", name="What you need")).to_be_visible()
    assert browser.accessibility_findings(desk) == []
    press(desk, "Back to editing")
    press(desk, "Create the role")
    expect(desk.get_by_text("The role is open, and on the job list.")).to_be_visible()

    phone = browser.new_tab(chromium, site.url, PHONE, color_scheme="dark")
    phone.goto("/jobs?source=poster")
    phone.get_by_role("link", name="Office manager").tap()
    expect(phone.locator("header img")).to_have_js_property("naturalWidth", 96)
    send = phone.get_by_role("button", name="Send my application")
    expect(send).to_have_css("background-color", "rgb(11, 107, 88)")
    assert browser.accessibility_findings(phone) == [] and not browser.scrolls_sideways(phone)
    phone.get_by_label("Your name").fill("Ada Okafor")
    phone.get_by_label("Email address").fill("ada@example.org")
    phone.get_by_label("How many years?").fill("6")
    phone.get_by_label("Yes").check()
    phone.get_by_label("Cover letter").fill(LETTER)
    cv = b"Experience\nOffice manager at Quay Ltd for six years.\n"
    cv += b"Skill running_an_office is at level 5\nSkill suppliers_and_budgets is at level 3"
    phone.get_by_label("Your CV").set_input_files(file("cv.txt", cv))
    phone.get_by_label("A reference").set_input_files(file("reference.txt", b"She is superb."))
    press(phone, "Send my application")

    (applied,) = site.everyone("office-manager")
    assert (site.at(applied["id"], "review")["total"], applied["source"]) == (8, "poster")
    desk.goto("/app")
    assert desk.locator(".verdict-card dd").first.inner_text() == LETTER
    with desk.expect_download() as download:
        desk.get_by_role("link", name="Download reference.txt").click()
    assert download.value.path().read_bytes() == b"She is superb."
    assert "forty" not in str(site.model.requests)
    assert desk.complaints == phone.complaints == []

    for path in ("/jobs/office-manager", "/jobs.json"):
        read = site.command("seek", "read", site.url + path, "--json")
        (posting,) = json.loads(read.stdout)["items"]
        assert (posting["title"], posting["locations"]) == ("Office manager", ["Bristol, GB"])
        assert (posting["workplace"], posting["pay"]) == ("hybrid", TERMS["pay"])


@pytest.mark.long
def test_the_snippet_lists_the_roles_on_another_site_as_text(chromium, served, tmp_path):
    served.put_role(title="<img src=x> Cook", **TERMS)
    url = served.database.settings.public_url
    (tmp_path / "own.html").write_text(f'<p>Join us</p><script src="{url}/jobs.js" async></script>')
    tab = browser.new_tab(chromium, url)
    tab.goto((tmp_path / "own.html").as_uri())
    link = tab.get_by_role("link", name="<img src=x> Cook")
    expect(link).to_have_attribute("href", f"{url}/jobs/developer?source=website")
    expect(tab.locator(".shortlist-roles small")).to_contain_text("Hybrid · £34,000")
