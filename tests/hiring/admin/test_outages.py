"""Hours of a provider's trouble, on a moved clock."""

from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

import pytest

from shortlist.engine import installation, outages
from shortlist.engine.failures import Blame, Failure, Kind
from shortlist.engine.faults import MAIL, MODEL
from shortlist.engine.health import is_working
from shortlist.hiring.admin.recovery import retry_all
from shortlist.hiring.admin.status import status
from shortlist.hiring.applications import faults
from shortlist.hiring.review import interventions
from shortlist.hiring.review.attention import attention
from tests.support import people
from tests.support.model import Reply, error
from tests.support.providers import (
    MAILBOX_IS_FULL,
    NO_ANSWER,
    NO_SUCH_ADDRESS,
    QUOTA_IS_USED_UP,
    SERVER_IS_CLOSING,
    UNFORESEEN_REFUSAL,
)

MINUTE = timedelta(minutes=1)


class Refusal(NamedTuple):
    of_mail: str | None
    of_model: Reply | None


DOWN = Refusal(SERVER_IS_CLOSING, error(529, headers={"request-id": "req_1"}))
QUOTA = Refusal(QUOTA_IS_USED_UP, error(400, "Your credit balance is too low."))
UNFORESEEN = Refusal(UNFORESEEN_REFUSAL, error(400))
OWN = Refusal(NO_SUCH_ADDRESS, error(413))


def answer(desk, refusal):
    desk.on_send = lambda _: refusal and refusal.of_mail
    desk.on_score = lambda _: refusal and refusal.of_model


def tries(desk, provider):
    return [at for name, at in desk.tries if name == provider]


def works(desk):
    desk.do(installation.note_round)
    desk.deliver()
    return desk.ask(is_working)


@pytest.mark.parametrize("failure", [DOWN, QUOTA, UNFORESEEN], ids=lambda one: one.of_mail)
@pytest.mark.long
def test_after_an_outage_longer_than_any_budget_everyone_hears_once_by_itself(desk, failure):
    answer(desk, failure)
    ids = [desk.apply() for _ in range(4)]

    desk.wait("20m")

    for provider in (MODEL, MAIL):
        gaps = [later - earlier for earlier, later in pairwise(tries(desk, provider))]
        # The pause is a sixth of the outage so far, so it is a minute from the sixth minute on.
        assert gaps == sorted(gaps) and gaps[-13:] == [MINUTE] * 13 and len(gaps) < 40
    answer(desk, None)
    desk.wait("1m")
    assert [(desk.get(id).total, desk.kinds(id)) for id in ids] == [(15, ["receipt"])] * 4
    assert [desk.row(id).failures for id in ids] == [0] * 4
    assert desk.ask(attention) == [] and works(desk)


def test_the_end_of_a_short_outage_is_noticed_soon(desk):
    answer(desk, DOWN)
    id = desk.apply()
    desk.wait("35s")

    answer(desk, None)
    desk.wait("8s")

    assert (desk.get(id).total, desk.kinds(id)) == (15, ["receipt"])


def test_a_probe_whose_worker_died_is_soon_followed_by_another(desk):
    desk.do(outages.failed, MAIL, "first", Failure(Kind.PASSING, "Down.", blame=Blame.PROVIDER))
    desk.now += timedelta(seconds=1)
    assert [desk.do(outages.take_turn, MAIL) for _ in range(2)] == [True, False]

    desk.now += timedelta(seconds=8)

    assert desk.do(outages.take_turn, MAIL)


def test_a_probe_waits_as_long_as_the_provider_asks(desk):
    desk.on_score = lambda _: error(429, headers={"retry-after": 180})
    desk.apply(), desk.apply()

    desk.wait("7m")

    assert [b - a for a, b in pairwise(tries(desk, MODEL))] == [3 * MINUTE] * 2


def test_an_outage_is_logged_at_its_start_and_end_and_shown_after_five_minutes(desk, caplog):
    desk.on_score = lambda _: DOWN.of_model
    desk.apply(), desk.apply()

    desk.wait("299s")
    assert desk.ask(status).faults == [] and works(desk)
    desk.wait("1s")
    (fault,) = desk.ask(status).faults
    assert (fault.code, fault.request_id) == ("529 api_error", "req_1") and not works(desk)

    answer(desk, None)
    desk.wait("1m")
    assert desk.ask(status).faults == [] and works(desk)
    start, end = caplog.records
    assert "is failing" in start.message and "is back" in end.message
    assert (
        start.fields
        == end.fields
        == {"scope": "model", "code": "529 api_error", "request_id": "req_1"}
    )


