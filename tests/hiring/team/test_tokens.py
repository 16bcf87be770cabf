"""Named tokens: read-only ones change nothing, and each is revoked by itself."""

import json
import re
import zipfile
from io import BytesIO

import pytest

from shortlist import backups
from shortlist.engine import reviewers, tokens
from shortlist.hiring.team import members
from tests.hiring.team.conftest import Colleague
from tests.hiring.team.test_every_route import busy, closed_routes, everything_stored, filled
from tests.support import people


def made_on_the_page(visitor, name, **more):
    page = visitor.open("/app/reviewers").press("Make the token", token_name=name, **more)
    return re.search(r"sl_\S+", page.text)[0]


def send(visitor, token, path="/api/v1/queue", method="GET", **how):
    return visitor.http.request(method, path, headers={"Authorization": f"Bearer {token}"}, **how)


def test_a_read_only_token_reads_every_route_and_changes_nothing(desk, rita):
    own = busy(desk, "developer")
    token, before = made_on_the_page(rita, "Prometheus"), everything_stored(desk)
    routes = [route for route in closed_routes() if not route[1].startswith("/app")]

    assert len(routes) > 50
    for method, template in routes:
        answer = send(rita, token, filled(template, *own), method)
        # Every message of MCP is a POST, so there it is each tool that refuses.
        writes = method != "GET" and template != "/mcp"
        assert (answer.status_code == 403) == writes, (method, template)
    assert everything_stored(desk) == before
    assert "shortlist_faults" in send(rita, token, "/metrics").text


def test_a_read_only_token_is_not_shown_the_links_with_which_an_applicant_acts(desk, rita):
    id = desk.apply(people.INVITE)
    reads, writes = made_on_the_page(rita, "A"), made_on_the_page(rita, "B", may_write="yes")

    def links(token):
        export = send(rita, token, f"/api/v1/applications/{id}/export").content
        timeline = send(rita, token, f"/api/v1/applications/{id}/timeline").text
        texts = timeline, zipfile.ZipFile(BytesIO(export)).read("data.json").decode()
        return [bool(re.search(r"/(book|status)/\w", text)) for text in texts]

    assert (links(reads), links(writes)) == ([False, False], [True, True])


@pytest.mark.both_engines
def test_revoking_one_leaves_the_others_and_the_session(desk, rita):
    first, second = made_on_the_page(rita, "Old"), made_on_the_page(rita, "New")
    page = rita.open("/app/reviewers")
    assert first not in page.html
    assert first not in repr(everything_stored(desk))

    assert "“Old” no longer works" in page.press("Revoke", nth=1).text
    assert [send(rita, token).status_code for token in (first, second)] == [401, 200]

    again = made_on_the_page(rita, "Old")
    assert "revoked already" in page.press("Revoke", nth=1).text
    rita.open("/app/reviewers").press("Replace the token")
    assert [send(rita, token).status_code for token in (again, second)] == [200, 200]


def test_a_name_is_needed_and_is_used_once(desk, rita):
    made_on_the_page(rita, "Prometheus")
    page = rita.open("/app/reviewers")

    assert "already" in page.press("Make the token", token_name=" Prometheus ").text
    assert page.press("Make the token", token_name=" ").status == 422
    assert len(desk.ask(tokens.of, desk.reviewer.id)) == 1


def test_a_token_has_its_holders_rights_and_ends_when_they_leave(desk, rita):
    kim = Colleague(desk, "Kim", "reviewer", "developer")
    token = made_on_the_page(kim, "Script", may_write="yes")
    made_on_the_page(rita, "Metrics")
    [ritas] = desk.ask(tokens.of, desk.reviewer.id)

    assert send(kim, token, "/metrics").status_code == 403
    assert "Metrics" not in kim.open("/app/reviewers").text
    assert kim.send("POST", "/app/reviewers/tokens/revoke", token=ritas.id).status_code == 403
    assert "Script" in rita.open("/app/reviewers").text

    desk.do(reviewers.remove, kim.email)
    desk.do(members.add, "Kim", kim.email)
    assert send(kim, token).status_code == 401


@pytest.mark.long
@pytest.mark.both_engines
def test_a_restore_brings_back_no_token_that_was_revoked_or_replaced_since(make_site):
    site = make_site()
    with site.database.write() as tx:
        kept, leaked = (tokens.make(tx, site.reviewer.id, name, read_only=False) for name in "AB")
        kim, kims = members.add(tx, "Kim", "kim@example.com")
    backups.take(site.database, file := site.folder / "copy.db")
    with site.database.write() as tx:
        tx.delete(tokens.named(tx, site.reviewer.id, "B"))
        reviewers.remove(tx, kim.email)

    assert "Left revoked: 2 tokens" in site.command("restore", file, "--yes").stdout
    with site.database.read() as tx:
        works = [bool(reviewers.by_token(tx, token)) for token in (kept, leaked, kims)]
    assert (works, site.api.get("/status").status_code) == ([True, False, False], 200)


@pytest.mark.long
def test_the_command_makes_lists_and_revokes(make_site):
    site = make_site()

    def token(*options):
        return site.command("reviewer", "token", site.reviewer.email, *options)

    made = json.loads(token("--name", "Prometheus", "--read-only", "--json").stdout)
    as_it = {"Authorization": f"Bearer {made['token']}"}
    assert site.api.post("/resume", headers=as_it).status_code == 403
    assert re.search(r"Prometheus\s+yes", token("--list").stdout)
    assert "--name" in token("--read-only").stderr
    assert token("--revoke", "Prometheus").returncode == 0
    assert site.api.get("/status", headers=as_it).status_code == 401
    assert site.api.get("/status").status_code == 200
    assistants = token("--name", "Assistant", "--assistant").stdout.split()[-1]
    refused = site.api.get("/status", headers={"Authorization": f"Bearer {assistants}"})
    assert refused.status_code == 403 and "only /mcp" in refused.text
