"""Takes the manual's pictures from the two demos: make pictures"""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from playwright.sync_api import Browser, Page

from tests.support import browser

HERE = Path(__file__).parent
PHONE = {"viewport": {"width": 390, "height": 800}, "device_scale_factor": 1.5}


@contextmanager
def demo(*command: str) -> Iterator[dict[str, str]]:
    """Yields the addresses that the demo prints at its end, by the words before them."""
    arguments = [sys.executable, "-m", "cli", *command, "--serve", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(_until_it_stays_open(process))
            yield dict(re.findall(r"([A-Z][\w ]+): +(http\S+)", said))
        finally:
            process.terminate()


def _until_it_stays_open(process: subprocess.Popen[str]) -> Iterator[str]:
    for line in process.stdout or ():
        if line.startswith("Ctrl-C"):
            return
        yield line
    sys.exit("The demo ended early.")


def tab_at(chromium: Browser, url: str, size: dict = browser.DESK) -> Page:
    tab = browser.new_tab(chromium, urljoin(url, "/"), size)
    # The Temporal UI would otherwise look for news on the internet.
    here = ("localhost", "127.0.0.1")
    tab.route(lambda asked: urlsplit(asked).hostname not in here, lambda route: route.abort())
    tab.goto(url)
    return tab


def signed_in(chromium: Browser, link: str) -> Page:
    browser.press(tab := tab_at(chromium, link), "Continue")
    return tab


def take(tab: Page, name: str) -> None:
    tab.mouse.move(0, 0)
    tab.screenshot(path=HERE / f"{name}.png", animations="disabled")
    print(f"docs/{name}.png")


def hiring(chromium: Browser) -> None:
    with demo("demo") as links:
        take(signed_in(chromium, links["Sign in"]), "queue")
        take(tab_at(chromium, links["Apply as an applicant"] + "/developer", PHONE), "careers-page")

        booked = quote("Stage = 'booked'")
        runs = f"{links['Temporal UI']}/namespaces/default/workflows?query={booked}"
        tab = tab_at(chromium, runs, {"viewport": {"width": 1400, "height": 1100}})
        (listed := tab.get_by_role("link", name="applicant/")).first.wait_for()
        for run in [link.get_attribute("href") or "" for link in listed.all()]:
            tab.goto(run)
            tab.get_by_text("Send the confirmation").first.wait_for()
            # One of those who book has a CV that cannot be read, and so was never scored.
            if tab.get_by_text("Score the CV").count():
                break
        take(tab, "history")


def seeking(chromium: Browser) -> None:
    with demo("seek", "demo") as links:
        take(signed_in(chromium, links["Sign in"]), "morning")


if __name__ == "__main__":
    with browser.chromium() as chromium:
        hiring(chromium)
        seeking(chromium)
