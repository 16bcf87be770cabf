"""Every page, with markup in all that a person can type."""

import pytest

from tests.hiring.pages import scene
from tests.hiring.pages.tour import tour
from tests.support import browser
from tests.support.browser import DESK, PHONE

pytestmark = pytest.mark.long

MARKUP = """"'></script></textarea></title><img src=x class=planted onerror=alert(1)>"""
SCREENS = {"dark": PHONE, "light": DESK}


def test_every_page_is_accessible_fits_its_screen_and_keeps_markup_as_text(chromium, served):
    pages, url = scene.build(served, MARKUP), served.database.settings.public_url
    tab = browser.new_tab(chromium, url, PHONE)
    fetched, faults, showing_markup = set(), {}, []
    tab.on("request", lambda request: fetched.add(request.url))
    browser.sign_in(tab, served.database, served.reviewer)
    for name in tour(tab, pages, MARKUP):
        found = []
        for colours, screen in SCREENS.items():
            tab.set_viewport_size(screen["viewport"])
            tab.emulate_media(color_scheme=colours)
            found += [(colours, one) for one in browser.accessibility_findings(tab)]
            found += [(colours, "scrolls sideways")] * browser.scrolls_sideways(tab)
        found += ["markup became an element"] * tab.locator(".planted").count()
        found += ["failed"] * ("went wrong" in tab.title())
        faults |= {name: found} if found else {}
        showing_markup += [name] * (MARKUP in tab.locator("body").text_content())
    assert faults == {}
    assert tab.complaints == []
    assert len(showing_markup) > 20
    assert all(address.startswith(url) for address in fetched)


def test_markup_stays_text_in_every_mail(desk):
    scene.build(desk, MARKUP)
    desk.wait("20d")
    kinds = {mail.kind for mail in desk.sent if MARKUP in mail.text}
    assert kinds >= {"receipt", "invite", "reminder", "lapse", "decline", "delay", "expiry"}
    assert kinds >= {"confirmation", "interview"}
    assert not [mail.kind for mail in desk.sent if "<img src=x" in mail.html]
