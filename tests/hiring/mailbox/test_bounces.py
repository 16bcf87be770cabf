import base64
import hmac
import json
import time
from datetime import UTC, datetime

import pytest

from shortlist.engine.mail import message
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.mailbox.services import is_signed_by_resend
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from tests.hiring.mailbox.mails import actions, report, take
from tests.support import people
from tests.support.mailbox import Received
from tests.support.visitor import Visitor

RESEND_KEY = b"a key that Resend chose"


def statuses(desk, id):
    return [(mail.kind, mail.status) for mail in desk.get(id).mails]


def invited(desk):
    id = desk.apply(people.INVITE)
    return id, desk.mails(id, "invite")[0]


@pytest.mark.both_engines
@pytest.mark.parametrize("keeps_id", [True, False])
def test_a_bounced_invite_stops_the_clock_until_the_address_is_corrected(desk, rita, keeps_id):
    id, invite = invited(desk)

    assert take(desk, report(invite, keeps_id=keeps_id)).outcome == "bounced"
    desk.wait("10d")

    assert statuses(desk, id) == [("receipt", "sent"), ("invite", "bounced")]
    assert (desk.get(id).stage, desk.get(id).answered_at) == ("invited", None)
    attention = rita.open("/app/attention")
    assert "bounced. The address does not exist. (5.1.1)" in attention.text
    page = attention.follow("Correct the address")
    assert "A mail to them has bounced. The address does not exist." in page.text
    assert "A mail to them" not in page.press("Save and resend", email="right@example.org").text
    desk.wait("1h")
    assert desk.kinds(id) == ["invite"] and actions(desk) == []
    assert desk.get(id).answered_at and desk.row(id).lapse_at


def test_a_bounce_is_about_the_mail_that_it_returns_and_not_those_that_it_follows(desk):
    id, _ = invited(desk)
    receipt = desk.mails(id, "receipt")[0]
    take(desk, report(receipt, keeps_id=False))
    take(desk, report(receipt, keeps_id=False))
    assert statuses(desk, id) == [("receipt", "bounced"), ("invite", "sent")]
    assert desk.row(id).lapse_at


def test_a_late_bounce_from_the_old_address_does_not_stop_the_new_invite(desk, rita):
    id, invite = invited(desk)
    rita.open(f"/app/applications/{id}").press("Save and resend", email="right@example.org")
    desk.wait("1m")
    take(desk, report(invite))
    assert desk.row(id).lapse_at and desk.get(id).answered_at and actions(desk) == []


def test_a_bounce_that_beats_the_senders_own_report_stands(desk):
    id = desk.apply(settle=False)
    mail_id, to = desk.ask(application_state, id).mail.id, desk.row(id).email
    claim = desk.do(MAIL_SENDER.claim, mail_id, to)
    take(desk, report(Received(to, claim.message, desk.now)))
    desk.do(MAIL_SENDER.report, mail_id, claim, None)
    assert statuses(desk, id) == [("receipt", "bounced")]


def test_nobody_lapses_on_a_reminder_that_bounced(desk):
    id, _ = invited(desk)
    desk.wait("25h")
    take(desk, report(desk.mails(id, "reminder")[0], status="5.2.2"))
    desk.wait("10d")
    assert desk.get(id).stage == "invited" and actions(desk) == ["correct_address"]


def test_a_delay_notice_a_dry_run_and_a_strangers_bounce_change_nothing(desk):
    id, invite = invited(desk)
    stranger = Received("x@example.net", b"Message-ID: <1@example.net>\n\nHello", desk.now)
    bounce = report(invite)
    assert take(desk, report(invite, "delayed", "4.4.1")).kind == "delay"
    assert take(desk, bounce, dry_run=True).outcome == "bounced"
    assert take(desk, report(stranger)).outcome == "ignored"
    assert statuses(desk, id) == [("receipt", "sent"), ("invite", "sent")]
    assert take(desk, bounce).outcome == "bounced"


def test_postmark_needs_the_secret_and_counts_only_what_was_not_delivered(make_desk, monkeypatch):
    monkeypatch.setattr(message, "host", lambda _: "smtp.postmarkapp.com")
    desk = make_desk(webhook_secret="shared")
    id, _ = invited(desk)
    receipt, http = desk.mails(id)[0], Visitor(desk.database).http
    event = {
        "RecordType": "Bounce",
        "Type": "HardBounce",
        "Email": receipt.to,
        "BouncedAt": "2027-01-04T05:09:19.6421112-05:00",
        "Metadata": {"mail": receipt.message["X-PM-Metadata-mail"]},
    }

    def post(password="shared", **changes):
        auth = password and ("postmark", password)
        return http.post("/webhooks/postmark", json=event | changes, auth=auth).status_code

    assert [post(None), post("wrong"), post(Type="Transient"), post(Email=3)] == [
        401,
        401,
        200,
        422,
    ]
    assert actions(desk) == []
    assert [post(), post()] == [200, 200]
    assert statuses(desk, id) == [("receipt", "bounced"), ("invite", "sent")]


@pytest.mark.parametrize("kind", ["email.bounced", "email.suppressed"])
def test_resend_needs_a_fresh_signature(make_desk, kind):
    desk = make_desk(resend_webhook_secret="whsec_" + base64.b64encode(RESEND_KEY).decode())
    id, invite = invited(desk)

    def post(kind, key=RESEND_KEY, age=0):
        data = {"to": [invite.to], "subject": invite.message["Subject"], "email_id": "56761188"}
        body, at = json.dumps({"type": kind, "data": data}), str(int(time.time()) - age)
        signed = base64.b64encode(hmac.digest(key, f"msg_1.{at}.{body}".encode(), "sha256"))
        headers = {"svix-id": "msg_1", "svix-timestamp": at}
        headers["svix-signature"] = f"v1,old v1,{signed.decode()}"
        http = Visitor(desk.database).http
        return http.post("/webhooks/resend", content=body, headers=headers).status_code

    assert [post(kind, b"other"), post(kind, age=600), post("email.delivered")] == [401, 401, 200]
    assert actions(desk) == []
    assert post(kind) == 200
    assert statuses(desk, id) == [("receipt", "sent"), ("invite", "bounced")]


def test_the_signature_that_svix_publishes_as_its_example_passes():
    assert is_signed_by_resend(
        "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
        b'{"test": 2432232314}',
        id="msg_p5jXN8AQM9LWM0D4loKWxJek",
        timestamp="1614265330",
        signatures="v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
        now=datetime.fromtimestamp(1614265330, UTC),
    )
