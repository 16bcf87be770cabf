"""A worker whose clock is behind Temporal's."""

from dataclasses import replace
from datetime import timedelta

from temporalio.testing import ActivityEnvironment

from shortlist.seeking.pursuits.state import Awaits, state
from tests.seeking.pursuits.pursuer import by_mail
from tests.support.temporal import run


def test_a_check_whose_timer_has_fired_is_made_and_not_asked_for_again(ada):
    [id] = ada.begin(by_mail(1))
    ada.ahead += timedelta(hours=1)
    ada.approve(id)
    waiting, temporal = ada.ask(state, ada.key(id)), ActivityEnvironment()
    assert waiting.awaits is Awaits.CHECK
    temporal.info = replace(temporal.info, scheduled_time=waiting.until)
    ada.ahead -= timedelta(minutes=1)

    assert run(temporal.run(ada.steps.fetch_posting, ada.key(id))).awaits is Awaits.SUBMISSION
