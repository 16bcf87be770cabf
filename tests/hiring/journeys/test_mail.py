"""What reaches a real SMTP server, and each way in which that server can fail."""

import ssl
from collections import Counter
from contextlib import closing

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from shortlist.engine.mail import smtp
from tests.support import people
from tests.support.mailbox import HANG_UP, STAY_SILENT, TAKE_AND_HANG_UP, Mailbox
from tests.support.site import ok, statuses
from tests.support.waiting import until

pytestmark = pytest.mark.long


@pytest.fixture
def site(make_site):
    made = make_site(smtp_timeout="3s")
    made.put_role()
    made.start_worker()
    return made


def once(reply, when=lambda _: True):
    replies = [reply]
    return lambda what: replies.pop() if replies and when(what) else None


def is_invite(mail):
    return mail.kind == "invite"


def test_names_arrive_intact_in_the_header_the_text_and_the_html(site):
    names = [
        "Zoë O’Brien-Núñez",
        'Smith, John "Jack" (Jr.)',
        "李小龍",
        "Ольга, Петровна Иванова-Достоевская-Рождественская Младшая",
    ]
    for name, id in [(name, site.apply(name=name)) for name in names]:
        receipt = site.mail(id, "receipt")
        (to,) = receipt.message["To"].addresses
        assert (to.display_name, to.addr_spec) == (name, site.get(id)["email"])
        assert f"Dear {name}," in receipt.text
        assert name.split()[0] in receipt.html

    unlike_a_name = site.mail(id := site.apply(name="=?utf-8?q?Eve?= <eve@example.net>"), "receipt")
    (to,) = unlike_a_name.message["To"].addresses
    assert (to.display_name, to.addr_spec) == ("", site.get(id)["email"])
    assert "eve@" not in unlike_a_name.html


@pytest.mark.parametrize(
    ("stage", "reply"),
    [
        ("on_mail", "451 Later"),
        ("on_rcpt", HANG_UP),
        ("on_rcpt", "450 Later"),
        ("on_data", "451 Later"),
    ],
)
def test_a_mail_that_was_certainly_not_taken_is_tried_again(site, stage, reply):
    setattr(site.mailbox, stage, once(reply))

    waiting = site.at(id := site.apply(), "review")

    assert statuses(waiting, "receipt") == ["sent"]
    assert site.kinds(id) == ["receipt"]


@pytest.mark.parametrize(("stage", "reply"), [("on_rcpt", "550 No"), ("on_data", "554 No")])
def test_a_refused_invite_starts_no_clock_and_a_person_can_resend_it(site, stage, reply):
    tries = []
    setattr(site.mailbox, stage, lambda what: tries.append(what) or reply)

    invited = site.at(id := site.apply(people.INVITE), "invited")

    assert (statuses(invited, "invite"), invited["next_deadline"]) == (["failed"], None)
    assert len(tries) == 2  # The receipt and the invite, once each.
    setattr(site.mailbox, stage, lambda _: None)
    assert site.command("retry", id, "--json").returncode == 0
    assert site.at(id, "invited")["next_deadline"]
    assert site.kinds(id) == ["receipt", "invite"]


@pytest.mark.parametrize("reply", [TAKE_AND_HANG_UP, STAY_SILENT])
def test_a_mail_in_doubt_is_shown_as_unknown_and_only_a_person_resends_it(site, reply):
    site.mailbox.on_data = once(reply, is_invite)

    invited = site.at(id := site.apply(people.INVITE), "invited")

    assert statuses(invited, "invite") == ["unknown"] and invited["next_deadline"]
    (item,) = ok(site.api.get("/attention"))
    assert site.kinds(id) == ["receipt", "invite"]
    ok(site.api.post(f"/mails/{item['mail_id']}/resend"))
    assert site.api.post(f"/mails/{item['mail_id']}/resend").status_code == 409
    assert statuses(site.at(id, "invited"), "invite") == ["unknown", "sent"]
    assert ok(site.api.get("/attention")) == []


def test_with_an_idempotency_key_a_mail_in_doubt_is_retried_unchanged(site):
    site.change_settings(smtp_idempotency_header="Resend-Idempotency-Key")
    site.mailbox.on_data = once(TAKE_AND_HANG_UP, is_invite)

    invited = site.at(site.apply(people.INVITE), "invited")

    assert statuses(invited, "invite") == ["sent"]
    first, second = site.mailbox.of(kind="invite")
    assert first.message["Resend-Idempotency-Key"] == f"{invited['id']}/invite/1"
    assert first.message.as_bytes() == second.message.as_bytes()


def test_a_bad_login_holds_all_mail_and_nobody_lapses_on_an_invite_that_never_left(
    site, monkeypatch, caplog
):
    authority, ours = trustme.CA(), ssl.create_default_context()
    theirs = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(theirs)
    authority.configure_trust(ours)
    monkeypatch.setattr(smtp, "_tls", lambda: ours)

    def log_in(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"r@ight", handled=False)

    with closing(Mailbox(tls_context=theirs, authenticator=log_in)) as secured:
        site.change_settings(smtp_url=f"smtp://jobs:wrong@127.0.0.1:{secured.port}")
        site.put_role(timing={"remind_after": "1s", "lapse_after": "2s"})
        ids = [site.apply(people.INVITE) for _ in range(3)]
        (fault,) = until(lambda: ok(site.api.get("/status"))["faults"])
        held = [site.until(id, lambda a: a["stage"] == "invited") for id in ids]

        assert "refused the login" in fault["reason"]
        assert caplog.text.count("Work is paused") == 1
        assert [(statuses(a, "invite"), a["next_deadline"]) for a in held] == [
            (["pending"], None)
        ] * 3

        site.change_settings(smtp_url=f"smtp://jobs:r%40ight@127.0.0.1:{secured.port}")
        ok(site.api.post("/resume"))
        for id in ids:
            site.at(id, "lapsed")
        assert set(Counter((mail.to, mail.kind) for mail in secured.received).values()) == {1}
        assert len(secured.received) == 3 * 4


def test_a_password_is_never_sent_without_tls(site):
    logins = []
    options = {"auth_require_tls": False, "authenticator": lambda *login: logins.append(login)}
    with closing(Mailbox(**options)) as plain:
        site.change_settings(smtp_url=f"smtp://jobs:secret@127.0.0.1:{plain.port}")
        site.apply()

        (fault,) = until(lambda: ok(site.api.get("/status"))["faults"])

    assert "TLS" in fault["reason"]
    assert logins == plain.received == []


def test_mail_captured_in_a_trial_goes_only_when_a_person_says_so(site):
    site.change_settings(smtp_url=None)
    site.put_role(timing={"remind_after": "3s", "lapse_after": "4s"})
    id = site.apply(people.INVITE)
    assert statuses(site.at(id, "invited"), "invite") == ["captured"]

    site.change_settings(smtp_url=site.mailbox.url)

    assert {mail["status"] for mail in site.at(id, "lapsed")["mails"]} == {"captured"}
    assert site.mailbox.received == []
    site.put_role()
    assert ok(site.api.post("/roles/developer/send-captured")) == {"count": 1}
    assert site.at(id, "invited")["next_deadline"]
    assert site.kinds(id) == ["invite"]
