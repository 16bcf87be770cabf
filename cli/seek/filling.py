"""Implements `seek fill`, which needs the `fill` extra and a screen."""

import shutil
from contextlib import suppress
from importlib.util import find_spec

import typer

from cli.output import say
from cli.seek import running
from shortlist.engine.errors import Refused
from shortlist.seeking.forms.handing_over import HandOver, hand_over
from shortlist.seeking.pursuits import tracking, views
from shortlist.seeking.search.tables import Stage

_INSTALL = (
    "Install Shortlist with its `fill` extra, as `pip install '.[fill]'` does in its folder. "
    "If you have no Chromium, then run `playwright install chromium`."
)


def fill(id: str) -> None:
    """Open an approved posting's form in a browser, and fill what matches. You press Submit."""
    if find_spec("playwright") is None:
        raise Refused(f"This needs Playwright. {_INSTALL}")
    with running.database() as database:

        def is_checked() -> bool:
            with database.read() as tx:
                card = views.card(tx, id)
            return card.stage is not Stage.APPROVED or not (
                card.pursuit and card.pursuit.is_by_hand
            )

        running.wait_until(database, is_checked)
        with database.read() as tx:
            given = hand_over(tx, id)
        if not given.may_have_it(given.packet.apply.to):
            raise Refused("The form's address cannot be found, or is a private one.")
        if _user_submits(given):
            with database.write() as tx:
                tracking.mark(tx, id, Stage.SUBMITTED, given.revision)
            say("Recorded as submitted.")
        else:
            say(f"Nothing was recorded. If you do send it: shortlist seek mark {id} submitted")


def _user_submits(given: HandOver) -> bool:
    from playwright.sync_api import Error, sync_playwright

    from shortlist.seeking.forms.filling import Filler

    with sync_playwright() as playwright:
        try:
            program = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=program, headless=False)
        except Error:
            raise Refused(f"Chromium could not be opened. It needs a screen. {_INSTALL}") from None
        page = browser.new_page(no_viewport=True)
        try:
            page.goto(given.packet.apply.to)
            outcome = Filler(given.packet, given.files, given.saved, given.may_have_it).fill(page)
        except Error:
            raise Refused("The form did not load, or its window was closed.") from None
        if outcome is None:
            say("No form was found on that page, so nothing was filled.")
        else:
            say(f"Filled: {'; '.join(outcome.filled) or 'nothing'}.")
            say("".join(["Left for you:", *(f"\n  {one}" for one in outcome.left or ["nothing"])]))
        say("Check every field, and press Submit yourself. Then close the window.")
        with suppress(Error):
            page.wait_for_event("close", timeout=0)
    with suppress(typer.Abort):
        return typer.confirm("Did the employer's site say that it has your application?")
    return False
