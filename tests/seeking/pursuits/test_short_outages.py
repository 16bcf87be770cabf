"""The database goes away just as the answer to a send or a paid call is to be stored."""

import pytest
from sqlalchemy.exc import OperationalError

from shortlist.engine.model import ledger
from shortlist.seeking.pursuits import preparing, submitting
from tests.seeking.pursuits.pursuer import by_mail


def fail_once(monkeypatch, module, name):
    real, errors = getattr(module, name), [OperationalError("", None, OSError())]

    def write(*args):
        if errors:
            raise errors.pop()
        return real(*args)

    monkeypatch.setattr(module, name, write)


def test_an_application_that_has_left_is_still_recorded_as_sent(ada, monkeypatch):
    [id] = ada.begin(by_mail(1))
    fail_once(monkeypatch, submitting, "report")

    assert ada.send(id).stage == "submitted"
    assert len(ada.applications()) == 1


@pytest.mark.parametrize("write", ["take_reply", "propose"])
def test_a_draft_is_paid_for_once_and_its_cost_is_settled(ada, monkeypatch, write):
    fail_once(monkeypatch, preparing, write)
    [id] = ada.begin(by_mail(1))

    assert ada.card(id).stage == "proposed"
    spent = ada.ask(ledger.totals)
    assert (spent.calls, spent.unaccounted_usd) == (2, 0)  # The fit, and the letter.
