"""Nothing goes without the user's approval of exactly what goes."""

from datetime import timedelta

import pytest

from shortlist.engine.errors import Conflict, Stale
from shortlist.seeking.pursuits import deciding, proposing, submitting
from shortlist.seeking.pursuits.state import Awaits, state
from tests.seeking.boards import Job, Reply
from tests.seeking.pursuits.pursuer import by_mail
from tests.seeking.seeker import CV


def test_a_sweep_proposes_the_best_few_once_and_sends_nothing(ada):
    jobs = [by_mail(1), by_mail(2, "Go Developer"), by_mail(3, "Rust Developer", asks=("Rust",))]
    ada.begin(*jobs, propose=1)
    assert ada.stages() == {"proposed": 1, "scored": 2}

    ada.sweep()
    ada.sweep()
    assert ada.stages() == {"proposed": 2, "scored": 1} and not ada.applications()


@pytest.mark.both_engines
def test_an_approval_names_its_revision_and_counts_once(ada):
    [id] = ada.begin(by_mail(1))
    seen = ada.card(id).revision
    ada.edit(id, letter="Hello.")
    with pytest.raises(Stale):
        ada.do(deciding.approve, id, seen)

    assert ada.send(id).stage == "submitted"
    with pytest.raises(deciding.Repeat):
        ada.do(deciding.approve, id, seen + 1)
    for again in (ada.approve, lambda id: ada.do(proposing.pursue, id)):
        with pytest.raises(Conflict):
            again(id)
    ada.sweep()
    assert [mail.text for mail in ada.applications()] == ["Hello.\n"]


CHANGES = {
    "letter": lambda ada, id: ada.edit(id, letter="Other words."),
    "cv": lambda ada, id: ada.start(cv=CV + "Sings\n"),
    "address": lambda ada, id: ada.start(
        person={"name": "Ada", "email": "a@example.org", "cv": "c"}
    ),
    "text": lambda ada, id: ada.source("acme", [by_mail(1, asks=("Python", "Nights"))]),
    "recipient": lambda ada, id: ada.source(
        "acme", [Job(1, about="Send your CV to x@example.org")]
    ),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_after_an_approval_asks_again(ada, what):
    [id] = ada.begin(by_mail(1))
    ada.approve(id)
    CHANGES[what](ada, id)
    ada.work()

    assert ada.card(id).stage == "proposed" and ada.card(id).reason
    assert not ada.mailbox.received


def test_a_new_question_or_a_changed_saved_answer_asks_again(ada):
    [id] = ada.begin(Job(1), on="shortlist")
    ada.approve(id)
    ada.start(answers={"years": 9})
    ada.work()
    assert (ada.card(id).stage, ada.packet(id).answers[0].value) == ("proposed", 9)

    ada.approve(id)
    asked = [{"key": "visa", "question": "Do you need a visa?", "kind": "yes_no"}]
    ada.employer.jobs = [Job(1, extra={"questions": asked})]
    ada.work()
    assert ada.card(id).pursuit.unanswered[0].key == "visa" and not ada.employer.posts


def test_an_edit_between_loading_and_claiming_stops_what_was_loaded(ada):
    [id] = ada.begin(by_mail(1))
    ada.approve(id)
    ada.step(ada.key(id))
    loaded = ada.do(submitting.begin, ada.key(id))
    ada.edit(id, letter="Other words.")
    ada.approve(id)

    assert ada.do(submitting.claim, loaded) is None


def test_a_proposal_expires_with_its_reason_and_can_be_revived(ada):
    first, second = ada.begin(by_mail(1), by_mail(2, "Go Developer"))
    seen = ada.card(first).revision
    ada.ahead += timedelta(days=3)
    assert "within 3 days" in ada.do(deciding.approve, first, seen)
    ada.sweep()
    assert ada.stages() == {"expired": 2} and "within 3 days" in ada.card(second).reason

    ada.do(proposing.pursue, first)
    ada.work()
    assert ada.send(first).stage == "submitted" and len(ada.applications()) == 1


def test_nothing_goes_to_a_posting_that_has_closed(ada):
    approved, proposed, _ = ada.begin(by_mail(1), by_mail(2, "Go Developer"), by_mail(3, "Cook"))
    ada.source("acme", [by_mail(3, "Cook")])
    assert ada.send(approved).reason == "The posting has closed. Nothing was sent."

    ada.sweep()
    assert ada.stages() == {"closed": 2, "proposed": 1} and not ada.applications()
    assert ada.ask(state, ada.key(proposed)).awaits is Awaits.NOTHING


def test_a_board_that_is_down_is_not_taken_for_open_or_closed(ada):
    [id] = ada.begin(by_mail(1))
    ada.boards.serve("boards-api.greenhouse.io/v1/boards/acme/jobs", Reply(status=500))
    assert "(500)" in ada.send(id).pursuit.problem
    for _ in range(3):
        ada.work(minutes=1)
    assert ada.card(id).stage == "failed" and not ada.applications()

    ada.source("acme", [by_mail(1)])
    assert ada.send(id).stage == "submitted"


def test_a_check_from_before_the_laptop_slept_is_made_again(ada):
    [id] = ada.begin(by_mail(1), by_mail(2, "Cook"))[:1]
    ada.approve(id)
    ada.step(ada.key(id))
    ada.source("acme", [by_mail(2, "Cook")])
    ada.work(hours=8)

    assert ada.card(id).stage == "closed" and not ada.applications()


def test_the_user_can_stop_an_approved_application_until_it_begins_to_leave(ada):
    stopped, leaving = ada.begin(by_mail(1), by_mail(2, "Go Developer"))
    for id in (stopped, leaving):
        ada.approve(id)
        ada.step(ada.key(id))
    ada.do(deciding.skip, stopped)
    ada.do(submitting.claim, ada.do(submitting.begin, ada.key(leaving)))

    for change in (lambda: ada.do(deciding.skip, leaving), lambda: ada.edit(leaving, letter="No")):
        with pytest.raises(Conflict, match="too late"):
            change()
    ada.work()
    assert ada.card(stopped).stage == "skipped" and not ada.applications()


@pytest.mark.parametrize("is_approved", [True, False])
def test_a_mail_that_was_handed_over_is_not_sent_by_a_server_set_up_later(
    make_pursuer, is_approved
):
    before = make_pursuer(smtp_url=None)
    [id] = before.begin(by_mail(1))
    seen = before.card(id)
    assert "you send yourself" in seen.pursuit.route
    if is_approved:
        before.approve(id)

    ada = make_pursuer()
    if not is_approved:
        assert "not approved" in ada.do(deciding.approve, id, seen.revision)
    ada.work()
    card = ada.card(id)
    assert (card.stage, ada.applications()) == ("proposed", [])
    assert "mail server now" in card.reason and card.pursuit.route.startswith("By mail")
    assert ada.send(id).stage == "submitted"


def test_a_form_that_was_skipped_once_it_was_handed_over_comes_back_with_a_warning(ada):
    [id] = ada.begin(Job(1))
    assert ada.send(id).warnings == []
    ada.do(deciding.skip, id)
    ada.do(proposing.pursue, id)
    ada.work()

    [warning] = ada.card(id).warnings
    assert "Check that you did not send it" in warning
