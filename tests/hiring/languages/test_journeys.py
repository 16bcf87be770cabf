"""What an applicant reads is in the role's language, and what staff read is in English."""

import re

import pytest
from sqlalchemy.exc import OperationalError

from shortlist.engine.mail import composing
from shortlist.engine.mail.tables import Mail
from shortlist.hiring.applications import ledger
from shortlist.hiring.careers import company
from shortlist.hiring.intake import amendments
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from tests.hiring.languages.applicant import COMPANY, EMAIL, GREEK, NAME, Applicant
from tests.support import people
from tests.support.visitor import Visitor

# None of these is a word in any of the other languages.
ENGLISH = re.compile(
    r"\b(the|you|your|our|and|with|for|this|that|it|to|at|by|not|yes|please|dear|time|role|days"
    r"|months|year|application|monday|tuesday|wednesday|thursday|friday|january"
    r"|germany|vienna|europe/\w+|optional)\b",
    re.IGNORECASE,
)
EXPECTED = {
    "de": ("Guten Tag Ελένη Παππά,", "Donnerstag, 7. Januar 2027 um 11:00 Uhr", "55.000\xa0€"),
    "de-informal": ("Hallo Ελένη Παππά,", "Du hörst bis Donnerstag, 7. Januar", "55.000\xa0€"),
    "fr": ("Bonjour Ελένη Παππά,", "jeudi 7 janvier 2027 à 11\xa0h\xa000", "55\u202f000\xa0€"),
    "es": ("Hola, Ελένη Παππά:", "jueves, 7 de enero de 2027, 11:00", "55.000\xa0€"),
    "nl": ("Beste Ελένη Παππά,", "donderdag 7 januari 2027 om 11:00 uur", "€\xa055.000"),
}


def applicant(desk, language, **role):
    desk.put_role(**GREEK | role, language=language)
    return Applicant(desk, language)


@pytest.mark.parametrize("language", EXPECTED)
def test_from_the_form_to_a_decline_nothing_is_in_english(desk, language):
    desk.do(company.change, COMPANY)
    eleni, (greeting, promised, pay) = applicant(desk, language), EXPECTED[language]
    form = eleni.open("/jobs").follow(GREEK["title"])
    assert pay in form.html
    refused = eleni.send(form, salary="65,000", email="eleni")
    assert refused.status == 422 and "65000" in refused.text
    assert eleni.send(refused).status == 200
    desk.settle()
    assert desk.row(eleni.id).answers == {"right_to_work": True, "years": 4.5, "salary": 65_000}
    receipt = eleni.mail("receipt")
    assert receipt.text.startswith(greeting) and promised in receipt.text
    assert "https://example.com/imprint" in receipt.text
    assert re.search(r'<a href="[^"]+/book/', eleni.mail("invite").html), "The link is a button."
    assert eleni.book().status == 200
    desk.settle()
    assert " 4,5 " in eleni.status().text
    desk.decide(eleni.id, "decline")
    desk.wait("1h")
    eleni.status()
    assert eleni.open("/status/cut-short").status == 404

    assert desk.kinds(eleni.id) == ["receipt", "invite", "confirmation", "decline"]
    assert [text for text in eleni.everything_read() if ENGLISH.search(text)] == []
    told = desk.mails(kind="interview")[0]
    assert "is on Tuesday 5 January 2027" in told.text
    assert "interview with" in next(told.message.iter_attachments()).get_content().decode()
    card = Visitor(desk.database).sign_in(desk.reviewer).open(f"/app/applications/{eleni.id}")
    assert '<html lang="en">' in card.html and "Άδεια?Yes" in card.text


def test_a_new_language_changes_later_mail_and_not_a_mail_that_is_frozen(desk):
    eleni = applicant(desk, "de")
    id = eleni.apply(people.REVIEW)
    desk.decide(id, "invite")
    desk.outage("20m")
    desk.fire("undo_until", id)
    invite = desk.ask(ledger.to_applicant, desk.row(id))[-1]
    held = desk.do(MAIL_SENDER.claim, invite.id, EMAIL)
    applicant(desk, "fr")
    desk.do(MAIL_SENDER.report, invite.id, held, None)
    subject, _ = composing.read(desk.ask(lambda tx: tx.get_one(Mail, invite.id).message))
    assert subject.startswith("Einladung")
    desk.wait("25h")
    assert eleni.mail("reminder").text.startswith("Bonjour")
    assert "Choisir un créneau" in eleni.status().text, "A link in German mail still works."


