"""Choosing what to propose, and putting right what was typed, recorded or lost on the way."""

from datetime import UTC, datetime

import pytest

from shortlist.engine.errors import Conflict
from shortlist.engine.failures import Failure, Kind
from shortlist.seeking.documents import markdown_cv
from shortlist.seeking.pursuits import (
    correcting,
    deciding,
    proposing,
    sheet,
    submitting,
    tracking,
    views,
)
from shortlist.seeking.search import status
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import BY_MAIL, by_mail
from tests.seeking.seeker import CV, PERSON

PASTED = f"About the job\nWe need someone for our harbour tools.\nRequirements\nPython\n{BY_MAIL}"


def record(ada, **typed):
    form = ada.visitor().open("/app/applications/record")
    return form.press("Record it", {"company": "Bolt", "title": "Cook"} | typed)


def test_a_sweep_proposes_one_for_each_company_and_shows_twins_as_one(ada):
    twins = [Job(1, "Developer, Leeds", place="Leeds"), Job(2, "Developer, Hull", place="Hull")]
    other = ada.source("bolt", [Job(3), Job(4, "Cook")])
    ada.start(ada.source("acme", twins), other, limits={"propose_a_sweep": 5})
    ada.sweep()
    assert sorted(one.company for one in ada.postings("proposed")) == ["acme", "bolt"]
    today = ada.visitor().open("/app")
    assert today.html.count('href="/app?at=') == 3
    assert "Leeds; Hull" in today.text or "Hull; Leeds" in today.text
    assert "2 need you" in today.text

    ada.sweep()
    [left] = ada.postings("scored")
    assert left.company == "acme" and len(ada.card(left.id).twins) == 1


def test_a_letter_that_is_saved_after_the_expiry_brings_the_proposal_back(ada):
    [id] = ada.begin(by_mail(1))
    form = ada.visitor().open("/app").follow("Edit")
    ada.work(days=4)
    assert ada.card(id).stage == "expired"
    form.press("Save", letter="An hour of my life.")
    assert (ada.card(id).stage, ada.packet(id).letter.text) == ("proposed", "An hour of my life.")

    ada.do(deciding.skip, id)
    refused = form.press("Save", letter="Another hour.")
    assert refused.status == 409 and "Another hour." in refused.text


def test_an_edited_letter_follows_a_change_of_name(ada):
    [id] = ada.begin(by_mail(1))
    ada.edit(id, letter="Mine.\nAda Okafor")
    ada.start(person=PERSON | {"name": "Ada Reyes"})
    ada.sweep()
    assert ada.packet(id).letter.text == "Mine.\nAda Reyes"
    assert "Your name changed" in ada.packet(id).notes[0]


def test_a_pasted_posting_can_be_corrected_and_deleted(ada):
    ada.begin()
    card = ada.visitor().open("/app/add").press("Add it", {"text": PASTED})
    [id] = [one.id for one in ada.postings()]
    ada.do(proposing.pursue, id)
    ada.work()
    right = {"title": "Python Developer", "company": "Bolt", "to": "hr@example.org"}
    assert card.press("Correct it", right).status == 409
    ada.visitor().open(f"/app/postings/{id}").press("Correct it", right)
    ada.work()
    assert ada.packet(id).apply.to == "hr@example.org"
    assert "Python Developer at Bolt" in ada.packet(id).letter.text

    ada.visitor().open(f"/app/postings/{id}").press("Remove it", sure="yes")
    assert ada.postings() == ada.keys() == []


def test_a_record_can_be_corrected_and_a_mistaken_offer_leaves_the_totals(ada):
    ada.begin()
    assert "in the future" in record(ada, applied_at="2099-01-01").text
    card = record(ada, stage="offer").press("Correct it", company="Nut", applied_at="2026-03-04")
    card.press("No answer yet")
    assert ada.ask(views.funnel) == {"applied": 1, "answered": 0, "interview": 0, "offer": 0}
    assert "already" in record(ada, company="Nut").text
    assert "Recorded." in record(ada).text


