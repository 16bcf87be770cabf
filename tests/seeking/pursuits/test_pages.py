"""The card and the board, by their own forms, and in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from api.seeking.app import create_app
from cli import running
from shortlist.seeking.pursuits import proposing, tracking
from shortlist.seeking.search import starting
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import BY_MAIL, by_mail
from tests.seeking.pursuits.test_asking import ask, use
from tests.seeking.pursuits.test_documents import question
from tests.seeking.seeker import CV
from tests.support import browser, mailbox, site

MARKUP = "<img src=x onerror=alert(1)>"
QUESTIONS = [
    question(f"Notice period {MARKUP}", name="notice"),
    question("Languages", "multi_value_multi_select", options=["Go", "C"], name="speaks[]"),
    question("May you work here?", "multi_value_single_select", options=["Yes", "No"]),
    question("A sample", "input_file", required=False),
]


def test_a_card_shows_what_will_go_and_a_second_tab_cannot_approve_what_was_edited(ada):
    [id] = ada.begin(by_mail(1))
    tab = ada.visitor().open("/app")
    assert "What will go HowBy mail, to jobs@example.org" in tab.text.replace("How By", "HowBy")
    assert tab.follow("cv.txt").response.content == CV.encode()

    edited = tab.follow("Edit").press("Save", letter=f"Mine {MARKUP}")
    assert f"Mine {MARKUP}" in edited.text and not edited.all("img")[1:]
    stale = tab.press("Approve")
    assert stale.status == 409 and "has changed" in stale.text and f"Mine {MARKUP}" in stale.text

    assert "You approved" in edited.press("Approve").text
    assert "approved this already" in edited.press("Approve").text
    ada.work()
    assert edited.press("Skip").status == 409
    assert (ada.card(id).stage, len(ada.applications())) == ("submitted", 1)


def test_a_refused_edit_keeps_what_the_user_typed(ada):
    [id] = ada.begin(Job(1, extra={"questions": QUESTIONS}))
    form = ada.visitor().open("/app").follow("Answer 3 questions")
    typed = {"answers.notice": "A month", "answers.speaks[]": ["Go", "C"], "answers.May y": "Yes"}

    refused = form.press("Save", typed | {"save": "notice"}, letter="")
    assert refused.status == 422 and refused.value("answers.notice") == "A month"
    card = refused.press("Save", letter="Hello.")
    card = card.follow("Edit").press("Save", {"answers.A sam": ("work.txt", b"Work")})
    assert card.follow("work.txt").response.content == b"Work" and "Go; C" in card.text
    assert "A month" in card.follow("Answers").text
    card.press("Approve")
    ada.work()
    assert ada.card(id).stage == "handed_over"


def test_an_approval_in_a_conversation_shows_the_gaps_and_what_the_posting_asks(ada):
    asks = ("Rust", "Mention the word PINEAPPLE in your letter.")
    [id] = ada.begin(by_mail(1, asks=asks))
    ada.do(proposing.pursue, id)
    ada.work()
    ask(ada, "apply", use("search_postings"), use("propose", ref="P1", action="apply"))

    text = ada.visitor().open("/app/ask").text
    assert "Gaps: Rust" in text and "PINEAPPLE" in text


def test_the_user_records_applications_from_the_board(ada):
    ada.begin()
    form = ada.visitor().open("/app/applications").follow("Record one")
    assert form.press("Record it", company="Acme", title="Cook", url="javascript:x").status == 422

    card = form.press("Record it", company="Acme", title="Cook", applied_at="2026-01-05")
    board = card.press("Interview").follow("Applications")
    assert "Talking 1 Cook" in board.text
    assert '"Acme","Cook"' in board.follow("Download").html


@contextmanager
def served(ada, listener):
    app = create_app(ada.database)
    serving = site._start(running.serve_app(app, ada.database.settings, listener))
    yield
    site._stop(serving)


@pytest.mark.long
def test_on_a_phone_with_back_and_a_double_tap_and_with_axe_on_every_page(make_pursuer, chromium):
    listener = running.listen("127.0.0.1", 0)
    ada = make_pursuer(public_url=(url := f"http://127.0.0.1:{listener.getsockname()[1]}"))
    first, second, form = ada.begin(
        by_mail(1, f"Python Developer {MARKUP}"),
        Job(2, "Cook", about=BY_MAIL, asks=("Python", "Docker")),
        Job(3, "Chef", extra={"questions": QUESTIONS}),
    )
    findings = {}

    def look_at(name, path=None):
        path and tab.goto(path)
        findings[name] = browser.accessibility_findings(tab) or browser.scrolls_sideways(tab)

    with served(ada, listener):
        tab = browser.new_tab(chromium, url, browser.PHONE)
        browser.sign_in(tab, ada.database, ada.do(starting.owner))
        look_at("today", f"/app?at={first}")
        with tab.expect_navigation():
            tab.get_by_role("button", name="Approve and send").dblclick()
        expect(tab.get_by_role("status")).to_contain_text("You approved")
        assert ada.stages() == {"approved": 1, "proposed": 2}
        ada.work()
        tab.go_back()
        expect(tab.get_by_role("heading", name="What went")).to_be_visible()
        look_at("sent")

        look_at("edit", f"/app/postings/{form}/edit")
        tab.get_by_label("Notice period").fill("A month")
        tab.get_by_label("Go", exact=True).check()
        tab.get_by_label("May you work here?").select_option("Yes")
        sample = {"name": "work.txt", "mimeType": "text/plain", "buffer": b"Work"}
        tab.get_by_label("A sample").set_input_files(sample)
        browser.press(tab, "Save, and see")
        expect(tab.get_by_role("link", name="work.txt")).to_be_visible()
        browser.press(tab, "Approve")
        ada.work()
        expect(tab.get_by_role("button", name="Copy the letter")).to_be_visible()
        look_at("handed over")
        ask(
            ada,
            "apply",
            use("search_postings", words="cook"),
            use("propose", ref="P1", action="apply"),
        )
        look_at("ask", "/app/ask")
        ada.mailbox.on_data = lambda _: mailbox.HANG_UP
        ada.send(second)
        look_at("unknown", f"/app/postings/{second}")
        ada.do(tracking.mark, first, "offer")
        for path in (
            "applications",
            "applications/record",
            "answers",
            "search",
            "sources",
            "postings",
        ):
            look_at(path, f"/app/{path}")

    assert {name: found for name, found in findings.items() if found} == {}
    assert tab.complaints == [] and len(ada.applications()) == 1