def test_a_form_that_was_opened_before_the_language_changed_is_not_misread(desk):
    eleni = applicant(desk, "de")
    form = eleni.open("/jobs/developer")
    applicant(desk, "en")
    refused = eleni.send(form)
    assert "65.000 could mean 65000 or about 65" in refused.text
    assert "yes or no" not in refused.text


@pytest.mark.parametrize(
    ("language", "name", "wording", "begins"),
    [
        ("de-informal", NAME, "Hallo {name}, danke.", f"Hallo {NAME}, danke.\n"),
        ("de", NAME, "danke, {name}.", f"Guten Tag {NAME},\n\ndanke, {NAME}.\n"),
        ("de", "www.example.com", "Guten Tag {name}, danke.", "Guten Tag, danke.\n"),
        ("es", "www.example.com", "¡Hola, {name}! Gracias.", "¡Hola! Gracias.\n"),
        ("en", NAME, "Hi {name}, thanks.", f"Hi {NAME}, thanks.\n"),
        ("en", NAME, "Hi-fi is our trade.", f"Dear {NAME},\n\nHi-fi is our trade.\n"),
    ],
)
def test_a_roles_own_wording_is_greeted_once(desk, language, name, wording, begins):
    eleni = applicant(desk, language, wording={"receipt": wording})
    eleni.apply(people.REVIEW, name=name, salary="65000")
    assert eleni.mail("receipt").text.startswith(begins)


def test_a_dead_link_is_in_the_roles_language_or_else_in_the_likeliest(desk):
    desk.do(company.change, {"language": "en"})
    eleni, dead = applicant(desk, "de"), "Dieser Link funktioniert nicht mehr."
    desk.do(amendments.correct_address, eleni.apply(), "e@example.org", by="Rita")
    assert dead in eleni.status().text

    desk.settle()
    eleni.email = "e@example.org"
    eleni.mail = lambda _: eleni.mails[-1]
    receipt = eleni.press(eleni.status().follow("Meine Bewerbung löschen"), "Erase it for good")
    assert "Ihre Bewerbung ist gelöscht" in receipt.follow("Aktualisieren").text
    assert "This link no longer works." in eleni.status().text
    eleni.http.headers["Accept-Language"] = "fr-CH, de-CH;q=0.9, en;q=0.8"
    assert dead in eleni.status().text
    assert "Nothing is here" in eleni.open("/sign-in/x/y").text


def test_with_the_database_down_the_browser_chooses_the_language(desk, monkeypatch):
    eleni = applicant(desk, "nl")
    eleni.http.headers["Accept-Language"] = "nl-BE,nl;q=0.9"

    def refuse():
        raise OperationalError("", None, ConnectionError())

    monkeypatch.setattr(desk.database, "read", refuse)
    page = eleni.open("/jobs/developer")
    assert page.status == 503 and "De database reageert niet." in page.text


def test_the_list_has_the_companys_language_and_each_advert_its_own(desk):
    eleni = applicant(desk, "de")
    desk.do(company.change, COMPANY)
    assert "Offene Stellen bei Λιμάνι" in eleni.open("/jobs").text
    assert "Zurzeit ist keine Stelle offen." in eleni.open("/jobs.js").html
    assert "Über unsΕίμαστε δέκα." in eleni.open("/jobs/developer").text

    rita = Visitor(desk.database).sign_in(desk.reviewer)
    rita.open("/app/company").press("Save", language="fr")
    listed, advert = eleni.open("/jobs"), eleni.open("/jobs/developer")
    assert "Temps partiel" in listed.text and "Είμαστε δέκα." in listed.text
    assert "Teilzeit" in advert.text and "Είμαστε δέκα." not in advert.text
    assert advert.all("a", "Impressum")[0].attributes["href"] == "https://example.com/imprint"
    assert '"employmentType": "PART_TIME"' in advert.html
    [item] = eleni.http.get("/jobs.json").json()["items"]
    assert (item["lang"], item["terms"][:3]) == (
        "de",
        ["Πάτρα, Deutschland", "Vor Ort", "Teilzeit"],
    )
    assert rita.open("/app/new-role").value("language") == "fr"
