"""Applications afterwards, those that were made elsewhere, and the user's data."""

import csv
import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from sqlmodel import select

from shortlist.engine.errors import Conflict, Invalid, Stale
from shortlist.engine.mail.tables import Mail
from shortlist.seeking import privacy
from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.pursuits import deciding, proposing, sheet, tracking, views
from shortlist.seeking.pursuits.tracking import OutsideApplication
from shortlist.seeking.search import keeping
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import by_mail
from tests.seeking.seeker import CV
from tests.support.mailbox import TAKE_AND_HANG_UP

AT_ACME = "https://boards.greenhouse.io/acme/jobs/1"


def reminders(ada):
    return len(ada.ask(lambda tx: tx.exec(select(Mail.id).where(Mail.kind == "pursuit")).all()))


def test_a_posting_that_the_user_applied_for_is_recognised_at_a_second_address(ada):
    [id] = ada.begin(by_mail(1))
    ada.send(id)
    linked = {"apply_url": f"{AT_ACME}?gh_src=feed", "position": "Pythonista (m/f/d)"}
    ada.start(ada.source("feed", [Job(77, extra=linked)], "remoteok"))
    ada.sweep()

    assert ada.stages() == {"submitted": 1} and len(ada.applications()) == 1
    assert len(ada.boards.asked("remoteok")) == 1


def test_a_like_title_at_the_same_company_warns_and_does_not_stop_the_user(ada):
    titles = "Account Manager, Japan", "Account Executive - Japan", "Python Developer"
    first, like, other = ada.begin(*(by_mail(n, title) for n, title in enumerate(titles, 1)))
    ada.send(first)

    assert ada.card(like).warnings == [
        "You have applied to acme for “Account Manager, Japan” (submitted)."
    ]
    assert ada.card(other).warnings == []
    assert ada.send(like).stage == "submitted"


@pytest.mark.parametrize("how", ["approved", "recorded"])
def test_a_tab_from_before_a_warning_cannot_approve_without_showing_it(ada, how):
    titles = "Python Developer", "Senior Python Developer", "Cook"
    first, like, other = ada.begin(*(by_mail(n, title) for n, title in enumerate(titles, 1)))
    tabs = {id: ada.card(id).revision for id in (like, other)}
    if how == "approved":
        ada.approve(first)
    else:
        ada.do(tracking.record, OutsideApplication(company="Acme", title="Lead Python Developer"))

    with pytest.raises(Stale):
        ada.do(deciding.approve, like, tabs[like])
    assert ada.do(deciding.approve, other, tabs[other]) is None

    warned = ada.card(like)
    ada.work()
    assert warned.warnings and ada.do(deciding.approve, like, warned.revision) is None


def test_an_approved_posting_that_turns_out_to_be_one_that_the_user_applied_for_is_not_sent(ada):
    entry = by_mail(77, "Pythonista", asks=("Rust",))
    feed, board = ada.source("feed", [entry], "remoteok"), ada.source("acme", [by_mail(1)])
    ada.start(feed, board, limits={"propose_a_sweep": 5})
    ada.sweep()
    ids = {one.title: one.id for one in ada.postings()}
    ada.do(tracking.mark, ids["Pythonista"], "submitted")
    ada.approve(ids["Python Developer"])

    entry.extra["apply_url"] = AT_ACME
    ada.ahead += timedelta(days=1)
    ada.sweep()
    card = ada.card(ids["Python Developer"])
    assert (card.stage, ada.applications()) == ("skipped", []) and "already" in card.reason
    with pytest.raises(Conflict, match="another address"):
        ada.do(proposing.pursue, card.id)


def test_a_like_title_for_the_same_recipient_warns_though_no_company_is_named(ada):
    [id] = ada.begin(by_mail(1))
    ada.send(id)
    again, _ = ada.do(keeping.add_by_hand, from_text(f"Python Developer\n{by_mail(1).text}"))

    assert "You have applied to acme" in ada.card(again).warnings[0]


def test_a_record_takes_back_what_was_proposed_or_approved_and_it_can_be_revived(ada):
    proposed, approved, other = ada.begin(by_mail(1), by_mail(2, "Cook"), by_mail(3, "Chef"))
    ada.approve(approved)
    typed = b"company,title,url\nAcme Ltd,Python Developer,linkedin.com/jobs/view/1\nAcme,Cook,\n"
    ada.do(sheet.record_all, typed)
    ada.work()
    stages = [ada.card(id).stage for id in (proposed, approved, other)]
    assert (stages, ada.applications()) == (["skipped", "skipped", "proposed"], [])

    ada.do(proposing.pursue, proposed)
    ada.do(sheet.record_all, typed)
    assert ada.card(proposed).stage == "preparing"


def test_rows_that_share_a_careers_page_are_each_recorded_once(ada):
    ada.begin()
    typed = b"company,title,url\nAcme,Cook,acme.example/jobs\nAcme,Chef,acme.example/jobs\n"
    assert ada.do(sheet.record_all, typed) == "Recorded 2 applications."
    assert "You had 2 already" in ada.do(sheet.record_all, typed)

    ada.source("acme", [by_mail(1, "Cook"), by_mail(2, "Chef")])
    ada.sweep()
    assert ada.stages() == {"submitted": 2, "scored": 2}


