"""No sentence escapes the catalogues, a new language is one file, and a bad catalogue is caught."""

import re
import shutil
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

from shortlist.engine.language import languages
from shortlist.engine.language.messages import gettext
from shortlist.hiring import outgoing_mail
from shortlist.hiring.careers import company
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.retention import holds
from tests.hiring.languages.applicant import COMPANY, GREEK, Applicant
from tests.hiring.offers.steps import offer
from tools import catalogues

LATIN = re.compile("[A-Za-z]")
extracted = cache(catalogues.extracted)


def disguised(english):
    """Every letter but those of placeholders and tags becomes a Greek one."""
    pattern = r"(%\(\w+\)s|<[^>]+>)|[A-Za-z]"
    return re.sub(pattern, lambda found: found[1] or chr(0x3B1 + ord(found[0]) % 17), english)


@pytest.fixture
def pseudo(tmp_path, monkeypatch):
    """A sixth language. It is filed as Greek, so that Babel's words have no Latin letter either."""
    path = tmp_path / "el.po"
    catalogue = catalogues.updated(path, extracted())
    for one in (one for one in catalogue if one.id):
        if one.context == "date pattern":
            one.string = one.id.replace("'at'", "").replace("VV", "VVV")
        else:
            one.string = tuple(map(disguised, one.id)) if one.pluralizable else disguised(one.id)
    path.write_text(catalogues.written(catalogue))
    monkeypatch.setattr(languages, "CATALOGUES", tmp_path)
    languages.codes.cache_clear()
    yield "el"
    languages.codes.cache_clear()


@pytest.mark.long
@pytest.mark.ci
def test_in_a_pseudo_language_no_page_or_mail_has_a_latin_word(make_desk, pseudo):
    desk = make_desk()
    desk.do(company.change, COMPANY)
    desk.put_role(**GREEK, language=pseudo)
    late, met, gone = (Applicant(desk, pseudo, f"{n}@example.org") for n in range(3))

    form = late.open("/jobs").follow(GREEK["title"])
    late.send(form, name="", email="α", right_to_work="ίσως", years="-1", salary="65,000")
    late.send(form, name="α" * 121, years="", salary="α", phone="α", site="α", days="Γ")
    late.send(form, name="α\nβ", why="α" * 10_001, work=("α", b""))
    late.send(form, cv=("α", b""))
    late.apply(cv=("α", b"%PDF-1.4\n"), work=("β", b"1"))
    late.press(late.status(), "Save my changes", {"answers.years": "6"}, cv=("γ", b"\x89PNG"))
    late.press(late.status(), "Correct my name", name="Άννα")
    desk.do(messages.write, late.id, "Γεια.", by="Ρίτα")
    desk.wait("15d")
    late.apply()
    desk.do(holds.hold, late.id, "A dispute.", by="Rita")
    late.press(late.open(f"{late.status().path}/erase"), "Erase it for good")
    stale = late.status()
    late.press(stale, "Withdraw my application")
    late.press(stale, "Save my changes", {"answers.years": "7"})

    met.apply()
    gone.apply()
    taken = gone.open(gone.mail("invite").link("book"))
    stale = met.book()
    gone.press(taken, "Book this time", start=taken.all("input")[2].attributes["value"])
    gone.press(taken, "Book this time")
    desk.settle()
    met.book("Move to this time", 20)
    met.press(stale, "Cancel it")
    desk.settle()
    met.press(met.open(met.mail("invite").link("book")), "Cancel it")
    desk.settle()
    met.book(nth=30)
    desk.wait("5d")
    desk.decide(met.id, "advance")
    desk.wait("1h")
    met.book()
    desk.settle()
    met.status()
    offer(desk, met.id, message="Ελάτε.", pay="60.000 €", start_date=date(2027, 3, 1))
    desk.wait("8d")
    stale = met.status()
    met.press(stale, "Accept the offer")
    met.press(stale, "Decline the offer")
    gone.press(gone.open(f"{gone.status().path}/erase"), "Erase it for good")
    for path in (gone.status().path, "/jobs/none", "/applied/x", "/privacy-notice", "/nothing"):
        gone.open(path)

    everyone = late, met, gone
    assert {mail.kind for one in everyone for mail in one.mails} >= {
        *("receipt", "new_cv_needed", "message", "delay", "expiry", "status_link", "withdrawal"),
        *("invite", "confirmation", "cancellation", "interview_reminder", "reminder", "lapse"),
        "offer",
    }
    read = {text for one in everyone for text in one.everything_read()}
    read = {re.sub(f"{desk.reviewer.name}|Contract.pdf", "", text) for text in read}
    # "Re:" is a mail program's, and Babel has no Greek name for a few of the picker's time zones.
    read = {re.sub(r"^Re: |\bUTC\b|^[\w’ ]+ \([^A-Za-z]+\)$", "", text) for text in read}
    assert sorted(filter(LATIN.search, read)) == []