def test_a_fault_of_the_account_is_told_at_once_and_only_once(desk, caplog):
    desk.on_score = lambda _: QUOTA.of_model
    desk.apply()

    assert ["credit" in fault.reason for fault in desk.ask(status).faults] == [True]
    desk.wait("10m")
    (told,) = desk.mails(kind="fault")
    assert "by itself" in told.text and caplog.text.count("Work is paused") == 1


def test_resume_sends_one_probe_at_once_and_holds_the_rest_again(desk):
    desk.on_send = lambda _: QUOTA.of_mail
    for _ in range(3):
        desk.apply()

    assert desk.do(faults.resume, by="Rita") == 3
    desk.settle()

    assert tries(desk, MAIL) == [desk.now] * 2
    assert len(desk.ask(status).faults) == 1


def test_bad_cvs_in_a_row_stop_nobody_and_give_up_once_another_passes(desk):
    desk.on_score = lambda _: UNFORESEEN.of_model
    bad = [desk.apply() for _ in range(5)]
    desk.on_score = lambda id: UNFORESEEN.of_model if id in bad else None
    good = desk.apply()

    desk.wait("1m")

    assert desk.get(good).total == 15
    desk.wait("2m")
    assert [desk.get(id).flags for id in bad] == [["scoring_failed"]] * 5
    assert desk.ask(status).faults == []


def test_many_mails_that_fail_to_one_address_are_no_outage(desk):
    desk.on_send = lambda _: UNFORESEEN.of_mail
    id = desk.apply(people.INVITE)
    desk.wait("16m")

    assert desk.do(retry_all, by="Rita").mails == 2
    desk.wait("10m")

    assert [mail.status for mail in desk.get(id).mails] == ["failed"] * 4
    assert desk.ask(status).faults == []


def test_a_call_that_left_before_an_outage_does_not_end_it(desk):
    early = desk.apply(settle=False)
    desk.check(early)
    with desk.scoring(early):
        desk.on_score = lambda _: QUOTA.of_model
        desk.apply(name="Aa First")

    assert len(desk.ask(status).faults) == 1


def test_a_mail_that_its_recipient_puts_off_is_tried_for_a_day_on_no_budget(desk):
    desk.on_send = lambda _: MAILBOX_IS_FULL
    id = desk.apply()

    desk.wait("23h")
    assert (desk.get(id).mails[0].status, desk.row(id).failures) == ("pending", 0)
    desk.wait("2h")
    assert desk.get(id).mails[0].status == "failed"


def test_all_that_gave_up_is_retried_together_but_not_what_may_have_arrived(desk):
    answer(desk, OWN)
    failed = [desk.apply(), desk.apply()]
    desk.on_send = lambda _: NO_ANSWER
    in_doubt = desk.apply()
    answer(desk, None)

    assert desk.do(retry_all, by="Rita").in_words == "Queued 3 scores and 2 mails again."
    assert desk.do(retry_all, by="Rita").in_words == "Nothing had given up."

    desk.settle()
    assert [(desk.get(id).total, desk.kinds(id)) for id in failed] == [(15, ["receipt"])] * 2
    assert [item.application_id for item in desk.ask(attention)] == [in_doubt]


@pytest.mark.parametrize("first", [DOWN, UNFORESEEN], ids=lambda one: one.of_mail)
@pytest.mark.long
def test_a_provider_that_returns_for_one_call_and_fails_again_costs_nobody(desk, first):
    desk.on_score = lambda _: first.of_model
    ids = [desk.apply() for _ in range(7)]
    desk.wait("3m")

    one_pass = iter([None])
    desk.on_score = lambda _: next(one_pass, UNFORESEEN.of_model)
    desk.wait("2m")
    answer(desk, None)
    desk.wait("1m")

    assert [desk.get(id).total for id in ids] == [15] * 7


def test_a_cvs_own_refusal_does_not_keep_an_earlier_outage_open(desk):
    hiccup = iter([DOWN.of_model])
    desk.on_score = lambda _: next(hiccup, UNFORESEEN.of_model)
    id = desk.apply()

    desk.wait("1m")

    assert (desk.get(id).flags, len(tries(desk, MODEL))) == (["scoring_failed"], 2)


def test_one_recipient_for_whom_the_provider_always_seems_down_is_blamed_in_the_end(desk):
    desk.on_send = lambda to: DOWN.of_mail if to == "odd@example.org" else None
    odd = desk.apply(email="odd@example.org")
    for _ in range(3):
        desk.apply()
        desk.wait("2m")

    desk.wait("20m")

    assert desk.get(odd).mails[0].status == "failed" and desk.ask(status).faults == []


def test_an_outage_with_no_work_left_to_probe_it_is_no_longer_shown(desk):
    desk.on_score = lambda _: DOWN.of_model
    id = desk.apply()
    desk.wait("5m")

    desk.do(interventions.withdraw, id, by="Rita")
    desk.wait("1m")

    assert desk.ask(status).faults == []