def test_what_the_user_recorded_is_never_proposed(ada):
    ada.begin()
    ada.do(
        tracking.record,
        OutsideApplication(company="Acme", title="Other words", url=f"{AT_ACME}?utm_source=x"),
    )
    by_name = OutsideApplication(company="ACME Ltd.", title="go developer")
    assert [ada.do(tracking.record, by_name)[1] for _ in range(2)] == [True, False]
    ada.source("acme", [by_mail(1), by_mail(2, "Go Developer"), by_mail(3, "Rust Developer")])
    ada.sweep()

    stages = {one.title: one.stage for one in ada.postings()}
    assert stages == {
        "Python Developer": "submitted",
        "go developer": "submitted",
        "Go Developer": "scored",
        "Rust Developer": "proposed",
    }
    with pytest.raises(Conflict, match="only once"):
        ada.do(proposing.pursue, ada.postings("submitted")[0].id)


def test_recording_an_approved_posting_as_sent_stops_it(ada):
    [id] = ada.begin(by_mail(1))
    ada.approve(id)
    ada.do(tracking.record, OutsideApplication(company="Acme", title="Developer", url=AT_ACME))
    ada.work()

    assert (ada.card(id).stage, ada.packet(id), ada.applications()) == ("submitted", None, [])


@pytest.mark.both_engines
def test_the_user_is_reminded_once_and_the_employer_is_not_written_to(ada):
    silent, answered = ada.begin(by_mail(1), by_mail(2, "Cook"))
    ada.send(silent), ada.send(answered)
    ada.do(tracking.mark, answered, "interview")
    ada.do(tracking.mark, answered, "rejected")
    ada.work(days=6)
    assert ada.ask(views.need_attention) == 0

    ada.work(days=1)
    ada.work(days=30)
    assert (ada.ask(views.need_attention), reminders(ada), len(ada.applications())) == (1, 1, 2)
    assert ada.ask(views.funnel) == {"applied": 2, "answered": 1, "interview": 1, "offer": 0}
    kinds = [one.kind for one in ada.card(silent).pursuit.timeline]
    assert kinds == ["preparing", "proposed", "approved", "submitted", "reminded"]


@pytest.mark.parametrize("meanwhile", ["nothing", "skip", "edit"])
def test_what_the_user_took_for_lost_is_shown_once_it_proves_to_have_arrived(ada, meanwhile):
    [id] = ada.begin(by_mail(1))
    ada.mailbox.on_data = lambda _: TAKE_AND_HANG_UP
    went = ada.send(id).pursuit.packet
    ada.do(tracking.mark, id, "failed")
    if meanwhile == "skip":
        ada.do(deciding.skip, id)
    if meanwhile == "edit":
        ada.edit(id, letter="Words that never went.")
    ada.do(tracking.mark, id, "interview")
    ada.work()

    assert ada.packet(id) == (None if meanwhile == "edit" else went)
    assert went and len(ada.applications()) == 1


def test_what_went_stays_as_it_was_whatever_changes_later(ada):
    id, _ = ada.begin(by_mail(1), by_mail(2, "Cook"))
    went = ada.send(id).pursuit.packet
    ada.source("acme", [by_mail(2, "Cook")])
    ada.start(cv=CV + "Sings\n")
    ada.sweep()

    assert (ada.card(id).stage, ada.packet(id)) == ("submitted", went)
    ada.ask(privacy.export, archive := io.BytesIO())
    with ZipFile(archive) as files:
        assert files.read(f"files/acme-Python-Developer-{id}/{went.cv.filename}") == CV.encode()
        assert went.letter.text in [
            one["pursuit"]["packet"]["letter"]["text"]
            for one in json.loads(files.read("applications.json"))
        ]


@pytest.mark.parametrize(
    "typed",
    [
        "company,title,url,date,status\n=Acme,Cook,,2026-03-25,Interviewing\n",
        "\ufeffMy applications\n\nEmployer;Role;Notes;Date Applied;STATUS\n"
        "=Acme;Cook;x;25/03/2026;interview\n;;\n",
        "Job title\tCompany\tApplied\tStage\r\nCook\t=Acme\t25 March 2026\tInterview\r\n",
    ],
)
def test_a_sheet_is_read_however_it_was_saved_and_goes_out_as_text(ada, typed):
    ada.begin()
    assert ada.do(sheet.record_all, typed.encode()) == "Recorded 1 application."

    written = ada.ask(sheet.spreadsheet)
    [row] = csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    assert (row["company"], row["applied_at"][:10], row["stage"]) == (
        "'=Acme",
        "2026-03-25",
        "interview",
    )
    assert "You had 1 already" in ada.do(sheet.record_all, written)


def test_a_sheet_with_a_bad_row_records_nothing_and_old_rows_bring_no_reminder(ada):
    ada.begin()
    good = "company,title,date,status\nAcme,Cook,2025-01-01,\n"
    with pytest.raises(Invalid) as refusal:
        ada.do(sheet.record_all, f"{good}Acme,,,\nAcme,Chef,,Wishlist\nA,B,03/04/2026,".encode())
    assert list(refusal.value.fields) == ["Row 3, title", "Row 4, stage", "Row 5, applied_at"]
    assert ada.postings() == []

    ada.do(sheet.record_all, good.encode())
    ada.work(days=10)
    assert ada.stages() == {"submitted": 1} and reminders(ada) == 0
