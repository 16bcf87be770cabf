"""A real Chromium."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

from tests.support.visitor import sign_in_link

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESK = {"viewport": {"width": 1280, "height": 860}}
PATIENCE_MS = 60_000
# Pages are drawn in software, and by as few processes as will do.
_THRIFTY = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    """The system's headless shell, or else the one that `playwright install` fetches.

    It is Chromium without the window around the page, which costs more than most pages do.
    """
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=program, args=_THRIFTY)
        yield browser
        browser.close()


def new_tab(browser, url, size=DESK, **options):
    """In a window of its own. `tab.complaints` gathers script errors and what the CSP blocked."""
    context = browser.new_context(base_url=url, **size, **options)
    context.set_default_timeout(PATIENCE_MS)
    tab = context.new_page()
    tab.complaints = complaints = []
    tab.on("pageerror", lambda error: complaints.append(str(error)))
    tab.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda line: "Content Security" in line.text and complaints.append(line.text))
    return tab


def sign_in(tab, database, reviewer):
    tab.goto(sign_in_link(database, reviewer))
    press(tab, "Continue")
    return tab


def press(tab, name):
    """Presses a button that leads to another page, and waits for that page."""
    with tab.expect_navigation():
        tab.get_by_role("button", name=name).first.click()


def accessibility_findings(tab):
    """Loads axe once for a page, and brings back only what failed. Both are slow."""
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE_SCRIPT)
    return tab.evaluate(
        """axe.run({resultTypes: ["violations"], selectors: false}).then(({violations}) =>
            violations.map((one) => [one.id, one.impact, one.nodes[0].html]))"""
    )


def scrolls_sideways(tab):
    return tab.evaluate("document.documentElement.scrollWidth > window.innerWidth")
