"""Both providers down at once, on a real Temporal, with nobody acting."""

import os
from collections import Counter
from datetime import UTC, datetime

import pytest

from shortlist.engine.faults import Provider
from tests.support import people
from tests.support.model import error
from tests.support.site import ok
from tests.support.waiting import until

pytestmark = pytest.mark.long

# The default outlasts the model's tries. Mail's last for 1,100 seconds.
SECONDS_DOWN = int(os.environ.get("SECONDS_DOWN", 45))


def providers(site):
    with site.database.read() as tx:
        return [tx.get_one(Provider, name) for name in ("model", "mail")]


def test_thirty_applicants_hear_once_when_both_providers_return(site, caplog):
    usual, refused = site.model.answer, []
    site.model.answer = error(529)
    site.mailbox.on_mail = lambda _: refused.append(1) or "421 4.3.2 Closing"
    ids = [site.apply(people.INVITE) for _ in range(30)]

    def have_been_down_long_enough():
        since = [one.down_since for one in providers(site) if one.owes_waking]
        return len(since) == 2 and (datetime.now(UTC) - max(since)).seconds >= SECONDS_DOWN

    until(have_been_down_long_enough, SECONDS_DOWN + 60)
    calls, sends = len(site.model.requests), len(refused)
    site.model.answer, site.mailbox.on_mail = usual, lambda _: None
    until(lambda: len(site.mailbox.of(kind="invite")) == 30, 120)

    # Those in flight at the start, six quick probes, and then one a minute.
    assert calls <= 4 + 6 + SECONDS_DOWN // 60 and sends <= 8 + 6 + SECONDS_DOWN // 60
    assert Counter(tuple(site.kinds(id)) for id in ids) == {("receipt", "invite"): 30}
    assert (caplog.text.count("is failing"), caplog.text.count("is back")) == (2, 2)
    assert ok(site.api.get("/attention")) == []
    assert not any(one.owes_waking for one in providers(site))


@pytest.mark.both_engines
def test_a_refusal_that_nobody_foresaw_is_an_outage_and_those_first_blamed_are_put_back(site):
    site.mailbox.on_data = lambda _: "554 5.7.0 Something new"
    blamed = [site.at(site.apply(), "review")["id"] for _ in range(2)]
    assert ok(site.api.get("/status"))["failed_mail"] == 2

    third = site.apply()
    until(lambda: ok(site.api.get("/status"))["awaiting_send"] == 3)
    site.mailbox.on_data = lambda _: None

    for id in [*blamed, third]:
        site.mail(id, "receipt")
    assert len(site.mailbox.received) == 3 and ok(site.api.get("/attention")) == []
    assert "probe" not in site.api.get(f"/applications/{third}/timeline").text


def test_a_used_up_quota_shows_on_every_monitor_with_its_code(site):
    site.mailbox.on_data = lambda _: "550 5.4.5 Daily user sending limit exceeded."
    id = site.apply()

    until(lambda: site.outsider.get("/readyz?work=true").status_code == 503 and faults(site))

    assert "550 5.4.5" in site.command("status").stdout
    assert "shortlist_faults 1.0" in site.api.get(f"{site.url}/metrics").text
    site.mailbox.on_data = lambda _: None
    assert "Resumed 1 application." in site.command("resume").stdout
    site.mail(id, "receipt")
    until(lambda: site.outsider.get("/readyz?work=true").status_code == 200)


def faults(site):
    return ok(site.api.get("/status"))["faults"]


def test_the_command_retries_everything_that_gave_up(site):
    site.mailbox.on_rcpt = lambda _: "550 5.1.1 No"
    ids = [site.at(site.apply(), "review")["id"] for _ in range(3)]
    site.mailbox.on_rcpt = lambda _: None

    assert site.command("retry").returncode == 1
    assert site.command("retry", "--all").stdout == "Queued 0 scores and 3 mails again.\n"

    for id in ids:
        site.mail(id, "receipt")
