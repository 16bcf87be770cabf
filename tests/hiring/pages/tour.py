"""Takes a browser to every page, also those that only a form leads to."""

from contextlib import closing, contextmanager

from cli import running
from tests.support import browser, people
from tests.support.desk import Desk
from tests.support.site import _start, _stop, serve


@contextmanager
def served_desk(folder, **settings):
    listener = running.listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with closing(Desk(folder, public_url=url, **settings)) as desk:
        serving = _start(serve(desk.database, listener))
        yield desk
        _stop(serving)


def tour(tab, pages, mark=""):
    """Yields the name of each page while the tab shows it."""
    for name, path in pages.items():
        tab.goto(path() if callable(path) else path)
        yield name

    tab.goto(pages["edit"])
    tab.get_by_label("Invite from").fill("99")
    browser.press(tab, "Save changes")
    yield "edit_refused"
    tab.get_by_label("Invite from").fill("16")
    browser.press(tab, "Save changes")
    yield "preview"

    tab.goto(pages["job"])
    tab.get_by_label("Your name").fill(f"Ada Okafor{mark}")
    tab.get_by_label("Email address").fill("ada@example.org")
    tab.get_by_label("Yes").check()
    for question, answer in (("years", "a few"), ("salary", "£55,000"), ("city", f"York{mark}")):
        tab.locator(f"[name='answers.{question}']").fill(answer)
    attach_cv(tab)
    browser.press(tab, "Send my application")
    yield "job_refused"
    tab.get_by_label("How many years").fill("4")
    attach_cv(tab)
    browser.press(tab, "Send my application")
    yield "applied"


def attach_cv(tab, total=people.REVIEW):
    file = {"name": "cv.txt", "mimeType": "text/plain", "buffer": people.cv(total)}
    tab.locator("[type=file]").set_input_files(file)