def test_only_a_record_that_the_user_made_can_be_removed(ada):
    sent, recorded = ada.begin(by_mail(1), by_mail(2, "Cook"))
    ada.send(sent)
    with pytest.raises(Conflict, match="record stays"):
        ada.do(correcting.remove, sent)
    ada.do(tracking.mark, recorded, "offer")
    ada.do(correcting.remove, recorded)
    assert (ada.card(recorded).stage, ada.ask(views.funnel)["applied"]) == ("scored", 1)


def test_the_sheet_gives_dates_in_the_users_zone(ada):
    ada.begin(timing={"timezone": "Asia/Tokyo"})
    record(ada, applied_at="2026-03-04")
    assert ada.ask(views.board)[0].applied_at == datetime(2026, 3, 3, 15, tzinfo=UTC)
    assert b"2026-03-04T00:00:00+09:00" in ada.ask(sheet.spreadsheet)


def test_a_refused_first_run_keeps_the_cv_and_no_page_asks_for_the_server(ada):
    visitor = ada.visitor()
    for path in ("/app/answers", "/app/applications/record"):
        assert "Start your search" in visitor.open(path).text
    fields = {"person.name": "Ada", "person.email": "ada@example.org", "wants.currency": "quid"}
    fields["wants.pay_at_least"] = "55,000"
    refused = visitor.open("/").press("Start", fields, cv=("cv.txt", CV.encode()))
    assert refused.status == 422
    assert "has started" in refused.press("Start", {"wants.currency": "GBP"}).text


def test_a_change_of_profile_keeps_the_mornings_summary(make_pursuer, temporal):
    ada = make_pursuer(temporal).start_worker()
    ada.begin(Job(1), propose=0)
    ada.start(wants={"not_titles": ["cook"]})
    assert ada.ask(status.status).sweep.in_words == "Found 1 new posting, and scored 1."


@pytest.mark.parametrize(
    "words", ["List<String> and std::vector<int>", "2*3*4 in __init__.py", "<label> of my_var_name"]
)
def test_a_tailored_cv_keeps_words_that_look_like_markup(words):
    [block] = markdown_cv.parse(f"- {words} **too**<br>")
    assert block.text == f"{words} too"


def paste(ada, **typed):
    before = {one.id for one in ada.postings()}
    ada.visitor().open("/app/add").press("Add it", {"text": PASTED} | typed)
    return next((one.id for one in ada.postings() if one.id not in before), None)


def prepared(ada, id):
    ada.do(proposing.pursue, id)
    ada.work()
    return id


def test_one_that_left_in_doubt_and_then_proved_to_have_arrived_stays(ada):
    [id] = ada.begin(by_mail(1))
    ada.approve(id)
    ada.step(key := ada.key(id))
    submission = ada.do(submitting.begin, key)
    token = ada.do(submitting.claim, submission)
    ada.do(submitting.report, submission, token, Failure(Kind.IN_DOUBT, "No reply came."))
    assert ada.card(id).stage == "unknown"
    ada.do(tracking.mark, id, "interview")
    with pytest.raises(Conflict, match="record stays"):
        ada.do(correcting.remove, id)


def test_a_corrected_posting_is_known_when_it_is_pasted_again(ada):
    ada.begin()
    right = {"title": "Python Developer", "company": "Bolt"}
    ada.do(correcting.correct, id := paste(ada), right)
    assert ada.send(prepared(ada, id)).stage == "submitted"
    assert paste(ada, **right) is None and paste(ada) is None
    assert (ada.card(id).stage, ada.card(id).title) == ("submitted", "Python Developer")


def test_a_posting_that_is_corrected_into_one_that_was_sent_does_not_go(ada):
    ada.begin()
    ada.send(prepared(ada, paste(ada, title="Python Developer")))
    ada.do(correcting.correct, id := prepared(ada, paste(ada)), {"title": "Python Developer"})
    ada.work()
    with pytest.raises(Conflict, match="applied for this posting already"):
        ada.approve(id)


def test_a_corrected_record_stops_a_proposal_for_the_same_job(ada):
    [id] = ada.begin(by_mail(1))
    ada.approve(id)
    record(ada, company="Amce", title="Python Developer").press("Correct it", company="Acme")
    ada.work()
    assert ada.card(id).stage == "skipped" and not ada.applications()
