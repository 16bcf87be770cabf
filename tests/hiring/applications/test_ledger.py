"""The mail ledger's claim, against each attempt that outlives its time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from shortlist.engine.errors import Conflict
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.hiring.review import verdicts
from tests.support.providers import (
    NO_ANSWER,
)

pytestmark = pytest.mark.both_engines


def pending(desk, id):
    mail = desk.ask(application_state, id).mail
    return mail.id, desk.ask(MAIL_SENDER.address_for, mail.id)


def released_decline(desk):
    id = desk.apply()
    desk.decide(id, "decline")
    desk.outage("15m")
    desk.do(verdicts.end_undo_window, id)
    return id


def test_of_many_attempts_at_once_exactly_one_gets_the_claim(desk):
    mail_id, address = pending(desk, desk.apply(settle=False))

    with ThreadPoolExecutor(8) as pool:
        claims = list(pool.map(lambda _: desk.do(MAIL_SENDER.claim, mail_id, address), range(8)))

    assert sum(claim is not None for claim in claims) == 1


def test_a_claim_whose_holder_vanished_becomes_unknown_only_after_its_lease(desk):
    id = desk.apply(settle=False)
    mail_id, address = pending(desk, id)
    held = desk.do(MAIL_SENDER.claim, mail_id, address)

    desk.wait("19s")
    assert desk.get(id).mails[0].status == "sending"
    with pytest.raises(Conflict):
        desk.do(resending.resend, mail_id, by="Rita Reviewer")
    desk.wait("2s")
    assert desk.get(id).mails[0].status == "unknown"

    desk.do(MAIL_SENDER.report, mail_id, held, None)
    assert desk.get(id).mails[0].status == "sent"


def test_an_old_attempt_cannot_claim_a_decline_that_was_undone(desk):
    id = released_decline(desk)
    mail_id, address = pending(desk, id)

    desk.do(verdicts.undo, id, by=desk.reviewer)

    assert desk.do(MAIL_SENDER.claim, mail_id, address) is None
    desk.decide(id, "decline")
    desk.wait("1h")
    assert [m.status for m in desk.get(id).mails if m.kind == "decline"] == ["cancelled", "sent"]


def test_a_verdict_cannot_be_undone_once_its_mail_is_claimed(desk):
    id = released_decline(desk)
    desk.do(MAIL_SENDER.claim, *pending(desk, id))

    with pytest.raises(Conflict):
        desk.do(verdicts.undo, id, by=desk.reviewer)


def test_a_mail_in_doubt_is_not_retried_after_the_provider_has_forgotten_its_key(make_desk):
    desk = make_desk(smtp_idempotency_header="Resend-Idempotency-Key")
    id = desk.apply(settle=False)
    desk.send(pending(desk, id)[0], NO_ANSWER)
    assert desk.get(id).mails[0].status == "pending"

    desk.outage("24h")
    desk.settle()

    assert (desk.get(id).mails[0].status, desk.sent) == ("unknown", [])
