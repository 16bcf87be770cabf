"""Notifications, through Apprise, to a webhook that the test starts."""

import json
import logging
import subprocess
import sys
import threading
from contextlib import closing
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import SecretStr
from sqlmodel import select

from server.worker import notifier
from shortlist.engine import installation
from shortlist.engine.errors import Refused
from shortlist.engine.notifications import checking, ledger
from shortlist.engine.notifications.tables import Notification
from shortlist.engine.settings import Settings
from shortlist.hiring.admin.news import news
from shortlist.hiring.applications import rows
from shortlist.hiring.interviews import bookings
from tests.support import people
from tests.support.providers import (
    NO_SUCH_ADDRESS,
    SERVER_IS_CLOSING,
)
from tests.support.temporal import run
from tests.support.waiting import until

SECRET = "s3cretT0ken"
APP = "http://localhost:8000/app"


class Webhook(ThreadingHTTPServer):
    """Answers with `status`. Clear `gate` to keep a post waiting."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.posts, self.gate = 200, [], threading.Event()
        self.gate.set()
        self.url = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def take(self):
        lines = [line for post in self.posts for line in post["message"].splitlines()]
        self.posts.clear()
        return lines

    def close(self):
        self.gate.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.gate.wait()
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with closing(Webhook()) as webhook:
        yield webhook


@pytest.fixture
def desk(make_desk, hook):
    return make_desk(notify_urls=hook.url)


def tell(desk):
    run(notifier.tell(desk.database, news))


def title(desk):
    return desk.ask(rows.role, "developer").file.title


@pytest.mark.both_engines
def test_each_piece_of_news_is_told_once_with_only_its_role_and_a_link(desk, hook):
    desk.apply(people.REVIEW)
    strong = desk.apply(people.INVITE)
    tell(desk)
    tell(desk)
    assert hook.take() == [f"A strong applicant for {title(desk)}. {APP}/applications/{strong}"]

    start = desk.now + timedelta(days=3)
    desk.do(bookings.book_by_hand, strong, start=start, by="Rita")
    desk.on_send = lambda to: NO_SUCH_ADDRESS if "bad" in to else None
    desk.apply(email="bad@example.org")
    desk.apply(people.INVITE), desk.apply(people.INVITE)
    tell(desk)
    assert len(hook.posts) == 1 and hook.take() == [
        f"An interview is booked for {title(desk)}. {APP}/applications/{strong}",
        f"2 strong applicants for {title(desk)}. {APP}/roles/developer",
        f"Something needs attention for {title(desk)}. {APP}/attention",
    ]

    desk.outage("25h")
    tell(desk)
    assert hook.take() == []
    assert len(desk.ask(lambda tx: tx.exec(select(Notification)).all())) == 1


def test_a_new_rubric_tells_only_of_those_whom_it_makes_strong(desk, hook):
    desk.put_role(confirm_invites=True)
    strong, middling = desk.apply(people.INVITE), desk.apply(people.REVIEW)
    tell(desk)
    assert strong in hook.take()[0]
    desk.outage("25h")
    tell(desk)

    desk.put_role(confirm_invites=True, sixth=True)
    desk.settle()
    tell(desk)
    assert desk.row(strong).rubric_version == 2
    assert hook.take() == [f"A strong applicant for {title(desk)}. {APP}/applications/{middling}"]


def test_an_outage_of_mail_is_told_once_it_has_lasted_and_so_is_the_next(desk, hook):
    for _ in range(2):
        desk.on_send = lambda _: SERVER_IS_CLOSING
        desk.apply()
        desk.wait("2m")
        tell(desk)
        assert hook.take() == []

        for _ in range(2):
            desk.wait("4m")
            tell(desk)
        assert hook.take() == [f"Mail is down, so nobody is being written to. {APP}/attention"]
        desk.on_send = lambda _: None
        desk.wait("2m")


def test_a_worker_tells_that_it_has_lost_temporal_but_not_that_it_was_stopped(desk, hook):
    desk.do(installation.note_round)
    desk.outage("5h")
    desk.do(installation.sign_on)
    tell(desk)
    assert hook.take() == []

    desk.outage("4m")
    tell(desk)
    assert hook.take() == [f"Temporal cannot be reached, so all work waits. {APP}/attention"]


def test_an_address_that_fails_is_tried_alone_and_is_named_only_by_its_place(
    make_desk, hook, caplog
):
    caplog.set_level(logging.DEBUG)
    with closing(Webhook()) as other:
        desk = make_desk(notify_urls=f"{other.url},{hook.url}")
        hook.status = 500
        desk.apply(people.INVITE)
        for _ in range(ledger.TRIES + 2):
            tell(desk)
            desk.outage("15m")
        assert (len(other.take()), len(hook.take())) == (1, ledger.TRIES)
        with pytest.raises(Refused, match=r"^Address 2 .* did not take") as refusal:
            checking.check(desk.database)

        desk.apply(people.INVITE)
        tell(desk)
        hook.status = 200
        desk.outage("1m")
        tell(desk)
        assert (len(other.take()), len(hook.take())) == (1, 2)
    assert checking.check(desk.database).startswith("JSON, JSON.")
    stored = desk.ask(lambda tx: repr(tx.exec(select(Notification)).all()))
    assert "did not take a message" in caplog.text
    assert SECRET not in caplog.text + stored + str(refusal.value) + repr(desk.database.settings)


def test_what_a_dead_worker_was_sending_is_sent_once_its_claim_has_run_out(desk, hook):
    desk.apply(people.INVITE)
    assert desk.do(ledger.claim, hook.url, desk.ask(news), desk.now)
    tell(desk)
    assert hook.take() == []

    for _ in range(3):
        desk.outage("1m")
        tell(desk)
    assert len(hook.take()) == 1


def test_doctor_knows_addresses_as_they_are_copied_and_quotes_none_that_is_wrong(desk):
    def check(typed):
        desk.database.settings.notify_urls = SecretStr(typed)
        return checking.check(desk.database)

    copied = [
        f"https://hooks.slack.com/services/T0AAAAAAA/B0BBBBBBB/{SECRET}",
        f"https://discord.com/api/webhooks/123456789012345678/{SECRET}",
        "https://prod-1.westus.logic.azure.com:443/workflows/0123456789abcdef0123456789abcdef"
        f"/triggers/manual/paths/invoke?api-version=2016-06-01&sp=%2Frun&sv=1.0&sig={SECRET}",
    ]
    said = check(" ,\n".join(copied))
    assert said.startswith("Slack, Discord, ") and "Teams" in said

    for wrong in (f"https://example.org/{SECRET}", SECRET, f"slack://{SECRET}", "json://[:x"):
        with pytest.raises(Refused, match=r"Address 1 .* jsons://") as refusal:
            check(wrong)
        assert SECRET not in str(refusal.value)


def test_a_comma_inside_an_address_does_not_part_it():
    typed = "slack://a/b/c?to=x,y,json://host, json://host"
    assert Settings(notify_urls=typed).notify_addresses == ["slack://a/b/c?to=x,y", "json://host"]


@pytest.mark.long
def test_apprise_is_not_loaded_without_the_setting(tmp_path):
    script = """if True:
        import asyncio, sys, server.doctor as doctor, server.worker.hiring as worker
        settings = doctor.Settings(data_dir=sys.argv[1])
        [result] = asyncio.run(doctor.examine(settings, [doctor.Check.NOTIFY], None))
        asyncio.run(worker.keep_telling(doctor.Database(settings), worker.news))
        print(result.ok, "apprise" in sys.modules)"""
    ran = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert ran.stdout == "True False\n", ran.stderr


@pytest.mark.long
def test_a_worker_notifies_and_a_silent_webhook_holds_up_no_applicant(make_site, hook):
    site = make_site(notify_urls=hook.url, watch_every="1s", log_level="debug")
    site.spawn_worker()
    site.put_role()
    hook.gate.clear()
    first = site.apply(people.INVITE)
    until(lambda: hook.posts, 90)
    site.at(site.apply(people.INVITE), "invited")
    site.book(first)

    hook.gate.set()
    until(lambda: any("interview is booked" in post["message"] for post in hook.posts), 90)
    tested = site.command("doctor", "--only", "notify", "--notify")
    assert "Each took a test message" in tested.stdout
    assert "Ada" not in json.dumps(hook.posts) and SECRET not in site.log.read_text()
