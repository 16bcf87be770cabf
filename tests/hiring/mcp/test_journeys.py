"""From an assistant's search to the mail, on real parts and with no model."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from shortlist.engine import tokens
from tests.support import browser
from tests.support.mcp_client import over_http, over_stdio
from tests.support.site import clean_environment

pytestmark = pytest.mark.long


@pytest.mark.parametrize("transport", [pytest.param("http", marks=pytest.mark.ci), "stdio"])
def test_an_invite_goes_only_after_confirm_in_a_browser(make_site, chromium, transport):
    site = make_site(anthropic_api_key=None)
    site.put_role()
    site.start_worker()
    names = ["Zelda Quill", "Yusuf Marlowe"]
    ids = [site.apply(name=name, email=f"{name.split()[0]}@example.org") for name in names]
    for id in ids:
        site.at(id, "review")
    with site.database.write() as tx:
        token = tokens.make(tx, site.reviewer.id, "Assistant", read_only=False, assistant=True)

    with over_http(site.url, token) if transport == "http" else over_stdio(site, "mcp") as client:
        client.tools()
        ref = client.use("search", order="newest")["list"][1]["ref"]
        assert client.use("open", ref=ref)["stage"] == "review"
        link = client.use("propose_verdict", ref=ref, decision="invite")["confirm_at"]
    assert not re.search("(?i)zelda|quill|yusuf|marlowe|@|[0-9a-f]{20}", client.received)

    tab = browser.sign_in(browser.new_tab(chromium, site.url), site.database, site.reviewer)
    tab.goto(link)
    expect(tab.get_by_role("heading", name="Invite Zelda Quill?")).to_be_visible()
    assert (site.get(ids[0])["stage"], site.kinds(ids[0])) == ("review", ["receipt"])
    assert browser.accessibility_findings(tab) == []
    browser.press(tab, "Confirm invite")
    assert site.mail(ids[0], "invite")
    assert (site.get(ids[1])["stage"], tab.complaints) == ("review", [])


def test_the_command_says_where_it_looked_for_the_database(make_site, tmp_path):
    site = make_site()
    site._chosen["data_dir"] = tmp_path / "elsewhere"
    done = site.command("mcp")

    assert (done.returncode, done.stdout) == (1, "")
    assert f"no database in {tmp_path / 'elsewhere'}" in done.stderr


def test_a_features_library_is_not_loaded_by_a_server_that_does_not_use_it():
    loads = (
        "import sys, api.app, api.seeking.app, cli.running, server.worker.hiring;"
        "api.app.create_app(None);"
        "print({'mcp', 'standardwebhooks', 'icalendar'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", loads], env=clean_environment(), capture_output=True
    )
    assert done.stdout == b"set()\n", done.stderr
