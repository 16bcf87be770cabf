"""Stopping, being watched, and running on several hosts."""

import threading
from contextlib import closing
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from cli import wiring
from shortlist.engine import installation
from shortlist.engine.errors import Refused
from shortlist.engine.faults import MAIL
from shortlist.engine.health import is_working
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.applications import faults
from tests.support import people
from tests.support.mailbox import TAKE_AND_HANG_UP
from tests.support.site import statuses
from tests.support.waiting import until


def metrics(site):
    answer = site.api.get(f"{site.url}/metrics")
    samples = (s for family in text_string_to_metric_families(answer.text) for s in family.samples)
    return {
        "/".join([s.name.removeprefix("shortlist_"), *s.labels.values()]): s.value for s in samples
    }


def test_sigterm_lets_a_mail_that_is_leaving_finish(make_site):
    site = make_site(smtp_timeout="2m")
    site.put_role()
    is_leaving, may_finish = threading.Event(), threading.Event()
    site.mailbox.on_data = lambda _: (is_leaving.set(), may_finish.wait(60), None)[-1]
    worker = site.spawn_worker()
    id = site.apply()
    assert is_leaving.wait(180)

    worker.terminate()
    until(lambda: "is stopping" in site.log.read_text())
    assert statuses(site.get(id), "receipt") == ["sending"]
    may_finish.set()

    assert worker.wait(60) == 0
    assert statuses(site.get(id), "receipt") == ["sent"]
    assert site.kinds(id) == ["receipt"]


def test_metrics_show_lag_promises_unknown_mail_and_cost_to_a_reviewer_alone(make_site):
    site = make_site()
    site.put_role(timing={"answer_within": "20h"})
    id = site.apply(people.REVIEW)
    without_a_worker = metrics(site)
    assert without_a_worker["relay_lag_seconds"] > 0
    assert without_a_worker["worker_silence_seconds"] == float("inf")

    site.mailbox.on_data = lambda _: TAKE_AND_HANG_UP
    site.start_worker()
    site.at(id, "review")

    now = until(lambda: (m := metrics(site))["worker_silence_seconds"] < 600 and m)
    until(lambda: metrics(site)["relay_lag_seconds"] == 0)
    shown = ("promises_at_risk", "unknown_mail", "cost_usd", "threads/review", "threads/hired")
    assert [now[name] for name in shown] == [1, 1, 0.0099, 1, 0]
    assert site.outsider.get("/metrics").status_code == 401


@pytest.mark.postgresql
def test_readiness_says_up_or_not_and_nothing_more(make_site, postgresql):
    site = make_site()
    assert site.outsider.get("/readyz").json() == {"status": "ok"}
    no_worker = site.outsider.get("/readyz?work=true")

    with site.database.write() as tx:
        tx.connection().execute(text("UPDATE alembic_version SET version_num = 'newer'"))
    newer_schema = site.outsider.get("/readyz")
    site.database.close()
    name = site.database.url.database
    postgresql.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    no_database = site.outsider.get("/readyz")

    assert no_worker.status_code == 503
    assert no_worker.json() == newer_schema.json() == no_database.json()


@pytest.mark.postgresql
def test_a_database_that_takes_no_writes_is_not_ready(make_site, postgresql):
    site = make_site()
    name = site.database.url.database
    postgresql.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    site.database.close()

    assert site.outsider.get("/readyz").status_code == 503


def test_work_is_not_being_done_if_the_worker_is_silent_or_behind_or_anything_is_held(desk):
    def after(length, *, seen):
        desk.now += length
        if seen:
            desk.do(installation.note_round)
        return desk.ask(is_working)

    assert after(timedelta(), seen=True)
    desk.do(faults.raise_fault, MAIL, "The login was refused.")
    assert not desk.ask(is_working)
    desk.do(faults.resume, by="Rita")
    assert desk.ask(is_working)
    # Nothing here delivers the role's event.
    assert not after(timedelta(minutes=3), seen=True)
    desk.do(lambda tx: tx.connection().execute(text("DELETE FROM event")))
    assert desk.ask(is_working)
    assert not after(timedelta(minutes=4), seen=False)


@pytest.mark.postgresql
def test_a_second_host_must_be_given_the_first_hosts_secret_key(tmp_path, database_url):
    def start(host, **settings):
        chosen = Settings(data_dir=tmp_path / host, database_url=database_url, **settings)
        with wiring.database(chosen):
            return chosen

    key = start("first").signing_key

    with pytest.raises(Refused, match="Set SHORTLIST_SECRET_KEY"):
        start("second")
    start("second", secret_key=key)

    changed = Settings(database_url=database_url, secret_key="a new key")
    with closing(Database(changed)) as database, database.write() as tx:
        installation.check_key(tx, adopt=True)
    start("second", secret_key="a new key")
    with pytest.raises(Refused):
        start("first")
