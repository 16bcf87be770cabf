"""A role's language: choosing it, and what it means for typed answers, drafts and scans."""

import asyncio
import io

import pytest

from api.engine.pages.formatting import zone_options
from server import doctor
from shortlist.cv.reader import Reader, has_ocr, installed_ocr_data
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid
from shortlist.engine.language import languages
from shortlist.engine.language.messages import translated
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import Cv
from shortlist.hiring.roles import role_file, rules
from tests.cv.files import column
from tests.cv.pictures import scan
from tests.hiring.careers.form import drafted
from tests.hiring.careers.test_drafting import answer, ask, reply
from tests.support import people, providers
from tests.support.visitor import Visitor

NUMBER = rules.Rule(key="n", question="How many?", at_least=1)
CEILING = rules.Rule(key="n", question="How many?", at_most=9)
YES = rules.Rule(key="n", question="May you?", equals=True)
GERMAN = "Vielen Dank für deine Bewerbung. Wir melden uns bei dir."


def read(language, typed, rule=NUMBER):
    return rules.read_answers([rule], {"n": typed}, language)["n"]


@pytest.mark.parametrize(
    ("language", "number", "spellings"),
    [
        ("de", 65_000, ["65.000 €", "65 000", "65.000,00", "65.000,- €", "65'000 Franken", "65k"]),
        ("de", 65_000, ["ca. 65.000 Euro brutto pro Jahr", "65 T€", "ab 65 Tsd.", "EUR 65000"]),
        ("de", 4.5, ["4,5", "4.5", "4,5 Jahre", "über 4,5 Jahre", "4,50", "4.5 years"]),
        ("de", 1_234_567.5, ["1.234.567,5", "1,234,567.5"]),
        ("fr", 65_000, ["65 000", "65\u202f000\xa0€", "65.000", "65 k€", "65 000 € bruts par an"]),
        ("es", 65_000, ["65.000", "65 mil", "unos 65.000 euros brutos anuales"]),
        ("nl", 65_000, ["€ 65.000,-", "ongeveer 65.000 bruto per jaar", "65 duizend"]),
        ("en", 65_000, ["65,000", "65 000", "£65k"]),
    ],
)
def test_a_number_is_read_as_the_language_writes_it(language, number, spellings):
    assert {typed: read(language, typed) for typed in spellings} == dict.fromkeys(spellings, number)


@pytest.mark.parametrize(
    ("language", "typed", "rule", "cause"),
    [
        ("de", "65,000 €", NUMBER, "65,000 kann 65000 oder etwa 65 bedeuten"),
        ("fr", "1,500", NUMBER, "1,500 peut signifier 1500 ou environ 2"),
        ("en", "65.000 €", NUMBER, "65.000 could mean 65000 or about 65"),
        ("de", "5.000 pro Monat", NUMBER, "mit einer einzelnen Zahl"),
        ("de", "60.000 - 65.000", NUMBER, "mit einer einzelnen Zahl"),
        ("es", "1 millón", NUMBER, "un solo número"),
        ("de", "über 9", CEILING, "mit einer einzelnen Zahl"),
        ("de", "oui", YES, "mit Ja oder Nein"),
    ],
)
def test_an_answer_that_could_be_misread_is_refused_with_the_cause(language, typed, rule, cause):
    with pytest.raises(Invalid) as refusal:
        read(language, typed, rule)
    why = refusal.value.fields["answers.n"]
    assert why.isascii(), "Programs and staff get it in English."
    with languages.using(language):
        assert cause in translated(why)


def test_an_import_or_a_program_may_say_yes_in_the_roles_language():
    said = ("de", "JA"), ("de", "nein"), ("es", "si"), ("fr", "Non"), ("nl", "yes")
    assert [read(*one, YES) for one in said] == [True, False, True, False, True]


def test_an_unknown_language_is_refused_but_a_stored_one_still_opens():
    assert role_file.from_fields(people.role(language="DE_informal")).language == "de-informal"
    with pytest.raises(Invalid, match="language: Give one of these languages: en, de, de-informal"):
        role_file.from_fields(people.role(language="German"))
    with languages.using(role_file.as_stored(people.role(language="it")).language):
        assert translated("Apply") == "Apply"


def test_words_in_another_language_than_the_roles_are_warned_of(desk):
    [warning] = desk.put_role(wording={"receipt": GERMAN}).warnings
    assert "is English, but there seems to be German in wording.receipt" in warning
    english = "Thank you for your application. We have it."
    [warning] = desk.put_role(
        language="de", description=GERMAN, wording={"invite": english}
    ).warnings
    assert "English in the questions and wording.invite" in warning
    assert desk.put_role(language="de-informal", description=GERMAN, rules=[]).warnings == []


@pytest.mark.parametrize(
    ("chosen", "of_advert", "saved"),
    [
        ("en", "de-informal", "de-informal"),
        ("de-informal", "de", "de-informal"),
        ("fr", "other", "fr"),
    ],
)
def test_a_draft_keeps_the_adverts_language(desk, chosen, of_advert, saved):
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    given = reply(drafted(language=of_advert, employment_type="part_time"))
    editor = answer(desk, rita, ask(rita, employer="Harbour", language=chosen), given)
    assert f'<html lang="{saved[:2]}">' in editor.press("Preview").html
    editor.press("Create the role").press("Create")
    role = desk.ask(rows.role, "office-manager").file
    assert (role.language, role.employment_type) == (saved, "part_time")


@pytest.mark.long
@pytest.mark.skipif(
    not has_ocr() or "deu" not in installed_ocr_data(), reason="Tesseract has no German data"
)
def test_a_scan_is_read_with_the_data_for_the_roles_language(make_desk, monkeypatch, request):
    request.addfinalizer((reader := Reader(ocr=True)).close)
    monkeypatch.setattr(providers, "reader", lambda: reader)
    desk = make_desk()
    lines = [
        "Geschäftsführerin einer großen Bäckerei in München, zuständig für den Einkauf.",
        "Einführung der Qualitätsprüfung und regelmäßige Gespräche mit den Behörden.",
    ]
    scan(column(lines, size=12)).save(file := io.BytesIO(), "PNG")

    def text_in(language):
        desk.put_role(language=language)
        id = desk.apply(cv=Upload("cv.png", file.getvalue()))
        return " ".join(desk.ask(lambda tx: tx.get_one(Cv, desk.row(id).cv_id).lines))

    assert "Geschäftsführerin einer großen Bäckerei" in text_in("de-informal")
    assert "Geschäftsführerin" not in text_in("en")


@pytest.mark.skipif(not has_ocr(), reason="Tesseract is not installed")
def test_the_doctor_names_the_data_that_tesseract_lacks(desk, tmp_path, monkeypatch):
    (tmp_path / "tessdata").mkdir()
    for name in ("eng", "fra"):
        (tmp_path / "tessdata" / f"{name}.traineddata").touch()
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path / "tessdata"))

    def examined():
        [result] = asyncio.run(doctor.examine(desk.database.settings, [doctor.Check.OCR], None))
        return result

    desk.put_role(language="fr")
    assert examined().detail == "Tesseract reads scans and photos."
    desk.put_role(slug="zwei", language="de-informal")
    assert examined().to_do and "`apt-get install tesseract-ocr-deu`" in examined().detail


def test_each_time_zone_is_offered_once_and_the_chosen_one_is_among_them():
    with languages.using("de"):
        options = dict(zone_options("America/Adak"))

    assert len(set(options.values())) == len(options)
    assert (options["UTC"], options["America/Adak"]) == ("UTC", "Adak (Vereinigte Staaten)")
