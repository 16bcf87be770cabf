"""Whoever holds a backup, and the secret key with it, cannot sign in to the live site."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from itsdangerous import URLSafeTimedSerializer
from sqlmodel import func, select
from typer.testing import CliRunner

from cli.main import app
from shortlist import backups
from shortlist.engine import reviewers
from shortlist.engine.credentials import Credential
from shortlist.engine.mail import composing, notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from tests.support import people
from tests.support.visitor import Visitor, sign_in_link


def shortlist(folder, *arguments):
    done = CliRunner().invoke(
        app, list(map(str, arguments)), env={"SHORTLIST_DATA_DIR": str(folder)}
    )
    assert done.exit_code == 0, done.exception
    return done.stdout


@pytest.fixture
def file(tmp_path):
    return tmp_path / "monday.db"


def test_what_is_made_on_a_restored_copy_works_only_there(desk, file, tmp_path, monkeypatch):
    monkeypatch.setenv("SHORTLIST_SECRET_KEY", desk.database.settings.signing_key)
    status = "/status/" + desk.mails(desk.apply())[0].link("status").rpartition("/")[2]
    backups.take(desk.database, file)
    shortlist(elsewhere := tmp_path / "elsewhere", "restore", file, "--yes", "--no-erasure-list")
    link = shortlist(elsewhere, "reviewer", "link", people.REVIEWER[1]).strip()

    assert Visitor(desk.database).open(link).status == 404
    with closing(Database(Settings(data_dir=elsewhere))) as copy:
        holder = Visitor(copy)
        assert holder.open(status).status == 200
        assert holder.open(link).press("Continue").path == "/app"
        with copy.write() as tx:
            token = reviewers.replace_token(tx.get_one(Reviewer, desk.reviewer.id))
    live = Visitor(desk.database)
    live.http.cookies = holder.http.cookies
    assert live.open("/app").path == "/sign-in"
    assert desk.ask(reviewers.by_token, token) is None


def test_links_and_cookies_that_a_backup_of_0_2_0_can_sign_are_refused(desk):
    def signed(salt, *value):
        return URLSafeTimedSerializer(desk.database.settings.signing_key, salt=salt).dumps(value)

    rita, holder = desk.reviewer, Visitor(desk.database)
    cookie = signed("cookie/session", rita.id, rita.session_nonce, "any")
    holder.http.cookies.set("shortlist_session", cookie)

    assert holder.open("/app").path == "/sign-in"
    assert holder.open(f"/sign-in/{signed('sign-in', rita.id, rita.sign_in_nonce)}").status == 404


@pytest.mark.both_engines
def test_a_backup_holds_no_link_that_is_in_use_even_one_whose_mail_is_leaving(desk, file):
    Visitor(desk.database).sign_in(desk.reviewer)
    printed = sign_in_link(desk.database, desk.reviewer).rpartition("/")[2]
    desk.do(notices.mail_sign_in_link, people.REVIEWER[1])
    mail_id = desk.ask(lambda tx: tx.exec(select(Mail.id)).one())
    _, leaving = composing.read(desk.do(MAIL_SENDER.claim, mail_id, people.REVIEWER[1]).message)
    mailed = leaving.partition("/sign-in/")[2].split()[0]
    assert desk.ask(reviewers.by_sign_in_link, mailed)

    backups.take(desk.database, file)

    assert (
        printed.encode() not in file.read_bytes() and mailed[:8].encode() not in file.read_bytes()
    )
    with closing(sqlite3.connect(file)) as stored:
        assert stored.execute("SELECT kind, message FROM mail").fetchall() == [("sign_in", None)]
        hashes = [row[0] for row in stored.execute("SELECT secret_hash FROM credential")]
    assert {Visitor(desk.database).open(f"/sign-in/{one}").status for one in hashes} == {404}


@pytest.mark.both_engines
def test_a_link_ends_after_30_minutes_and_a_session_after_30_days(desk):
    def pass_time(**span):
        with desk.database.write() as tx:
            for one in tx.exec(select(Credential)):
                one.expires_at -= timedelta(**span)

    rita = Visitor(desk.database).sign_in(desk.reviewer)
    link = sign_in_link(desk.database, desk.reviewer)
    pass_time(minutes=29)
    assert rita.open(link).status == 200
    pass_time(minutes=2)
    assert (rita.open(link).status, rita.open("/app").path) == (404, "/app")
    pass_time(days=30)
    assert rita.open("/app").path == "/sign-in"
    sign_in_link(desk.database, desk.reviewer)
    assert desk.ask(lambda tx: tx.exec(select(func.count(Credential.nonce))).one()) == 1


def test_a_link_is_no_session_and_a_session_is_no_link(desk):
    link = sign_in_link(desk.database, desk.reviewer).rpartition("/")[2]
    session = desk.do(reviewers.begin_session, desk.reviewer)

    assert desk.ask(reviewers.by_session, session) and not desk.ask(reviewers.by_session, link)
    assert Visitor(desk.database).open(f"/sign-in/{session}").status == 404