def applicants_templates():
    pages = catalogues.ROOT / "api/hiring/pages/templates"
    mails = catalogues.ROOT / "shortlist/hiring/outgoing_mail/templates"
    yield from (pages / f"{name}.html" for name in ("careers", "advert", "questions", "own_offer"))
    yield from (p for p in pages.iterdir() if re.search(r'extends "careers', p.read_text()))
    yield from (p for p in mails.iterdir() if re.search("applicant.txt|status_link", p.read_text()))


def test_no_branch_of_an_applicants_template_has_words_outside_the_catalogues():
    for_staff = "A preview|Nothing is saved|Back to editing|Go to the queue|Sign in|Download"
    found = set()
    for path in applicants_templates():
        # These two blocks hold a key and a class.
        source = re.sub(
            r"\{% block (wording_key|look) %}\s*\w+", r"{% block \1 %}", path.read_text()
        )
        tree = Environment(extensions=["jinja2.ext.i18n"]).parse(source)
        between = "".join(node.data for node in tree.find_all(nodes.TemplateData))
        texts = re.split(r"<[^<>]*>|\n", between)
        marked = {
            id(argument)
            for call in tree.find_all(nodes.Call)
            if getattr(call.node, "name", "") in ("_", "ngettext", "pgettext")
            for argument in call.args
        }
        quoted = (str(one.value) for one in tree.find_all(nodes.Const) if id(one) not in marked)
        texts += [text for text in quoted if re.match(r"\W*[A-Z][a-z]* [a-z]", text)]
        found |= {(path.name, t) for t in texts if LATIN.search(t) and not re.search(for_staff, t)}
    assert sorted(found) == []


@pytest.mark.parametrize(
    ("was", "becomes", "problem"),
    [
        ('"Bewerbung absenden"', '""', "not translated: 'Send my application'"),
        ('msgid "Apply"\n', '#, fuzzy\nmsgid "Apply"\n', "not translated: 'Apply'"),
        ("Guten Tag %(name)s", "Guten Tag %(Name)s", "placeholders"),
        ("Guten Tag %(name)s", "100% %(name)s", "placeholders"),
        ("Bestätigung <code>%(id)s</code>", "Bestätigung <code>%(id)s", "tags"),
        ('msgstr "%(time)s buchen"', r'msgstr "%(time)s \"buchen\""', "straight quotes"),
        ("'um' HH:mm", "um HH:mm bbbbbbb VVVVVV", "not a date pattern"),
        ('msgid "Apply"\n', 'msgid "Gone"\nmsgstr "Weg"\n\nmsgid "Apply"\n', "out of date"),
    ],
)
def test_the_check_names_what_is_wrong_with_a_catalogue(tmp_path, was, becomes, problem):
    path = shutil.copy(languages.CATALOGUES / "de.po", tmp_path / "de.po")
    before = set(catalogues.problems(path, extracted()))
    path.write_text(path.read_text().replace(was, becomes))
    assert any(problem in one for one in set(catalogues.problems(path, extracted())) - before)


def test_the_informal_catalogue_never_says_sie_and_the_formal_one_never_du():
    for code, wrong in (
        ("de", r"\b(du|dich|dir|[Dd]ein\w*)\b"),
        ("de-informal", r"[a-z,] (Sie|Ih[rn]\w*)\b"),
    ):
        catalogue = catalogues.updated(languages.CATALOGUES / f"{code}.po", extracted())
        sentences = (str(one.string) for one in catalogue if one.id and not one.auto_comments)
        assert [one for one in sentences if re.search(wrong, one)] == []


@pytest.mark.parametrize("code", ["de", "de-informal"])
def test_a_german_mail_goes_on_in_lower_case_after_its_greeting(code):
    templates = "".join(
        one.read_text() for one in Path(outgoing_mail.__file__).parent.glob("*/*.txt")
    )
    openings = re.findall(r"{% block opening %}(.*?){% endblock %}", templates, re.DOTALL)
    with languages.using(code):
        firsts = [gettext(one) for one in re.findall('^{{ _."(.+?)"', "".join(openings), re.M)]

    assert len(firsts) > 20
    assert [one for one in firsts if one[0].isupper() and not one.startswith("Ihr")] == []
